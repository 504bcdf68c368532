"""Which curves may be pooled or stored."""

from dataclasses import replace

from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.errors import InputError
from aurocs._inputs.gaps import Omitted
from aurocs._stats.tally.merge import merge_tallies
from aurocs._stats.tally.tally import Tally


def require_poolable(tally: Tally, done: str) -> None:
    if tally.censoring is not None:
        raise InputError(
            f"A censored curve cannot be {done}, because its weights and intervals need each row's time. "
            "Keep the rows, and call roc() on all of them."
        )
    if tally.clusters is not None:
        raise InputError(
            f"A curve with clusters cannot be {done}, because its intervals need each row's cluster. "
            "Keep the rows, and call roc() on all of them."
        )


def require_same(what: str, first: object, other: object) -> None:
    if first != other:
        raise InputError(f"These cannot be pooled, because {what} differs: {first!r} and {other!r}. Use one for all.")


def merge_curves(curves: list[NamedTally]) -> NamedTally:
    first = curves[0]
    for curve in curves:
        require_poolable(curve.tally, "merged")
        if curve.tally.form != "exact":
            fix = "Merge first, then take the hull" if curve.tally.form == "hull" else "Use ROCAccumulator.update_from"
            raise InputError(f"A {curve.tally.form} curve has pooled its scores, so it cannot be merged. {fix}.")
        require_same("direction", first.tally.direction, curve.tally.direction)
        require_same("the order of the grades", first.grades, curve.grades)
        require_same("the prevalence that was set", first.tally.set_prevalence, curve.tally.set_prevalence)
    tally = replace(merge_tallies([curve.tally for curve in curves]), set_prevalence=first.tally.set_prevalence)
    return replace(first, tally=tally, omitted=Omitted.total(curve.omitted for curve in curves))
