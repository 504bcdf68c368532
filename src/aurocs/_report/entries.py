"""Results as the JSON entries that the report and the command line share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aurocs._analysis.comparison.result import Comparison
from aurocs._analysis.curve.confusion import Confusion, OperatingPoint
from aurocs._analysis.curve.roc import ROC, auc_variance_of, named_tally_of
from aurocs._analysis.groups.groups import Groups
from aurocs._base.errors import UndefinedROCError, collecting_warnings, warn
from aurocs._base.results import plain
from aurocs._base.table import records
from aurocs._base.types import Direction
from aurocs._inputs.gaps import Omitted
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.uncertainty import auc_inference

SCHEMA_VERSION = 1
Entry = dict[str, Any]


@contextmanager
def both_intervals_shown() -> Iterator[None]:
    """For output that has no choice of interval, so that no warning advises one."""
    with collecting_warnings() as messages:
        yield
    for message in messages:
        warn(message.reworded({"use_score": "Rely on the score interval, which is shown too.", "see_small_sample": ""}))


def _description(name: str, direction: Direction, positives: float, negatives: float, omitted: Omitted) -> Entry:
    return {
        "name": name,
        "direction": direction,
        "positives": positives,
        "negatives": negatives,
        "omitted": sum(omitted),
        "omitted_by_class": omitted._asdict(),
    }


def description_of(curve: ROC) -> Entry:
    return _description(
        curve.name or "score", curve.direction, curve.positives, curve.negatives, named_tally_of(curve).omitted
    )


def headline(
    name: str, direction: Direction, summary: Headline, omitted: Omitted, confidence_level: float, method: str | None
) -> Entry:
    """Where DeLong's interval cannot be relied on, the score interval stands beside it."""
    with collecting_warnings() as doubts:
        auc = auc_inference.interval(summary.auc_variance, confidence_level, method)
    for doubt in doubts:
        warn(f"{name}: ", doubt)
    small = auc_inference.interval(summary.auc_variance, confidence_level, "score") if doubts else None
    return _description(name, direction, summary.positives, summary.negatives, omitted) | {
        "auc": auc.to_dict(),
        "gini": auc_inference.as_gini(auc).to_dict(),
        "ks": summary.ks,
        "small_sample_auc": plain(small),
    }


def headline_of(curve: ROC, confidence_level: float, method: str | None = None) -> Entry:
    summary = Headline(curve.positives, curve.negatives, curve.ks, auc_variance_of(curve))
    return headline(
        curve.name or "score", curve.direction, summary, named_tally_of(curve).omitted, confidence_level, method
    )


def segments(groups: Groups, confidence_level: float, method: str | None = None) -> Entry:
    rows = records(groups.table(confidence_level=confidence_level, method=method))
    small = records(groups.table(confidence_level=confidence_level, method="score")) if groups._safe_method else rows
    keys = list(rows[0])[: len(groups.by)]
    for row, other in zip(rows, small, strict=True):
        row["key"] = {name: row.pop(key) for name, key in zip(groups.by, keys, strict=True)}
        row |= {f"small_sample_{limit}": other[limit] if row["small_sample"] else None for limit in ("low", "high")}
    try:
        test = groups.homogeneity_test().to_dict()
    except UndefinedROCError:
        test = None
    return {"by": list(groups.by), "groups": rows, "homogeneity": test}


def matrix(counts: Confusion, confidence_level: float, method: str | None = None) -> Entry:
    rates = {row.pop("rate"): row for row in records(counts.table(confidence_level=confidence_level, method=method))}
    chosen = ("rule", "threshold", "tied_thresholds", "cost") if isinstance(counts, OperatingPoint) else ()
    return {name: plain(getattr(counts, name)) for name in (*chosen, "tp", "fp", "fn", "tn")} | {
        "set_prevalence": counts._set_prevalence,
        "confidence_level": confidence_level,
        "rates": rates,
        "bayes": records(counts.bayes()),
    }


def comparison(result: Comparison) -> Entry:
    entry = result.to_dict()
    return {name: entry[name] for name in entry if name != "omitted"}
