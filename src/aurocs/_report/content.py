"""A study as plain values: the report's JSON, from which the page is also made."""

from dataclasses import replace

from aurocs._analysis.comparison.difference import compare_independent
from aurocs._analysis.curve.roc import ROC, named_tally_of, tally_of, with_tally
from aurocs._base.errors import InputError
from aurocs._base.table import records
from aurocs._base.text import printable
from aurocs._base.version import __version__
from aurocs._report import entries, prose
from aurocs._report.entries import Entry
from aurocs._report.methods import methods
from aurocs._report.study import Model, Study
from aurocs._stats.decisions.calibration import are_probabilities
from aurocs.credit import auc_change_test, psi

_MOST_PAIRS_IN_WORDS = 3


def content(study: Study, warnings: list[str]) -> Entry:
    """`warnings` is the list that is collecting them, so it ends up complete."""
    settings, level = study.settings, study.settings.confidence_level
    models = [_model(model, level) for model in study.models]
    comparison = entries.comparison(study.comparison) if study.comparison else None
    names = ", ".join(model["name"] for model in models)
    return {
        "schema_version": entries.SCHEMA_VERSION,
        "title": f"ROC analysis of {names}" if settings.title is None else str(settings.title),
        "findings": _findings(models, comparison, level),
        "warnings": warnings,
        "models": models,
        "comparison": comparison,
        "methods": methods(models, comparison, study.design, level),
        "provenance": {
            "rows_used": study.rows,
            "omitted": models[0]["omitted"],
            "omitted_by_class": models[0]["omitted_by_class"],
            **study.design,
            "inputs": study.origin.inputs,
            "version": __version__,
            "command": study.origin.command,
        },
    }


def _model(model: Model, level: float) -> Entry:
    curve = model.curve
    has_probabilities = (
        named_tally_of(curve).grades is None and are_probabilities(tally_of(curve)) and tally_of(curve).scores.size > 2
    )
    return entries.headline_of(curve, level) | {
        "prevalence": curve.prevalence,
        "average_precision": curve.average_precision,
        "pairs": curve.pairs.to_dict(),
        "band": model.band_method | {"points": records(model.band) if model.band else []},
        "threshold": entries.matrix(model.point, level) | {"chosen_by": model.chosen_by},
        "gains": records(curve.gains()),
        "calibration": _calibration(curve, level) if has_probabilities else None,
        "segments": None if model.groups is None else _segments(model, level),
        "baseline": model.baseline and _baseline(curve, model.baseline, level),
    }


def _calibration(curve: ROC, level: float) -> Entry:
    fit = curve.calibration()
    coefficients = {name: fit.interval(name, confidence_level=level).to_dict() for name in ("slope", "intercept")}
    scalars = {name: value for name, value in fit.to_dict().items() if not name.endswith("standard_error")}
    return scalars | coefficients | {"reliability": records(fit.table())}


def _segments(model: Model, level: float) -> Entry:
    assert model.groups is not None
    return entries.segments(model.groups, level) | {"decomposition": model.groups.decomposition().to_dict()}


def _baseline(curve: ROC, baseline: ROC, level: float) -> Entry:
    if baseline.direction != curve.direction:
        raise InputError(
            f"The baseline's direction is {baseline.direction!r}, and the score's is not. Use one for both."
        )
    ours, theirs = named_tally_of(curve).grades or (), named_tally_of(baseline).grades or ()
    if [grade for grade in ours if grade in theirs] != [grade for grade in theirs if grade in ours]:
        raise InputError("The baseline has the grades in another order than the score. Use one order for both.")
    # As sampled, since a prevalence that is set for one of them would show as a shift.
    samples = (with_tally(each, replace(tally_of(each), set_prevalence=None)) for each in (baseline, curve))
    return {
        "auc": baseline.auc,
        "gini": baseline.gini,
        "positives": baseline.positives,
        "negatives": baseline.negatives,
        "omitted": baseline.omitted,
        "auc_change_test": auc_change_test(curve, initial_auc=baseline.auc).to_dict(),
        "difference": compare_independent(curve, baseline, confidence_level=level).to_dict()
        | {"first": "current", "second": "baseline"},
        "psi": psi(*samples).to_dict(),
    }


def _findings(models: list[Entry], comparison: Entry | None, level: float) -> list[str]:
    findings = [prose.ranking(model) for model in models]
    if comparison and len(pairs := comparison["differences"]) <= _MOST_PAIRS_IN_WORDS:
        findings += [prose.difference(pair, len(pairs) > 1) for pair in pairs]
    elif comparison:
        clear = sum(pair["adjusted_p_value"] <= 1 - level for pair in pairs)
        findings.append(
            f"The test that all {len(models)} AUCs are equal gives {prose.p_clause(comparison['p_value'])}, and "
            f"{clear} of the {len(pairs)} pairs differ after Holm's adjustment."
        )
    for model in models:
        if model["baseline"]:
            findings.append(prose.change(model["name"], model["baseline"], level))
        if model["segments"] and (test := model["segments"]["homogeneity"]) and test["p_value"] <= 1 - level:
            by = printable(", ".join(model["segments"]["by"]))
            findings.append(
                f"The AUC of {printable(model['name'])} differs by {by} ({prose.p_clause(test['p_value'])})."
            )
    return [*findings, prose.decision(models[0]["threshold"])[0]]
