"""Concordance with a censored or an ordered outcome."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from aurocs._analysis.curve.pairs import Pairs
from aurocs._base.checks import one_of, proportion
from aurocs._base.choices import ConcordanceMethod
from aurocs._base.errors import InputError, UndefinedROCError, warn
from aurocs._base.messages import ADVICE, Keyword, Message, Phrase
from aurocs._base.results import Estimate, Named, Savable, lazy
from aurocs._base.text import printable, rounded
from aurocs._base.types import ColumnLike, Direction, Labels, Missing, TableLike
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.follow_up import HorizonCounts
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.censored import Censored, Followed
from aurocs._inputs.outcomes.ordered import Ordered
from aurocs._inputs.renaming import labels_of_scores
from aurocs._inputs.rows import read_rows
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._stats.areas.concordance import ComparablePairs, ScoredPairs, censored_pairs, ordered_pairs
from aurocs._stats.tally.censoring import horizon_counts
from aurocs._stats.uncertainty.auc_inference import AUCVariance, chosen_method, limits


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Concordance(Estimate, Savable):
    """An `Estimate` of the chance that a score puts a pair in the order of its outcomes. A tie counts one half.

    Attributes
    ----------
    method : str
        Which concordance it is, such as "harrell" or "uno".
    name : str
        The score's name.
    direction : {"higher", "lower"}
        The end of the scale that points to an early event, or to a high outcome.
    interval_method : {"influence", "score", "score_t"}
        Wald's interval from the influence values where the sample supports it, and elsewhere the score interval, as
        for `ROC.auc_interval`.
    somers_d : float
        ``2 * value - 1``. For two classes it is the Gini coefficient.
    pairs : Pairs
        The shares of the comparable pairs that are concordant, tied on the score, and discordant.
    comparable : float
        The number of comparable pairs, or under weights or Uno's method their total weight.
    follow_up : mapping or None
        For a censored outcome, the rows in each state, as in `ROC.follow_up`.
    omitted : int
        The rows that ``missing="omit"`` left out.
    """

    name: str
    direction: Direction
    interval_method: str
    somers_d: float
    pairs: Pairs
    comparable: float
    follow_up: Named[Any] | None
    omitted: int
    _variable_labels: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        parts = [self._summary(), f"SE {self.standard_error:.3g}", f"Somers' D {rounded(self.somers_d)}", self.method]
        if self.interval_method != "influence":
            parts.append(f"{self.interval_method} interval")
        if self.follow_up is not None:
            parts.append(HorizonCounts(**self.follow_up).describe())
        if self.omitted:
            parts.append(f"{self.omitted:,} omitted")
        return f"<Concordance {', '.join(parts)}>"


@dataclass(frozen=True, eq=False)
class PairedRows:
    """One sample's comparable pairs, and the scores that are judged on them."""

    pairs: ComparablePairs
    scores: list[Scores]
    method: ConcordanceMethod
    counts: HorizonCounts | None
    omitted: int

    @lazy
    def _sizes(self) -> AUCVariance:
        pairs = self.pairs
        return AUCVariance(math.nan, math.nan, *pairs.effective_sizes, rows=pairs.effective_rows, overlap=pairs.overlap)

    def auc_variance(self, scored: ScoredPairs) -> AUCVariance:
        """The concordance as an AUC of cases against their partners, for its interval."""
        return self._sizes._replace(
            auc=scored.concordance, variance=scored.variance, design_effect=scored.design_effect
        )

    def estimate(self, scores: Scores, scored: ScoredPairs, confidence_level: float) -> Concordance:
        sample = self.auc_variance(scored)
        low, high = limits(sample, confidence_level, None)
        _warn_if_backwards(sample, scores)
        comparable = scored.concordant + scored.tied + scored.discordant
        return Concordance(
            value=sample.auc,
            low=low,
            high=high,
            standard_error=math.sqrt(sample.variance),
            confidence_level=confidence_level,
            method=self.method,
            name=scores.name or "score",
            direction=scores.direction,
            interval_method=chosen_method(sample, None) if sample.is_small else "influence",
            somers_d=(scored.concordant - scored.discordant) / comparable,
            pairs=Pairs(scored.concordant / comparable, scored.tied / comparable, scored.discordant / comparable),
            comparable=comparable * self.pairs.unit * self.pairs.unit,
            follow_up=None if self.counts is None else Named(self.counts._asdict()),
            omitted=self.omitted,
            _variable_labels=labels_of_scores([scores]),
        )


def concordance(
    outcomes: Censored | ColumnLike,
    scores: ColumnLike,
    *,
    method: ConcordanceMethod = "harrell",
    outcome_order: Iterable[Hashable] | None = None,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
) -> Concordance:
    """Give the C index of a censored outcome, or the generalised AUC of an ordered one.

    It is the share of the comparable pairs in which the earlier event, or the higher outcome, has the higher
    score. A pair is comparable if it is known which that is. For two classes it is the AUC.

    Parameters
    ----------
    outcomes : Censored, or a column of numbers or ordered grades
        Events after a `Censored`'s horizon are not counted. A row with an earlier competing event is
        comparable under ``controls="non_cases"``, and not under "event_free".
    scores : list, array, series or tensor of shape (n,)
    method : {"harrell", "uno"}, default "harrell"
        Harrell's counts each pair once, so it drifts with the amount of censoring. Uno's weights the pairs
        to undo that, and should have a horizon at which enough rows are still followed.
    outcome_order : list, optional
        For text outcomes, the grades from the lowest to the highest.
    data, positive, negative, direction, order, weights, counts, clusters, missing
        As for `roc`. A model's predicted times, or chances of survival, need ``direction="lower"``.
    confidence_level : float, default 0.95

    Returns
    -------
    Concordance
        With the infinitesimal jackknife's standard error. Uno's takes the censoring weights as known.

    Raises
    ------
    UndefinedROCError
        If no pair is comparable.
    InputError
        If a time is negative, the horizon is past the last time, a label has no role, or an option does not
        suit the outcome.

    Warns
    -----
    ROCWarning
        If the score ranks backwards, or a few rows carry most of the censoring weight.

    References
    ----------
    Harrell, Califf, Pryor, Lee and Rosati (1982).
    Uno, Cai, Pencina, D'Agostino and Wei (2011).
    Wolbers, Blanche, Koller, Witteman and Gerds (2014).
    Somers (1962).

    Examples
    --------
    >>> stages = ["I", "I", "II", "II", "III", "III"]
    >>> result = concordance(stages, [1, 3, 2, 5, 4, 6], outcome_order=["I", "II", "III"], counts=[20] * 6)
    >>> round(result.value, 3), round(result.somers_d, 3)
    (0.833, 0.667)
    """
    confidence_level = proportion("confidence_level", confidence_level)
    options = RowOptions.of_call(locals())
    rows = read_pairs(outcomes, [ScoreArgument(scores, direction, order)], options, method, outcome_order)
    return rows.estimate(rows.scores[0], rows.pairs.scored_by(rows.scores[0]), confidence_level)


def read_pairs(
    outcomes: Censored | ColumnLike,
    models: Sequence[ScoreArgument],
    options: RowOptions,
    method: ConcordanceMethod,
    outcome_order: Iterable[Hashable] | None,
) -> PairedRows:
    one_of("method", method, get_args(ConcordanceMethod))
    if isinstance(outcomes, Censored):
        if outcome_order is not None:
            raise InputError(Keyword("outcome_order"), " is for grades, not for a censored outcome. Leave it out.")
        rows = timed_pairs(read_rows(Followed(outcomes), models, options), method)
        cause = "no row is known to have outlived an event"
    else:
        if method == "uno":
            raise InputError("Uno's method is for a censored outcome. Leave out ", Keyword("method"), ".")
        ordered = read_rows(Ordered(outcomes, outcome_order), models, options)
        rows = PairedRows(
            ordered_pairs(ordered.outcomes, ordered.design), ordered.scores, method, None, ordered.omitted
        )
        cause = "no two rows differ in their outcomes"
    if not rows.pairs.as_case.any():
        raise UndefinedROCError(
            f"There is no comparable pair, because {cause}. Check the outcome, and any zero weights or counts."
        )
    return rows


def timed_pairs(sample: Sample, method: ConcordanceMethod) -> PairedRows:
    follow_up = sample.design.follow_up
    assert follow_up is not None
    pairs = censored_pairs(sample.design, weigh_censoring=method == "uno")
    counts = horizon_counts(follow_up, follow_up.states(), sample.design)
    return PairedRows(pairs, sample.scores, method, counts, sum(sample.omitted))


def _warn_if_backwards(sample: AUCVariance, scores: Scores) -> None:
    if limits(sample, 0.95, None)[1] < 0.5:
        name = printable(scores.name or "the score")
        other = "lower" if scores.direction == "higher" else "higher"
        warn(
            f"The concordance of {name} is {sample.auc:.3f}, and its whole interval is under one half, so it ranks "
            "backwards.",
            ADVICE,
            f" If {other} scores mean an earlier event or a higher outcome, ",
            Phrase(f"turn_{other}", Message("pass ", Keyword("direction", other))),
            ".",
        )
