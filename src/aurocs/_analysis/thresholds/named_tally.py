"""A tally's operating points in the user's terms: the score's name, and its numbers or grades."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from aurocs._analysis.thresholds.confusion import OperatingPoint, Origin, priced, shown_cells
from aurocs._base.checks import proportion
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.text import TextWithName, exact, listing, printable
from aurocs._base.thresholds import Brackets, as_detection_limit, typed_back
from aurocs._base.types import Array, Ints, Threshold
from aurocs._inputs.column import is_number, python_value
from aurocs._inputs.gaps import Omitted
from aurocs._stats.areas.points import counts_at
from aurocs._stats.decisions.best_threshold import Goal, best_points, unmet_goal
from aurocs._stats.decisions.calibration import require_probabilities
from aurocs._stats.tally.build import counted_rows
from aurocs._stats.tally.lookup import points_at, threshold_for_nobody, without_rounding
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.evidence import Evidence


@dataclass(frozen=True, eq=False)
class NamedTally:
    tally: Tally
    name: str | None = None
    grades: tuple[Any, ...] | None = None  # the tally's scores are then indexes into these
    omitted: Omitted = Omitted()  # noqa: RUF009

    @property
    def label(self) -> str:
        if self.name:
            return printable(self.name)
        return "score" if self.grades is None else "grade"

    def require_probabilities(self, purpose: str) -> None:
        if self.grades is not None:
            raise InputError(f"{purpose} needs probabilities, but these scores are grades. Map each grade to its PD.")
        if self.tally.censoring is not None and self.tally.censoring.counts.leaves_out_competing:
            raise InputError(
                f"{purpose} judges each row's risk, so it cannot leave out those with a competing event. Use ",
                Keyword("controls", "non_cases"),
                ".",
            )
        require_probabilities(self.tally, purpose)

    def with_prevalence(self, prevalence: float | None) -> Self:
        if prevalence is None:
            return self
        return replace(self, tally=replace(self.tally, set_prevalence=proportion("prevalence", prevalence)))

    def counted(self) -> Self:
        """With the tally that bins are cut on."""
        return replace(self, tally=counted_rows(self.tally))

    def thresholds(self, points: Ints | None = None) -> Array:
        """The threshold of each of these points, or of all."""
        scores = self.tally.scores if points is None else self.tally.scores[points - 1]
        shown = without_rounding(scores) if self.grades is None else np.fromiter(self.grades, object)[scores]
        if points is None:
            return np.concatenate([np.array([threshold_for_nobody(self.tally)], shown.dtype), shown])
        return np.where(points == 0, threshold_for_nobody(self.tally), shown)

    def points(self, thresholds: Sequence[Hashable], option: str = "threshold") -> Ints:
        """`option` is the one that gave these thresholds, for a message."""
        if self.grades is None:
            return points_at(self.tally, [_as_number(threshold, option) for threshold in thresholds])
        return points_at(self.tally, [self._rank(threshold, option) for threshold in thresholds])

    def strictest_first(self, thresholds: Iterable[Hashable]) -> list[Any]:
        key = None if self.grades is None else self._rank
        return sorted(thresholds, key=key, reverse=self.tally.direction == "higher")

    def _rank(self, grade: object, option: str = "threshold") -> float:
        assert self.grades is not None
        if grade in self.grades:
            return self.grades.index(grade)
        if grade in (np.inf, -np.inf):
            return float(grade)
        raise InputError(Option(option), f" is {grade!r}, but the grades are {listing(self.grades, 40)}. Name one.")

    def brackets(self, points: Ints) -> Brackets | None:
        """The scores on either side of these points. None unless they are floats, since only those are shortened."""
        tally = self.tally
        if tally.scores.dtype.kind != "f" or tally.scores.itemsize > 8 or not tally.scores.size:
            return None
        first_scores = tally.scores if tally.first_scores is None else tally.first_scores
        beyond = tally.scores.dtype.type(threshold_for_nobody(tally))
        return Brackets(
            np.where(points == 0, beyond, tally.scores[points - 1]),
            np.where(points == tally.scores.size, -beyond, first_scores[points % tally.scores.size]),
        )

    def printed(self, threshold: Threshold, point: int | None = None) -> str:
        """The threshold as people read it. Typed back in, it flags the same cases."""
        if limit := self.detection_limit(threshold):
            return limit
        if threshold in (np.inf, -np.inf):
            return "∞" if threshold > 0 else "−∞"
        brackets = self.brackets(self.points([threshold]) if point is None else np.array([point]))
        return exact(threshold) if brackets is None else brackets.printed(0, threshold)

    def detection_limit(self, threshold: Threshold) -> str | None:
        scores = self.tally.scores
        return as_detection_limit(threshold, *sorted(scores[[0, -1]].tolist())) if scores.size else None

    def condition(self, threshold: Threshold, point: int | None = None, printed: str | None = None) -> str:
        """What a number must be to be flagged, as in ">= 0.3"."""
        operator = ">" if self.tally.direction == "higher" else "<"
        if limit := self.detection_limit(threshold):
            return f"{operator} {limit[1:]}" if limit[0] == operator else "at any value"
        return f"{operator}= {printed or self.printed(threshold, point)}"

    def rule(self, threshold: Threshold, point: int, printed: str | None = None) -> str:
        """A caller that has the threshold `printed` gives that too."""
        name = self.name or self.label
        if point == 0 and threshold == threshold_for_nobody(self.tally):
            return TextWithName.of("nobody is flagged by ", name, "")
        if self.grades is None:
            return TextWithName.of("", name, f" {self.condition(threshold, point, printed)}")
        rank, higher = self._rank(threshold), self.tally.direction == "higher"
        flagged = (grade for at, grade in enumerate(self.grades) if (at >= rank if higher else at <= rank))
        return TextWithName.of("", name, f" in {{{', '.join(map(exact, flagged))}}}")

    def at(self, threshold: Any) -> OperatingPoint:
        if np.ndim(threshold):
            raise InputError("at() takes one threshold. For several, use table(thresholds=...).")
        if self.grades is None:
            threshold = typed_back(threshold)
        return self._operating_point(int(self.points([threshold])[0]), python_value(threshold))

    def at_point(self, point: int) -> OperatingPoint:
        return self._operating_point(point, self.thresholds(np.array([point])).tolist()[0])

    def best(self, goal: Goal) -> OperatingPoint:
        points = best_points(self.tally, goal)
        if not points.size:
            raise unmet_goal(self.tally, goal)
        tied = tuple(self.thresholds(points).tolist())
        point = self._operating_point(int(points[0]), tied[0], tied)
        return priced(point, goal.cost_fp, goal.cost_fn) if goal.criterion == "cost" else point

    def _operating_point(self, point: int, threshold: Threshold, tied: tuple[Hashable, ...] = ()) -> OperatingPoint:
        tally = self.tally
        # A hull's points were picked for looking good, but each is still a real matrix of the sample.
        origin = Origin(Evidence.of_point(tally, point), tally.set_prevalence, sum(self.omitted))
        return OperatingPoint(
            **shown_cells(tally, counts_at(tally, point))._asdict(),
            threshold=threshold,
            rule=self.rule(threshold, point),
            tied_thresholds=tied,
            _drawn_from=origin,
        )


def _as_number(threshold: Any, option: str) -> Any:
    value = python_value(typed_back(threshold))
    if not is_number(value) or value != value:
        raise InputError(Option(option), f" is {value!r}, but the scores are numbers. Give a number.")
    return value
