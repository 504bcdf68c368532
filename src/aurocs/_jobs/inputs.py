"""The options of every job that reads files: which rows to take, and what each column is."""

from typing import Annotated, Any, Literal

import aurocs
from aurocs._base.checks import given
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.text import listing, suggestion
from aurocs._files.assumptions import MEANINGS
from aurocs._inputs.outcomes.censored import outcome_of
from aurocs._inputs.sources import matching_name
from aurocs._jobs.calls import Call
from aurocs._jobs.job import Job
from aurocs._jobs.values import Conditions, Count, Flag, GradesByScore, HorizonsByScore, Several, Value

_FORMATS = (
    "CSV or other text, Parquet, Arrow, .npz, a workbook, JSON, SPSS, Stata, SAS, SQLite or DuckDB, also compressed: "
    "files, a folder, a glob, - for standard input, or a database's URL."
)
_WHERE = (
    "Use only these rows. Repeat a column to allow several values. Also 'COL>=V', with >, <, <= or !=, on numbers and "
    "dates."
)


class ReadingJob(Job):
    group = "Reading"

    files: Annotated[Several[str], Flag("FILE", _FORMATS, repeats=True, path="input", takes_url=True)]
    where: Annotated[Conditions | None, Flag("COL=VALUE", _WHERE, repeats=True)] = None
    missing_values: Annotated[
        Several[Value], Flag("VALUE", "A code, such as 999, that means missing.", keys=("missing_value",), repeats=True)
    ] = []
    not_missing: Annotated[Several[str], Flag("WORD", "A word, such as NA, that is a real value.", repeats=True)] = []
    detection_limits: Annotated[
        bool, Flag(None, "Read scores such as <5 and >100, and tie all values beyond them.")
    ] = False
    sheet: Annotated[str | None, Flag("NAME", "The workbook's sheet.")] = None
    table: Annotated[str | None, Flag("NAME", "The database's table or view.")] = None
    query: Annotated[str | None, Flag("SQL", "A SELECT that gives the rows, in place of --table.")] = None
    id: Annotated[str | None, Flag("COL", "The column that identifies a case. A repeated id is an error.")] = None
    join: Annotated[
        str | None,
        Flag("FILE", "Add the columns of this file or database, matched by --id.", path="input", takes_url=True),
    ] = None
    join_sheet: Annotated[str | None, Flag("NAME", "The sheet to join: of --join, or else of FILE.")] = None
    join_table: Annotated[str | None, Flag("NAME", "The table to join: of --join, or else of FILE.")] = None
    join_query: Annotated[str | None, Flag("SQL", "A SELECT that gives the rows to join.")] = None
    encoding: Annotated[str | None, Flag("NAME", "The text's encoding, if not UTF-8, UTF-16 or Windows-1252.")] = None
    delimiter: Annotated[
        str | None, Flag("CHAR", "The column separator, if not a comma, semicolon, tab, bar or spaces.")
    ] = None
    decimal: Annotated[
        Literal[".", ","] | None, Flag("MARK", "The decimal mark, where a number such as 1,234 is ambiguous.")
    ] = None
    assume: Annotated[
        Several[str],
        Flag(
            "NAME",
            "Which reading is meant, where a file has two. The error lists the names.",
            repeats=True,
            meanings=MEANINGS,
        ),
    ] = []

    def dataset(self, **changes: Any) -> "Call[aurocs.Dataset]":
        options = given(**self._given(ReadingJob) | changes)
        return Call(aurocs.read, options.pop("files"), **options)

    def keywords(self) -> dict[str, Any]:
        return self._without(ReadingJob, super().keywords()) | {"data": self.dataset()}


class ScoresJob(ReadingJob):
    group = "Columns"

    labels: Annotated[str, Flag("COL", "The column of true outcomes.", keys=("label",))]
    scores: Annotated[Several[str], Flag("COL", "A column of scores.", keys=("score",), repeats=True)]
    positive: Annotated[
        Several[Value],
        Flag("VALUE", "A label of the event. Needed unless the labels are 0 and 1, or true and false.", repeats=True),
    ] = []
    negative: Annotated[
        Several[Value], Flag("VALUE", "A label of no event. With more than two labels, name them all.", repeats=True)
    ] = []
    lower: Annotated[Several[str], Flag("COL", "Low values of this score mean positive.", repeats=True)] = []
    order: Annotated[
        GradesByScore, Flag("COL=A,B,C", "A text score's grades, from the lowest to the highest.", repeats=True)
    ] = {}
    weights: Annotated[str | None, Flag("COL", "Sampling weights.", keys=("weight",))] = None
    counts: Annotated[str | None, Flag("COL", "How many cases each row stands for.", keys=("count",))] = None
    clusters: Annotated[
        str | None, Flag("COL", "The unit, such as a patient, whose rows are not independent.", keys=("cluster",))
    ] = None
    omit_missing: Annotated[bool, Flag(None, "Leave out rows with a missing value, and count them.")] = False
    complete_cases: Annotated[bool, Flag(None, "As --omit-missing, but judge every score on the same rows.")] = False

    def score_names(self) -> list[str]:
        """With any that another field names."""
        return self.scores

    def named(self, option: str, name: str) -> str:
        """The score that an option names."""
        scores = self.score_names()
        score: str = matching_name(name, scores)
        if score not in scores:
            raise InputError(
                Option(option),
                f" names {name!r}, which is not a ",
                Option("scores"),
                f".{suggestion(name, scores)} The scores are {listing(scores)}.",
            )
        return score

    def keywords(self) -> dict[str, Any]:
        keywords, scores = super().keywords(), self.score_names()
        if len(set(scores)) < len(scores):
            raise InputError("A ", Option("scores"), " is given twice. Name each once.")
        keywords |= {"labels": self.labels, "scores": scores or None}
        if lower := {self.named("lower", name) for name in keywords.pop("lower", ())}:
            keywords["direction"] = {name: "lower" if name in lower else "higher" for name in scores}
        if self.order:
            keywords["order"] = {self.named("order", name): grades for name, grades in self.order.items()}
        if "probabilities" in keywords:
            keywords["probabilities"] = [self.named("probabilities", name) for name in keywords["probabilities"]]
        if keywords.pop("omit_missing", False):
            keywords["missing"] = "omit"
        if keywords.pop("complete_cases", False):
            keywords["missing"] = "complete"
        return keywords


class TimedJob(ScoresJob):
    """For the jobs that allow for censoring."""

    group = "An outcome that takes time"

    time: Annotated[
        str | None,
        Flag(
            "COL",
            "The time to each row's event or censoring. --label then says which it was, and --negative names the "
            "labels of censoring, if there are several.",
        ),
    ] = None
    horizon: Annotated[Count | None, Flag("T", "A row is a case if it has the event by this time.")] = None
    competing: Annotated[
        Several[Value], Flag("VALUE", "A label that rules the event out, such as repaid.", repeats=True)
    ] = []
    controls: Annotated[
        Literal["non_cases", "event_free"] | None,
        Flag("NAME", "Who is a control: non_cases (the default), or event_free to leave out competing events."),
    ] = None

    def outcome_horizon(self) -> float | None:
        return self.horizon

    def keywords(self) -> dict[str, Any]:
        keywords = self._without(TimedJob, super().keywords())
        keywords["labels"], negative = outcome_of(
            self.labels,
            time=self.time,
            horizon=self.outcome_horizon(),
            competing=self.competing or None,
            controls=self.controls,
            negative=keywords.pop("negative", None),
        )
        return keywords if negative is None else keywords | {"negative": negative}


class HorizonsJob(TimedJob):
    """For the jobs that take several horizons."""

    group = TimedJob.group

    horizon: Annotated[
        HorizonsByScore,
        Flag(
            "[COL=]T",
            "A row is a case if it has the event by this time. A score that is named is judged at its own only.",
            repeats=True,
        ),
    ] = {}  # type: ignore[assignment]

    def outcome_horizon(self) -> None:
        return None

    def keywords(self) -> dict[str, Any]:
        return super().keywords() | ({"horizon": self.horizon} if self.horizon else {})
