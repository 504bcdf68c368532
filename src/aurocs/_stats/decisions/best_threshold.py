"""The best operating point by a criterion, among those that meet the constraints."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeAlias, get_args

import numpy as np

from aurocs._base.checks import number, one_of
from aurocs._base.choices import Criterion, GoalOptions, usual_name
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, Option, joined
from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._stats.areas.points import ROUNDING, running
from aurocs._stats.decisions.constraints import Constraint, checked_constraints
from aurocs._stats.tally import rates
from aurocs._stats.tally.tally import Tally

# The lower and the upper limit of a rate, at every point.
RateLimits: TypeAlias = tuple[Floats, Floats]
# The least and the most flagged mass of a class.
Span: TypeAlias = tuple[Array, Array]
_BLOCK = 1024
_BOTH_COSTS = Message(Option("cost_fp"), " and ", Option("cost_fn"))


@dataclass(frozen=True)
class Goal:
    criterion: str
    cost_fp: float
    cost_fn: float
    constraints: dict[str, float]
    as_given: tuple[Constraint, ...] = ()  # the same, for messages

    @classmethod
    def checked(
        cls,
        criterion: str | None = None,
        cost_fp: float | None = None,
        cost_fn: float | None = None,
        **limits: float | None,
    ) -> Self:
        given = checked_constraints(**limits)
        constraints = {name: constraint.limit for name, constraint in given.items()}
        has_costs = cost_fp is not None or cost_fn is not None
        if criterion is None:
            criterion = _implied_criterion(has_costs, constraints)
        if one_of("criterion", criterion, get_args(Criterion)) != "cost":
            if has_costs:
                raise InputError(f"Costs have no effect on the criterion {criterion!r}. Leave out one or the other.")
            return cls(usual_name(criterion), 0.0, 0.0, constraints, tuple(given.values()))
        if cost_fp is None or cost_fn is None:
            raise InputError("The criterion 'cost' needs both ", _BOTH_COSTS, ". Only their ratio matters.")
        if number("cost_fp", cost_fp, 0) + number("cost_fn", cost_fn, 0) == 0:
            raise InputError(_BOTH_COSTS, " are both 0. Give at least one kind of error a cost.")
        return cls(criterion, float(cost_fp), float(cost_fn), constraints, tuple(given.values()))

    @classmethod
    def of_call(cls, arguments: Mapping[str, Any]) -> Self:
        """From the `locals()` of a method that has all the `GoalOptions`."""
        return cls.checked(**{name: value for name, value in arguments.items() if name in GoalOptions.__annotations__})

    @property
    def uses_prevalence(self) -> bool:
        return self.criterion in ("cost", "f1", "mcc") or not set(self.constraints) <= {"max_fpr", "min_tpr"}


def _implied_criterion(has_costs: bool, constraints: dict[str, float]) -> str:
    if has_costs:
        return "cost"
    if "min_tpr" in constraints or "min_npv" in constraints:  # flagging more meets these, so flag as few as will do
        return "tnr"
    return "tpr" if constraints else "youden"


class _Judge:
    """Scores points given as flagged masses. Every merit but that of "eer" rises with TP and falls with FP."""

    def __init__(self, tally: Tally, goal: Goal, totals: tuple[float, float]) -> None:
        self._goal = goal
        self._totals = totals
        self._shares = tally.class_shares

    def _counts(self, tp: Array, fp: Array) -> rates.Counts:
        (positives, negatives), (prevalence, rest) = self._totals, self._shares
        a, b = prevalence / positives, rest / negatives
        return rates.Counts(a * tp, b * fp, a * np.maximum(positives - tp, 0), b * np.maximum(negatives - fp, 0))

    def merit(self, tp: Array, fp: Array) -> Floats:
        """On a scale whose range is about 1."""
        goal = self._goal
        tpr, fpr = tp / self._totals[0], fp / self._totals[1]
        match goal.criterion:
            case "youden":
                return tpr - fpr
            case "corner":
                return -np.hypot(1 - tpr, fpr)
            case "eer":
                return -np.abs(tpr + fpr - 1)
            case "cost":
                miss, alarm = goal.cost_fn * self._shares[0], goal.cost_fp * self._shares[1]
                return -(miss * (1 - tpr) + alarm * fpr) / (miss + alarm)
            case "tpr" | "tnr":
                return tpr if goal.criterion == "tpr" else -fpr
        return rates.RATES[goal.criterion](self._counts(tp, fp))

    def best_merit(self, tp: Span, fp: Span) -> Floats:
        """The highest that any point within these limits can have."""
        if self._goal.criterion != "eer":
            return self.merit(tp[1], fp[0])
        least, most = (tp[end] / self._totals[0] + fp[end] / self._totals[1] - 1 for end in (0, 1))
        return np.asarray(-np.abs(np.clip(0, least, most)))

    def worst_merit(self, tp: Span, fp: Span) -> Floats:
        if self._goal.criterion != "eer":
            return self.merit(tp[0], fp[1])
        return np.minimum(self.merit(tp[0], fp[0]), self.merit(tp[1], fp[1]))

    def rate(self, constraint: str, tp: Array, fp: Array) -> Floats:
        return rates.RATES[constraint[4:]](self._counts(tp, fp))

    def meets(self, tp: Array, fp: Array, *, least_tp: Array | None = None, but: str = "") -> Flags:
        """With `least_tp`, whether any point with at least that TP and FP, and at most `tp`, might."""
        allowed = np.ones(tp.size, bool)
        for name, limit in self._goal.constraints.items():
            if name != but and name.startswith("max"):
                allowed &= self.rate(name, tp if least_tp is None else least_tp, fp) <= limit + ROUNDING
            elif name != but:
                rate = self.rate(name, tp, fp)
                allowed &= rate >= limit - ROUNDING if least_tp is None else ~(rate < limit - ROUNDING)
        return allowed


def best_points(tally: Tally, goal: Goal) -> Ints:
    """All the optimal points, the one that flags fewest first. Empty if no point will do."""
    judge, points, tp, fp = _candidates(tally, goal)
    merit = np.where(judge.meets(tp, fp), judge.merit(tp, fp), np.nan)
    if np.isnan(merit).all():
        return points[:0]
    tied = np.flatnonzero(merit >= np.nanmax(merit) - ROUNDING)
    if tied.size > 1 and not tally.weighted:
        tied = tied[_exactly_best(tally, goal.criterion, tp[tied], fp[tied])]
    if goal.criterion in ("tpr", "tnr"):  # a point that is beaten on the other rate is no optimum
        other = -fp[tied] if goal.criterion == "tpr" else tp[tied]
        tied = tied[other == other.max()]
    return points[tied]


def _candidates(tally: Tally, goal: Goal) -> tuple[_Judge, Ints, Array, Array]:
    """On a long curve, only the blocks whose best corner is as good as the best block edge."""
    size = tally.scores.size
    if size < 64 * _BLOCK:
        tp, fp = (running(side.masses) for side in tally.sides)
        return _Judge(tally, goal, (tp[-1], fp[-1])), np.arange(size + 1), tp, fp
    starts = np.arange(0, size, _BLOCK)
    tp, fp = (running(np.add.reduceat(side.masses, starts)) for side in tally.sides)
    judge = _Judge(tally, goal, (tp[-1], fp[-1]))
    reached = np.fmax.reduce(judge.merit(tp, fp)[judge.meets(tp, fp)], initial=-np.inf)
    beaten = judge.best_merit((tp[:-1], tp[1:]), (fp[:-1], fp[1:])) < reached - 2 * ROUNDING
    blocks = np.flatnonzero(judge.meets(tp[1:], fp[:-1], least_tp=tp[:-1]) & ~beaten)
    cells = starts[blocks, None] + np.arange(_BLOCK)
    exists = cells < size
    sums = []
    for side, before in zip(tally.sides, (tp, fp), strict=True):
        within = before[blocks, None] + np.cumsum(side.masses.take(cells, mode="clip"), axis=1)
        # The last point must flag the whole total, which a sum in another order may miss by a rounding.
        sums.append(np.append(0, np.where(cells == size - 1, before[-1], within)[exists]))
    return judge, np.append(0, cells[exists] + 1), sums[0], sums[1]


def _exactly_best(tally: Tally, criterion: str, tp: Ints, fp: Ints) -> Flags:
    """Which of the nearly tied points tie in integers, for the criteria that hold only counts."""
    p, n = (int(side.total) for side in tally.sides)
    if criterion == "cost" or (criterion in ("f1", "mcc") and tally.set_prevalence is not None):
        return np.ones(tp.size, bool)
    if criterion in ("youden", "tpr", "tnr") and p * n < 2**62:
        t, f = tp, fp
    else:
        t, f = tp.astype(object), fp.astype(object)
    if criterion in ("f1", "mcc"):
        from fractions import Fraction

        gap = t * n - f * p
        ratio = (t, t + f + p) if criterion == "f1" else (gap * abs(gap), (t + f) * (p + n - t - f))
        merit = np.array([Fraction(top, bottom) for top, bottom in zip(*ratio, strict=True)])
    elif criterion == "eer":
        merit = -abs(t * n + f * p - p * n)
    elif criterion == "corner":
        merit = -(((p - t) * n) ** 2) - (f * p) ** 2
    else:
        merit = {"youden": t * n - f * p, "tpr": t, "tnr": -f}[criterion]
    best: Flags = merit == merit.max()
    return best


def plausible_points(tally: Tally, goal: Goal, tpr: RateLimits, fpr: RateLimits) -> Ints:
    """The points that could be the best, were each one's true rates anywhere within these limits."""
    judge = _Judge(tally, goal, (1.0, 1.0))
    (least_tpr, most_tpr), (least_fpr, most_fpr) = tpr, fpr
    may_meet = judge.meets(most_tpr, least_fpr, least_tp=least_tpr)
    must_meet = np.flatnonzero(judge.meets(least_tpr, most_fpr, least_tp=most_tpr))
    if not must_meet.size:
        return np.flatnonzero(may_meet)
    if goal.criterion == "tpr":  # whatever the rates, flagging more is better
        may_meet[: must_meet[-1]] = False
    elif goal.criterion == "tnr":
        may_meet[must_meet[0] + 1 :] = False
    else:
        assured = np.fmax.reduce(judge.worst_merit(tpr, fpr)[must_meet])
        may_meet &= ~(judge.best_merit(tpr, fpr) < assured)
    return np.flatnonzero(may_meet)


def unmet_goal(tally: Tally, goal: Goal) -> InputError:
    tp, fp = (running(side.masses) for side in tally.sides)
    judge = _Judge(tally, goal, (tp[-1], fp[-1]))
    if judge.meets(tp, fp).any():
        return InputError(f"The criterion {goal.criterion!r} is undefined at every allowed threshold. Use another.")

    def best_values(hold_others: bool) -> list[Keyword]:
        found = []
        for constraint in goal.as_given:
            name = constraint.name
            values = judge.rate(name, tp, fp)
            if hold_others:
                values = values[judge.meets(tp, fp, but=name)]
            values = values[~np.isnan(values)]
            if values.size:
                found.append(constraint.at(float(values.min() if name.startswith("max") else values.max())))
        return found

    if len(goal.constraints) == 1:
        best = Message("The best attainable is ", *best_values(hold_others=False))
    elif found := best_values(hold_others=True):
        best = Message("With the rest as they are, the best attainable is ", joined(found, " or "))
    else:
        best = Message("The best attainable, each alone, is ", joined(best_values(hold_others=False), ", "))
    asked = joined((Keyword(*constraint) for constraint in goal.as_given), " and ")
    return InputError("No threshold meets ", asked, ". ", best, ". Relax the constraint.")
