"""The two ways to adjust for covariates, with the checks that the rows allow each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aurocs._base.errors import InputError, UndefinedROCError, warn
from aurocs._base.messages import Keyword, Option
from aurocs._base.text import exact, listing, percent
from aurocs._base.types import Array, Flags, Floats
from aurocs._inputs.column import Column, factorize
from aurocs._inputs.covariates import ModelTerms, finite_numbers, linear_terms
from aurocs._inputs.keys import group_rows
from aurocs._inputs.sample import Sample
from aurocs._stats.studies.adjusted import LocationModel, Placements, ResidualDistribution, Strata
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.auc_inference import AUCVariance

_MOST_DOUBTFUL_SHARE = 0.2
_TRACE = 1e-4  # too little to move what a replicate determines, and enough to survive rounding


@dataclass(frozen=True, kw_only=True, eq=False)
class CovariateAdjustment:
    columns: Sequence[str]
    placements: Placements
    tally: Tally  # it keeps the rows that the bootstrap draws
    method: Strata | LocationModel
    auc_variance: AUCVariance | None = None
    coefficients: dict[str, float] | None = None

    def auc_with(self, row_masses: Array) -> float:
        """The adjusted AUC of one replicate. NaN only where the covariates are all but collinear."""
        placements = self.method.placements_with(row_masses)
        if placements is None:
            # It drew no negative with some covariate value. A trace of the sample's negatives settles that alone.
            rows = self.tally.rows
            assert rows is not None
            placements = self.method.placements_with(row_masses + _TRACE * rows.masses() * ~rows.positive)
        return math.nan if placements is None else placements.auc()


def by_strata(sample: Sample, columns: Sequence[Column]) -> CovariateAdjustment:
    names = [column.name or "stratum" for column in columns]
    groups = group_rows([replace(column, name=f"stratum_{place}") for place, column in enumerate(columns)])
    positive, codes = sample.positive, groups.codes
    has_positives, has_negatives = (
        np.bincount(codes[rows], minlength=len(groups.keys)) > 0 for rows in (positive, ~positive)
    )
    if not has_negatives.all():
        lacking = [", ".join(map(exact, groups.keys[code])) for code in np.flatnonzero(~has_negatives)]
        raise UndefinedROCError(
            f"There is no negative to compare with in {len(lacking):,} of the {len(groups.keys):,} strata of "
            f"{', '.join(names)}: {listing(lacking)}. Their positives are in "
            f"{columns[0].first(~has_negatives[codes])}. Merge those strata with others, drop their rows, or use ",
            Keyword("covariates"),
            ".",
        )

    used = has_positives[codes]  # negatives that no positive meets say nothing
    design = sample.design.subset(used)
    scores = replace(sample.scores[0], values=sample.scores[0].values[used])
    strata = Strata.of(positive[used], scores, design, factorize(codes[used])[1])
    return CovariateAdjustment(
        columns=names,
        placements=strata.placements(),
        tally=strata.tally,
        method=strata,
        auc_variance=strata.auc_variance(),
    )


def by_model(sample: Sample, columns: Sequence[Column], distribution: ResidualDistribution) -> CovariateAdjustment:
    scores, positive = sample.scores[0], sample.positive.copy()
    if scores.grades is not None:
        raise InputError("Grades have no scale to fit a linear model on. Use ", Keyword("strata"), ".")
    terms = linear_terms(columns, positive)
    values = finite_numbers(replace(columns[0], values=scores.values, name=scores.name, role="scores"))
    tally = tally_rows(positive, scores, sample.design, keep_rows=True)
    assert tally.rows is not None
    masses = tally.rows.masses()
    model = LocationModel(
        positive, values, terms.values, scores.direction == "higher", tally.negatives.cases, distribution
    )
    _require_determined(model, masses, terms)
    fit = model.fit(masses)
    if fit is None:
        raise InputError(Option("covariates"), " are too nearly collinear among the negatives to fit. Give fewer.")
    if fit.spread <= 1e-10 * np.ptp(values[~positive]) or not np.ptp(values[~positive]):
        raise InputError(
            Option("covariates"),
            " explain the negatives' scores exactly, so nothing is left to rank. Is the score among them?",
        )
    _warn_if_extrapolated(terms, positive, masses)
    return CovariateAdjustment(
        columns=terms.covariates,
        placements=model.placements(fit, masses),
        tally=tally,
        method=model,
        coefficients=_by_name(["intercept", *terms.names], fit.coefficients),
    )


def _require_determined(model: LocationModel, masses: Array, terms: ModelTerms) -> None:
    needed = len(terms.names) + 2
    if np.count_nonzero(~model.positive) < needed - 1 or model.negatives < needed:
        raise InputError(
            f"A model of {needed - 1} coefficients needs at least {needed} negatives with different values of ",
            Option("covariates"),
            f", and there are {np.count_nonzero(~model.positive):,}. Give fewer covariates.",
        )
    if redundant := model.first_redundant(masses):
        *others, last = (terms.names[index] for index in redundant)
        fault = f"is collinear with {listing(others)}" if others else "is constant"
        raise InputError(
            f"Among the negatives, on which the model is fitted, the covariate {last!r} {fault}. Leave it out of ",
            Option("covariates"),
            ".",
        )


def _warn_if_extrapolated(terms: ModelTerms, positive: Flags, masses: Array) -> None:
    for name, values in zip(terms.names, terms.values, strict=True):
        beyond = (values < values[~positive].min()) | (values > values[~positive].max())
        share = masses[beyond].sum() / masses[positive].sum()
        if share > _MOST_DOUBTFUL_SHARE:
            warn(
                f"For {percent(share)} of the positives, {name} is outside the negatives' range, "
                "where the model is a guess."
            )


def _by_name(names: Sequence[str], values: Floats) -> dict[str, float]:
    by_name: dict[str, float] = {}
    for name, value in zip(names, values.tolist(), strict=True):
        while name in by_name:
            name += "'"
        by_name[name] = value
    return by_name
