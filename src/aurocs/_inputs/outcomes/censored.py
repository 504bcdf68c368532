"""Times to an event, which some rows leave before it is known."""

from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, NoReturn, get_args

import numpy as np

from aurocs._base.checks import number, one_of
from aurocs._base.errors import InputError, UndefinedROCError
from aurocs._base.messages import Keyword, Option
from aurocs._base.text import exact, listing, suggestion
from aurocs._base.types import Array, ColumnLike, Flags, Label, Labels
from aurocs._inputs.arguments import Spelled
from aurocs._inputs.column import Column, is_missing, python_value
from aurocs._inputs.follow_up import Controls, FollowUp
from aurocs._inputs.labels import has_fractions, named_labels
from aurocs._inputs.masses import non_negative
from aurocs._inputs.models import listed
from aurocs._inputs.rows import CheckedRows
from aurocs._inputs.sample import NO_ROW_LEFT, Sample

_MOST_LIKELY_LABELS = 8


@dataclass(frozen=True, eq=False, repr=False)
class Censored:
    """An outcome that takes time, and that some rows leave before it is known.

    It goes where labels go in `roc`, `roc_auc`, `compare`, `roc_by_group`, `summary` and `report`, and
    `concordance` and `auc_over_time` take it. Their `positive` names the event, as one label or a list.

    The rows whose state at the horizon is known are weighted by the inverse of their chance of having been
    followed that long, to stand in for the rest. That assumes that censoring is unrelated to both the score
    and the outcome. A row that is censored at a time has outlived that time.

    Parameters
    ----------
    times : list, array, series or tensor of shape (n,), or a column's name
        The time to each row's event or to the end of its follow-up, as a number of 0 or more. Durations are
        refused, since `horizon` has no unit.
    events : list, array, series or tensor of shape (n,), or a column's name
        What ended each row's follow-up.
    horizon : float, optional
        A row is a case if it has the event by this time, or at it. A curve needs a horizon. For
        `concordance` it is the time after which events are not counted.
    competing : label or list of labels, optional
        Events that rule the event out, such as repayment or death from another cause.
    censored : label or list of labels, optional
        The labels of rows that left with no event. Needed only if there are several.
    controls : {"non_cases", "event_free"}, default "non_cases"
        Whether a row with a competing event by the horizon is a control, or is left out. The first suits a
        predicted risk, such as a PD where loans also prepay.

    Raises
    ------
    InputError
        If an option is malformed, or a label is named as both competing and censored.

    References
    ----------
    Uno, Cai, Tian and Wei (2007).
    Blanche, Dartigues and Jacqmin-Gadda (2013).
    Kaplan and Meier (1958).

    Examples
    --------
    >>> from aurocs import roc_auc
    >>> months = [3, 5, 8, 12, 12, 20]
    >>> status = ["default", "open", "default", "open", "repaid", "open"]
    >>> outcome = Censored(months, status, horizon=12, competing="repaid")
    >>> round(roc_auc(outcome, [9, 8, 4, 2, 5, 1], positive="default"), 3)
    0.815
    """

    times: ColumnLike
    events: ColumnLike
    _: KW_ONLY
    horizon: float | None = None
    competing: Any = None  # `Labels`, which become a tuple
    censored: Any = None  # `Labels`, which become a tuple
    controls: Controls = "non_cases"

    censored_option: ClassVar[str] = "censored"  # what messages call that option

    def __post_init__(self) -> None:
        one_of("controls", self.controls, get_args(Controls))
        if self.horizon is not None:
            number("horizon", self.horizon, 0)
        # Each is read once, since it may be an iterator.
        object.__setattr__(self, "competing", _labels_given("competing", self.competing))
        object.__setattr__(self, "censored", _labels_given(self.censored_option, self.censored))
        _require_one_role("competing", self.competing, self.censored_option, self.censored)

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        """Whatever takes this for a column of labels is stopped here."""
        raise InputError("This analysis does not allow for censoring, so it takes no Censored. Give each row's class.")

    def __repr__(self) -> str:
        parts = ["no horizon" if self.horizon is None else f"horizon {exact(self.horizon)}"]
        if self.competing:
            parts.append(f"competing {listing(self.competing)}, controls {self.controls}")
        return f"<Censored outcome, {', '.join(parts)}>"


class _CensoredColumns(Censored):
    """One made of flat options, among which `negative` names the labels of censoring."""

    censored_option = "negative"


def outcome_of(
    label: str,
    *,
    time: str | None,
    horizon: float | None,
    competing: Labels | None,
    controls: Controls | None,
    negative: Labels | None,
) -> tuple[str | Censored, Labels | None]:
    """From the flat options of a file's columns, the labels of a call and its `negative`.

    With a time, the negative labels are those of censoring.
    """
    if time is not None:
        outcome = _CensoredColumns(
            time, label, horizon=horizon, competing=competing, censored=negative, controls=controls or "non_cases"
        )
        return outcome, None
    for name, value in (("horizon", horizon), ("competing", competing), ("controls", controls)):
        if value is not None:
            raise InputError(
                Keyword(name), " is for an outcome that takes time. Name its column with ", Keyword("time"), "."
            )
    return label, negative


@dataclass(slots=True)
class Followed:
    """The rows of a `Censored`. With no horizon, it is the last time."""

    outcome: Censored
    needs_cases: bool = True

    def arguments(self) -> dict[str, Any]:
        outcome = self.outcome
        return {"times": outcome.times, "events": Spelled(outcome.events, (*outcome.competing, *outcome.censored))}

    def interpret(self, rows: CheckedRows) -> Sample:
        if named_labels(rows.options.negative):
            raise InputError(Keyword("negative"), " is not for a Censored, which takes the labels of censoring itself.")
        time_column, events = rows.outcome_columns
        times = _checked_times(time_column)
        event_labels, censored_labels = _roles(events, rows.options.positive, self.outcome)
        horizon = _last_time(rows.select(times)) if self.outcome.horizon is None else python_value(self.outcome.horizon)
        follow_up = FollowUp(
            times=times,
            has_event=_is_among(events, event_labels),
            is_censored=_is_among(events, censored_labels),
            horizon=horizon,
            controls=self.outcome.controls,
            time_name=time_column.name,
        )
        rows.design.follow_up = follow_up.changed(rows.select)
        if self.needs_cases:
            require_cases(rows.design.follow_up)
        states = follow_up.states()
        return Sample(
            positive=rows.select(states.cases),
            scores=rows.scores(),
            design=rows.design,
            omitted=rows.omitted(states.cases, states.unknown),
            grouping=rows.grouping(states.cases, states.unknown),
            labels=events,
            others=rows.others(),
            gaps=rows.gaps(),
            positive_labels=event_labels,
            competing_labels=self.outcome.competing,
        )


def require_horizon(outcome: Censored) -> None:
    if outcome.horizon is None:
        raise InputError(
            "A curve of a censored outcome needs the time by which a row counts as a case. Give ",
            Keyword("horizon"),
            ".",
        )


def require_cases(follow_up: FollowUp) -> None:
    """The horizon must lie from the first event to the last time."""
    horizon = exact(follow_up.horizon)
    if _last_time(follow_up.times) < follow_up.horizon:
        raise InputError(
            f"The horizon is {horizon}, but the last time is {exact(follow_up.times.max())}, so nobody's state at it "
            "is known. Choose an earlier horizon, in the unit of the times."
        )
    if not follow_up.has_event.any():
        raise UndefinedROCError("No row has the event, so there are no cases. Check ", Keyword("positive"), ".")
    if not (follow_up.has_event & (follow_up.times <= follow_up.horizon)).any():
        first = exact(follow_up.times[follow_up.has_event].min())
        raise UndefinedROCError(
            f"There are no cases by the horizon {horizon}, since the first event is at {first}. Choose a later horizon."
        )


def require_both_states(follow_up: FollowUp) -> None:
    require_cases(follow_up)
    if not follow_up.states().controls.any():
        raise UndefinedROCError(
            f"There are no controls at the horizon {exact(follow_up.horizon)}, since no row that is followed so far "
            "is free of events. Choose an earlier horizon."
        )


def _checked_times(column: Column) -> Array:
    column.refuse_durations()
    if column.levels is not None:
        raise InputError(
            column.subject,
            f" holds {listing(column.distinct(), 3)}. Give the time since each row's start as a "
            "number, such as of days or months.",
        )
    if column.values.dtype.kind == "b":
        raise InputError(column.subject, " holds booleans. Are times and events swapped?")
    return non_negative(column)


def _last_time(times: Array) -> float:
    if not times.size:
        raise UndefinedROCError(NO_ROW_LEFT)
    last: float = python_value(times.max())
    return last


def _labels_given(option: str, value: Any) -> tuple[Label, ...]:
    labels = tuple(map(python_value, listed(value)))
    if any(np.ndim(label) or is_missing(label) for label in labels):
        raise InputError(Option(option), f" is {value!r}. Give one label, or a flat list of them.")
    return labels


def _require_one_role(
    option: str, labels: tuple[Hashable, ...], other: str, other_labels: tuple[Hashable, ...]
) -> None:
    if shared := [label for label in labels if label in other_labels]:
        raise InputError(Option(option), " and ", Option(other), f" both name {listing(shared)}. Give it one role.")


def _roles(events: Column, positive: Labels | None, outcome: Censored) -> tuple[tuple[Label, ...], tuple[Label, ...]]:
    """The labels of the event, and those of censoring."""
    found = events.distinct()
    if len(found) > _MOST_LIKELY_LABELS and has_fractions(found):
        raise InputError(events.subject, f" has {len(found):,} distinct values. Are times and events swapped?")
    censored_option = outcome.censored_option
    named = (*outcome.competing, *outcome.censored)
    event = _labels_given("positive", positive)
    if not event:
        unnamed = {label for label in found if label not in named}
        if 1 in named or not (unnamed <= {0, 1} or unnamed <= {-1, 1}):
            raise InputError(
                events.subject, f" has the values {listing(found)}. Name the event with ", Keyword("positive"), "."
            )
        event = (1,)
    _require_one_role("positive", event, "competing", outcome.competing)
    _require_one_role("positive", event, censored_option, outcome.censored)
    left = [label for label in found if label not in (*event, *named)]
    # A misspelt label would leave the real one to be taken as censored. A lone 0 is that by convention.
    if left not in ([], [0]):
        by_option = {"positive": event, "competing": outcome.competing, censored_option: outcome.censored}
        for option, labels in by_option.items():
            _require_found(option, labels, events, found)
    if len(left) > 1 or (left and outcome.censored):
        raise InputError(
            events.subject,
            f" holds {listing(left)}, which nobody named. Name competing events with ",
            Keyword("competing"),
            ", and the rest with ",
            Keyword(censored_option),
            ".",
        )
    return event, outcome.censored or tuple(left)


def _require_found(option: str, labels: tuple[Hashable, ...], events: Column, found: list[Hashable]) -> None:
    for label in labels:
        if label not in found:
            fix = suggestion(label, found) or " Name one of them."
            raise InputError(
                Option(option), f" names {label!r}, but ", events.subject, f" has the values {listing(found)}.{fix}"
            )


def _is_among(events: Column, labels: tuple[Hashable, ...]) -> Flags:
    flags = np.zeros(events.values.size, bool)
    for label in labels:
        flags |= events.equals(label)
    return flags
