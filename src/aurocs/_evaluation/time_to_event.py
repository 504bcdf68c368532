"""What a paper reports of a censored outcome besides the AUC."""

from dataclasses import dataclass

from aurocs._analysis.outcomes.concordance import Concordance, timed_pairs
from aurocs._base.results import Result
from aurocs._evaluation.probabilities import ProbabilityCheck
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._stats.tally.censoring import median_follow_up


@dataclass(frozen=True, eq=False)
class TimeToEvent(Result):
    """One score at one horizon.

    Attributes
    ----------
    concordance : Concordance or None
        Harrell's C, of the events up to the horizon. None if no row is known to have outlived an event.
    scaled_brier : float or None
        For a score whose calibration was checked, 1 less its Brier score over that of giving everybody the observed
        risk. It is also called the index of prediction accuracy.
    median_follow_up : float or None
        The median time of follow-up, by the reverse Kaplan-Meier method. None where that curve stays above one half,
        as with little censoring.
    """

    concordance: Concordance | None
    scaled_brier: float | None
    median_follow_up: float | None


def time_to_event(sample: Sample, scores: Scores, check: ProbabilityCheck | None, level: float) -> TimeToEvent:
    rows = timed_pairs(sample, "harrell")
    concordance = rows.estimate(scores, rows.pairs.scored_by(scores), level) if rows.pairs.as_case.any() else None
    fit = None if check is None else check.calibration.fit
    scaled_brier = None if fit is None else 1 - fit.brier / fit.uncertainty
    return TimeToEvent(concordance, scaled_brier, median_follow_up(sample.design))
