"""The options for an earlier sample, and how its rows are read otherwise than the current ones."""

import os
from typing import Annotated, Any

from aurocs._base.atomic import expanded
from aurocs._base.checks import given, refuse_given
from aurocs._base.errors import InputError
from aurocs._base.messages import OF_THE_BASELINE, Message, Option
from aurocs._base.urls import is_url, shown_name
from aurocs._files.formats.numpy_archive import is_saved_curve
from aurocs._files.paths import expand
from aurocs._jobs.inputs import ScoresJob
from aurocs._jobs.options import BASELINES_OWN, JOIN_OPTIONS, PART_OPTIONS
from aurocs._jobs.values import Conditions, Flag

BASELINE = Flag(
    "FILE",
    "An earlier sample: a file or a database with the same columns, or a saved .npz curve.",
    path="input",
    takes_url=True,
)


class BaselineFields(ScoresJob):
    group = "The baseline"

    baseline: Annotated[str | None, BASELINE] = None
    baseline_where: Annotated[
        Conditions | None, Flag("COL=VALUE", "As --where, which does not apply to the baseline.", repeats=True)
    ] = None
    baseline_sheet: Annotated[str | None, Flag("NAME", "As --sheet, for the baseline.")] = None
    baseline_table: Annotated[str | None, Flag("NAME", "The baseline's table: in --baseline, or else in FILE.")] = None
    baseline_query: Annotated[str | None, Flag("SQL", "A SELECT that gives the baseline's rows.")] = None
    baseline_join: Annotated[
        str | None,
        Flag(
            "FILE",
            "As --join, which applies to the baseline only if that is the same table.",
            path="input",
            takes_url=True,
        ),
    ] = None
    baseline_join_sheet: Annotated[str | None, Flag("NAME", "As --join-sheet, for the baseline.")] = None
    baseline_join_table: Annotated[str | None, Flag("NAME", "As --join-table, for the baseline.")] = None
    baseline_join_query: Annotated[str | None, Flag("SQL", "As --join-query, for the baseline.")] = None
    baseline_weights: Annotated[
        str | None, Flag("COL", "The baseline's own weights, in place of --weight.", keys=("baseline_weight",))
    ] = None
    baseline_unweighted: Annotated[
        bool, Flag(None, "The baseline has no --weight column; without --weight, no --count.")
    ] = False

    def keywords(self) -> dict[str, Any]:
        keywords = super().keywords()
        own = given(**{name: keywords.pop(f"baseline_{name}", None) for name in BASELINES_OWN})
        if not self.has_baseline or self._is_saved_curve():
            without_rows = Message("without a ", Option("baseline"), " file of rows")
            refuse_given(without_rows, **{f"baseline_{name}": value for name, value in own.items()})
            return keywords
        reading = self.dataset(**self._baseline_reading(own))
        try:
            reading.result  # noqa: B018  (now, so that a refusal names the baseline's own options)
        except InputError as error:
            raise InputError(OF_THE_BASELINE, error.message) from None
        return keywords | {"baseline": reading}

    @property
    def has_baseline(self) -> bool:
        return any(name is not None for name in (self.baseline, self.baseline_table, self.baseline_query))

    def _baseline_reading(self, own: dict[str, Any]) -> dict[str, Any]:
        """How its rows are read otherwise than the current ones.

        The same ids may well be in both samples, so only other rows of the same table may share its join. Otherwise
        earlier scores would meet today's outcomes.
        """
        changes = {"files": self.baseline or self.files, **dict.fromkeys(BASELINES_OWN), **own}
        if self._is_same_source() and not own.keys() & {"table", "query"}:
            changes |= {"table": self.table, "query": self.query}
        has_own_join, has_join = (
            bool(own.keys() & JOIN_OPTIONS),
            any(getattr(self, name) is not None for name in JOIN_OPTIONS),
        )
        if has_join and not has_own_join:
            if self._is_same_source() and not own.keys() & PART_OPTIONS:
                return changes | {name: getattr(self, name) for name in ("sheet", *JOIN_OPTIONS)}
            return changes | {"id": None}  # it has both sides' columns already, and may not have kept their id
        return changes

    def _is_saved_curve(self) -> bool:
        return self.baseline is not None and not is_url(self.baseline) and is_saved_curve(expanded(self.baseline))

    def _is_same_source(self) -> bool:
        def places(names: list[str]) -> list[str]:
            return [shown_name(name) if is_url(name) else os.path.realpath(name) for name in expand(names)]

        return self.baseline is None or places([self.baseline]) == places(self.files)
