"""The earlier sample that a model is held against, and how the model has changed since."""

import math
import os
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias, TypeVar

from aurocs._analysis.comparison.difference import Difference, compare_independent
from aurocs._analysis.curve.build import load
from aurocs._analysis.curve.roc import ROC, with_tally
from aurocs._analysis.groups.groups import Groups
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.atomic import PathLike
from aurocs._base.choices import AUCMethod
from aurocs._base.errors import InputError, about, warn
from aurocs._base.messages import HAS_NO_EFFECT, OF_THE_BASELINE, Keyword, Message, Option
from aurocs._base.results import HypothesisTest, Result
from aurocs._base.table import Table, column_of
from aurocs._base.text import exact, listing
from aurocs._base.types import Array, Direction, TableLike
from aurocs._base.urls import is_url
from aurocs._inputs.arguments import Arguments, RowOptions
from aurocs._inputs.frames import is_column_name
from aurocs._inputs.models import ScoreArgument, per_score
from aurocs._inputs.scores import Scores
from aurocs._inputs.sources import Provenance, Source, fingerprint, matching_name
from aurocs._stats.tally.rates import divide
from aurocs.credit._backtests import auc_change_test
from aurocs.credit._cohorts import Cohort
from aurocs.credit._populations import BaselineBins, Paired, Population, masses_of, population_of_curve
from aurocs.credit._stability import PSI, psi_of

BaselineLike: TypeAlias = ROC | Groups | Mapping[Any, ROC | Groups] | PathLike | TableLike
_Given = TypeVar("_Given")


@dataclass(frozen=True, repr=False, eq=False)
class Baseline(Result):
    """One score in an earlier sample.

    Attributes
    ----------
    curve : ROC or None
        None if the sample has no outcomes, or one class only.
    rows : float
        The rows with a score, by weight if there are weights.
    omitted : int
        The rows that lack a value.
    """

    curve: ROC | None
    rows: float
    omitted: int
    population: Population | None  # a censored curve lacks the rows that left early, so it has none

    @classmethod
    def of_curve(cls, curve: ROC, population: Population | None = None) -> Self:
        if population is None and curve.follow_up is None:
            # A prevalence that was set for one of two samples would show as a shift.
            population = population_of_curve(with_tally(curve, replace(curve.tally, set_prevalence=None)), "baseline")
        return cls(curve, curve.positives + curve.negatives, curve.omitted, population)

    @classmethod
    def of_cohort(cls, cohort: Cohort, scores: Scores) -> Self:
        whole = cls.of_tally(NamedTally(cohort.observed, scores.name, scores.grades), cohort.population)
        return replace(whole, rows=cohort.size, omitted=cohort.omitted)

    @classmethod
    def of_tally(cls, named: NamedTally, population: Population) -> Self:
        tally = named.tally
        return cls(
            ROC(named) if tally.has_both_classes else None, tally.positives.size + tally.negatives.size, 0, population
        )

    @property
    def auc(self) -> float:
        """The earlier AUC. NaN if the sample has no outcomes, or one class only."""
        return math.nan if self.curve is None else self.curve.auc

    @property
    def gini(self) -> float:
        """The earlier Gini. NaN if the sample has no outcomes, or one class only."""
        return 2 * self.auc - 1

    @property
    def ks(self) -> float:
        """The earlier KS. NaN if the sample has no outcomes, or one class only."""
        return math.nan if self.curve is None else self.curve.ks

    @property
    def default_rate(self) -> float:
        """The earlier share of defaults, as sampled. NaN where the AUC is."""
        if self.curve is None:
            return math.nan
        return with_tally(self.curve, replace(self.curve.tally, set_prevalence=None)).prevalence

    def to_dict(self) -> dict[str, Any]:
        """Give the baseline as plain Python values, at full precision.

        Returns
        -------
        dict
            "auc", "gini", "ks", "default_rate", "rows" and "omitted".
        """
        return {name: getattr(self, name) for name in ("auc", "gini", "ks", "default_rate", "rows", "omitted")}

    def __repr__(self) -> str:
        return f"<Baseline of {self.rows:,} rows, AUC {self.auc:.4f}>"


def opened_baseline(baseline: _Given) -> tuple[_Given | ROC, Provenance | None]:
    """The baseline, with a path replaced by the curve that is saved there."""
    if not isinstance(baseline, str | os.PathLike):
        return baseline, None
    if is_url(baseline):
        raise InputError(Option("baseline"), " is a URL. For a database's rows, give what aurocs.read returns.")
    try:
        return load(baseline), Provenance([fingerprint(baseline)])
    except InputError:
        if Path(baseline).suffix.lower() == ".npz":
            raise
    path = str(baseline)
    raise InputError(
        Option("baseline"), f" is {path!r}, which is not a saved curve. For a file of rows, give aurocs.read({path!r})."
    )


def whole_curve(curves: ROC | Groups) -> ROC:
    return curves if isinstance(curves, ROC) else curves.pooled


def earlier_curves(baseline: BaselineLike | None, names: Sequence[str]) -> dict[str, ROC | Groups] | None:
    """The curves by their scores' names, or None if the baseline is a table of rows."""
    if isinstance(baseline, ROC | Groups):
        return {_owner(whole_curve(baseline), names): baseline}
    if baseline is None:
        return {}
    if isinstance(baseline, Mapping) and all(isinstance(curve, ROC | Groups) for curve in baseline.values()):
        return per_score("baseline", baseline, names, bare="first")
    return None


def _owner(curve: ROC, names: Sequence[str]) -> str:
    if curve.name is None:
        return names[0]
    name: str = matching_name(curve.name, names)
    if name in names:
        return name
    if len(names) > 1:
        raise InputError(
            f"The baseline is the curve of {curve.name!r}, which is none of the scores {listing(names)}. "
            "Give that score the same name, or give the baseline's rows."
        )
    if names != ["score"]:
        warn(f"The baseline is the curve of {curve.name!r}, but it is tested against {names[0]!r}.")
    return names[0]


def baseline_options(current: Arguments, table: Any, weights: str | None, is_unweighted: bool) -> RowOptions:
    """How to read a baseline's rows, whose columns have the names of the current ones."""
    options = current.options
    named = [*current.outcome_columns, *(model.scores for model in current.models)]
    if weights is not None and is_unweighted:
        raise InputError(Option("baseline_weights"), HAS_NO_EFFECT, "with ", Option("baseline_unweighted"), ".")
    own = replace(
        options,
        data=table,
        by=None,
        period=None,
        weights=None if is_unweighted else weights or options.weights,
        # With both, the counts say how many rows there are, and still hold.
        counts=None if is_unweighted and options.weights is None else options.counts,
        obligors=None if is_unweighted and options.weights is None else options.obligors,
    )
    design = own.weights, own.counts, own.obligors, own.clusters
    if not all(each is None or is_column_name(each, table) for each in (*named, *design)):
        raise InputError(
            Option("baseline"),
            " is no curve, so it is read as a table with the same columns. Give a curve, or give every column by its "
            "name, with ",
            Keyword("data"),
            ".",
        )
    return own


def refuse_baseline_weights(weights: str | None, is_unweighted: bool) -> None:
    if weights is not None or is_unweighted:
        option = Option("baseline_unweighted" if is_unweighted else "baseline_weights")
        raise InputError(option, HAS_NO_EFFECT, "without a ", Option("baseline"), " of rows. Leave it out.")


def read_beside(arguments: Arguments, other: object) -> RowOptions:
    """As `Arguments.read`, with the provenance, and with detection limits that also hold for the other sample."""
    data = arguments.options.data
    if not isinstance(data, Source):
        return arguments.read()
    fetched = data.fetch(arguments.fields(), with_provenance=True, beside=other if isinstance(other, Source) else None)
    if fetched.provenance and fetched.provenance.has_detection_limits and not isinstance(other, Source | None):
        raise InputError(
            Option("detection_limits"),
            " must be the same for both samples, and only a file of rows records its own. Give the baseline as such "
            "a file.",
        )
    return replace(arguments.options, data=fetched)


@contextmanager
def reading_baseline(options: RowOptions) -> Iterator[None]:
    """Errors and warnings say that they are about the baseline."""
    advice = Message()
    if options.weights is not None or options.counts is not None:
        own, none = Option("baseline_weights"), Option("baseline_unweighted")
        advice = Message(" If its rows have other weights or none, give ", own, " or ", none, ".")
    try:
        with about(Message(OF_THE_BASELINE, "In the baseline: ")):
            yield
    except InputError as error:
        raise type(error)(error.message, advice) from None


def on_baselines_scale(model: ScoreArgument, curve: ROC, *, has_direction: bool) -> ScoreArgument:
    """The score with the curve's direction and grades, where it has none of its own."""
    return model._replace(
        direction=model.direction if has_direction else curve.direction,
        order=curve.named.grades if model.order is None else model.order,
    )


def require_one_scale(baseline: ROC, direction: Direction, grades: tuple[Hashable, ...] | None) -> None:
    if baseline.direction != direction:
        raise InputError(
            f"The baseline's direction is {baseline.direction!r}, and the score's is not. Use one for both."
        )
    ours = grades or ()
    theirs = baseline.named.grades or ()
    if [grade for grade in ours if grade in theirs] != [grade for grade in theirs if grade in ours]:
        raise InputError("The baseline has the grades in another order than the score. Use one order for both.")


def gini_drop(earlier_auc: float, current_auc: float) -> float:
    """The fall in the Gini as a share of the earlier one. A model that ranked nothing has nothing to fall from."""
    return (earlier_auc - current_auc) / (earlier_auc - 0.5) if earlier_auc > 0.5 else math.nan


@dataclass(frozen=True, repr=False, eq=False)
class AUCChange(Result):
    """The ECB's test of a score's AUC against an earlier one, which counts as a constant.

    Attributes
    ----------
    earlier_auc : float
        The AUC that the score is tested against.
    current_auc : float
        Its AUC now.
    source : {"initial", "baseline"}
        Whether the earlier AUC is the documented one, or that of the baseline's rows.
    test : HypothesisTest
        The ECB's test. A small p-value means deterioration.
    """

    earlier_auc: float
    current_auc: float
    source: Literal["initial", "baseline"]
    test: HypothesisTest

    @classmethod
    def of(cls, curve: ROC, earlier_auc: float, source: Literal["initial", "baseline"]) -> Self:
        return cls(earlier_auc, curve.auc, source, auc_change_test(curve, initial_auc=earlier_auc))

    @property
    def earlier_gini(self) -> float:
        """That of the earlier AUC."""
        return 2 * self.earlier_auc - 1

    @property
    def gini_drop(self) -> float:
        """The fall in the Gini, as a share of the earlier one. NaN unless that is above 0."""
        return gini_drop(self.earlier_auc, self.current_auc)

    def has_fallen(self, confidence_level: float = 0.95) -> bool:
        """Tell whether the test shows a deterioration.

        Parameters
        ----------
        confidence_level : float, default 0.95
            Of the one-sided test.

        Returns
        -------
        bool
            False if there is no p-value.
        """
        return self.test.rejects(confidence_level)

    def __repr__(self) -> str:
        return f"<AUCChange from {self.earlier_auc:.4f} to {self.current_auc:.4f}, p {self.test.p_value:.3g}>"


@dataclass(frozen=True, repr=False, eq=False)
class BaselineComparison(Result):
    """A score against its own earlier sample.

    Attributes
    ----------
    baseline : Baseline
        The earlier sample's own figures.
    change : AUCChange or None
        None, like `difference`, if either sample has no AUC.
    difference : Difference or None
        The current AUC less the baseline's, allowing for the sampling error of both.
    psi : PSI or None
        The population stability index. None if the baseline is a censored curve, which lacks the rows that left early.
    default_rates : Table or None
        For each `bin` of the PSI, its default rate in the `baseline` and in the `current` sample. It needs both curves.
    """

    baseline: Baseline
    change: AUCChange | None
    difference: Difference | None
    psi: PSI | None
    default_rates: Table | None

    def __repr__(self) -> str:
        return f"<BaselineComparison {self.change!r}, {self.psi!r}>"


def compare_with_baseline(
    baseline: Baseline,
    curve: ROC | None,
    population: Population,
    bins: int | Array,
    floor: float | None,
    confidence_level: float,
    method: AUCMethod | None,
) -> BaselineComparison:
    change = difference = None
    if curve is not None and baseline.curve is not None:
        _require_one_horizon(baseline.curve, curve)
        change = AUCChange.of(curve, baseline.auc, "baseline")
        difference = compare_independent(
            curve, baseline.curve, confidence_level=confidence_level, method=method if method == "delong" else None
        )
        difference = replace(difference, first="current", second="baseline")
    if baseline.population is None:
        return BaselineComparison(baseline, change, difference, None, None)
    cut = BaselineBins(baseline.population, bins)
    rates = None
    if curve is not None and baseline.curve is not None:
        paired = cut.pair(population)
        columns = {"baseline": _default_rates(baseline.curve, paired), "current": _default_rates(curve, paired)}
        rates = Table({"bin": column_of(paired.names()), **columns}, _keys=("bin",))
    return BaselineComparison(baseline, change, difference, psi_of(cut, population, floor), rates)


def _default_rates(curve: ROC, paired: Paired) -> Array:
    named = curve.named
    defaults, others = (paired.add_up(masses_of(named.tally, side.masses, named.grades)) for side in named.tally.sides)
    return divide(defaults, defaults + others)


def _require_one_horizon(baseline: ROC, current: ROC) -> None:
    before, now = baseline.follow_up, current.follow_up
    if before is not None and now is not None and before["horizon"] != now["horizon"]:
        raise InputError(
            f"The baseline's horizon is {exact(before['horizon'])} and the outcome's is {exact(now['horizon'])}, "
            "so their AUCs answer different questions. Use one for both."
        )
