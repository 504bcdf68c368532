"""Concordance: the share of comparable pairs that a score puts in the order of their outcomes.

A pair is a *case*, whose outcome is known to be the worse, and its *partner*. With the rows in the order of
their outcomes, one pass each way gives every row's pairs, and so the estimate and its influence values.
"""

from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from aurocs._base.errors import warn
from aurocs._base.threads import parallel_map
from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._kernel import kernel_for
from aurocs._stats.areas.pairs import auc_of_pairs, dot
from aurocs._stats.tally.censoring import censoring_of, concentration, sort_by_time
from aurocs._stats.tally.units import by_unit, design_effect_of_sum, effective_count, row_masses, with_safe_weights


class _Role(NamedTuple):
    """The rows as one member of some pairs."""

    is_case: bool
    masses: Floats
    other_masses: Floats  # of the rows as the other member
    others_come_later: bool


class ScoredPairs(NamedTuple):
    """One score's masses of pairs, and a vector whose square is the variance of its concordance."""

    concordant: float
    tied: float
    discordant: float
    influence: Floats
    design_effect: float = 1.0  # of the clusters, on that variance

    @property
    def concordance(self) -> float:
        return auc_of_pairs(self.concordant, self.tied, self.discordant)

    @property
    def variance(self) -> float:
        return dot(self.influence, self.influence)


class _RoleSums(NamedTuple):
    behind: float  # the pairs in which the other member has the riskier score
    tied: float
    behind_by_row: Floats  # where a tie counts one half


@dataclass(frozen=True, eq=False)
class ComparablePairs:
    """Every array is in the order of the outcomes, the worst first."""

    order: Ints
    opens: Flags  # whether a row's outcome differs from that of the row before
    design: Design
    unit: float  # what extreme weights were divided by
    roles: list[_Role]
    as_case: Floats  # the mass of the pairs in which each row is the case
    as_partner: Floats

    @property
    def effective_sizes(self) -> tuple[float, float]:
        """How many cases, and how many partners, of equal weight would be as informative."""
        return effective_count(self.design, self.as_case), effective_count(self.design, self.as_partner)

    @property
    def effective_rows(self) -> tuple[float, float] | None:
        """With clusters, the same were every row independent."""
        if self.design.clusters is None:
            return None
        unclustered = replace(self.design, clusters=None)
        return effective_count(unclustered, self.as_case), effective_count(unclustered, self.as_partner)

    @property
    def overlap(self) -> float:
        """A useless score's variance, over what it would be if no row were both a case and a partner.

        A row's errors in its two roles partly cancel. This is 1 for two classes, and 1/2 for a continuous outcome.
        """
        unclustered = replace(self.design, clusters=None)
        net, cases, partners = (
            by_unit(unclustered, masses) for masses in (self.as_case - self.as_partner, self.as_case, self.as_partner)
        )
        return dot(net, net) / (dot(cases, cases) + dot(partners, partners))

    def scored_by(self, scores: Scores) -> ScoredPairs:
        values = scores.values[self.order]
        distinct, ranks = kernel_for(values).rank_scores(values, scores.direction == "higher")

        def weigh(index: int) -> _RoleSums:
            role = self.roles[index]
            ahead, level = kernel_for(ranks).weigh_earlier(
                self.opens, ranks, distinct.size, role.other_masses, role.others_come_later
            )
            ahead *= role.masses
            level *= role.masses
            sums = _RoleSums(float(ahead.sum()), float(level.sum()), ahead)
            level *= 0.5
            ahead += level
            return sums

        # Each kind of pair is summed by itself, so that one with no pairs is exactly 0.
        by_role = parallel_map(weigh, len(self.roles), ranks.size)
        of_cases = [sums for sums, role in zip(by_role, self.roles, strict=True) if role.is_case]
        of_partners = [sums for sums, role in zip(by_role, self.roles, strict=True) if not role.is_case]
        concordant = sum(sums.behind for sums in of_partners)
        tied = sum(sums.tied for sums in of_partners)
        discordant = sum(sums.behind for sums in of_cases)
        concordance = auc_of_pairs(concordant, tied, discordant)

        # Each row's pairs, counted 1, 1/2 or 0, less the concordance for each. In place, since the rows may be many.
        derivatives = self.as_case + self.as_partner
        derivatives *= -concordance
        derivatives += self.as_case
        for sums in of_cases:
            derivatives -= sums.behind_by_row
        for sums in of_partners:
            derivatives += sums.behind_by_row
        derivatives /= concordant + tied + discordant
        if np.count_nonzero([concordant, tied, discordant]) == 1:  # all pairs are alike, and the rest is rounding
            derivatives[:] = 0
        scored = ScoredPairs(concordant, tied, discordant, by_unit(self.design, derivatives))
        if self.design.clusters is None:
            return scored
        return scored._replace(design_effect=design_effect_of_sum(self.design, derivatives, scored.variance))


def ordered_pairs(outcomes: Array, design: Design) -> ComparablePairs:
    """Every pair whose outcomes differ. The higher is the case."""
    order, opens = kernel_for(outcomes).sort_rows(outcomes, True)
    design, unit = with_safe_weights(design.take(order))
    masses = row_masses(design, order.size)
    return _comparable(order, opens, design, unit, _both_roles(masses, masses, case_comes_first=True))


def censored_pairs(design: Design, *, weigh_censoring: bool) -> ComparablePairs:
    """Each event by the horizon, with every row that is known not to have had the event by that time."""
    follow_up = design.follow_up
    assert follow_up is not None
    order, opens = sort_by_time(follow_up.times, ~follow_up.has_event)
    states = follow_up.states()
    # Only the censoring weights need the times again, and putting those in order is slow.
    design, unit = with_safe_weights(replace(design, follow_up=follow_up if weigh_censoring else None).take(order))
    masses = row_masses(design, order.size)
    # A pair is seen only if both its rows are followed long enough, so under Uno's method each has a weight.
    weights = _censoring_weights(design) if weigh_censoring else None
    weighted = masses if weights is None else masses * weights
    cases = weighted * states.cases[order]
    roles = _both_roles(cases if weights is None else cases * weights, masses, case_comes_first=True)
    if follow_up.controls == "non_cases" and states.competing.any():
        # A row whose competing event came earlier will never have the event.
        roles += _both_roles(cases, weighted * states.competing[order], case_comes_first=False)
    return _comparable(order, opens, design, unit, roles)


def _censoring_weights(design: Design) -> Floats:
    censoring = censoring_of(design)
    if caution := concentration(censoring, cases_only=True):
        warn(caution)
    return censoring.weights()


def _both_roles(cases: Floats, partners: Floats, *, case_comes_first: bool) -> list[_Role]:
    return [_Role(True, cases, partners, case_comes_first), _Role(False, partners, cases, not case_comes_first)]


def _comparable(order: Ints, opens: Flags, design: Design, unit: float, roles: list[_Role]) -> ComparablePairs:
    by_role = parallel_map(lambda index: _pair_masses(roles[index], opens), len(roles), order.size)
    as_case = reduce(np.add, (masses for masses, role in zip(by_role, roles, strict=True) if role.is_case))
    as_partner = reduce(np.add, (masses for masses, role in zip(by_role, roles, strict=True) if not role.is_case))
    return ComparablePairs(order, opens, design, unit, roles, as_case, as_partner)


def _pair_masses(role: _Role, opens: Flags) -> Floats:
    """The mass of each row's pairs in one role, whatever the scores."""
    others = role.other_masses
    if role.others_come_later:
        others = others[::-1]
        opens = np.append(True, opens[:0:-1])
    before = np.cumulative_sum(others[:-1], include_initial=True)[: others.size]
    if not opens.all():  # rows with one outcome all take the sum at the first of them
        before *= opens[: others.size]
        np.maximum.accumulate(before, out=before)
    masses: Floats = before[::-1] if role.others_come_later else before
    masses *= role.masses
    return masses
