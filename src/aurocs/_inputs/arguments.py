"""The arguments of a call on rows, and the columns of a file or a lazy frame that they name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, NamedTuple

from aurocs._base.errors import InputError
from aurocs._base.types import Array, ColumnLike, ColumnsLike, Label, Labels, Missing, TableLike
from aurocs._inputs.column import Column
from aurocs._inputs.flatten import Elements
from aurocs._inputs.frames import is_lazy, with_columns_read
from aurocs._inputs.labels import NOT_OFFERED, named_labels
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.periods import Period
from aurocs._inputs.scores import checked_order
from aurocs._inputs.sources import Fetched, Field, Kind, Source, variable_labels


@dataclass(slots=True, kw_only=True)
class RowOptions:
    """The options that every call on rows shares. `roc` describes them."""

    data: TableLike | None = None
    positive: Labels | None = None
    negative: Labels | None = NOT_OFFERED
    weights: ColumnLike | None = None
    counts: ColumnLike | None = None
    obligors: ColumnLike | None = None  # with these, the labels are each row's number of defaults
    clusters: ColumnLike | None = None
    missing: Missing = "raise"
    by: ColumnsLike | None = None
    period: Period | None = None
    limits_groups: bool = True
    ignore: Label | None = None  # the label of the rows to leave out unseen
    flatten: bool | None = None  # None for a call that has no such option
    elements: Elements | None = None  # the shape that the labels and scores had, if the caller has flattened them
    clusters_by_item: bool = True  # whether flattening finds the clusters, which only inference needs
    peers: Sequence[ScoreArgument] = ()  # scores whose gaps leave a row out too, though they are not ranked
    variable_labels: Mapping[str, str] | None = None  # once a source's columns have been read

    @classmethod
    def of_call(cls, arguments: Mapping[str, Any]) -> "RowOptions":
        """From a public function's `locals()`, those that it has."""
        return cls(**{each.name: arguments[each.name] for each in fields(cls) if each.name in arguments})

    def among(self, models: Sequence[ScoreArgument]) -> "RowOptions":
        """For a call that reads these scores one at a time, and may have been asked for complete cases."""
        return replace(self, peers=models) if self.missing == "complete" else self

    def for_columns(self, *arguments: Any) -> "RowOptions":
        """With a lazy `data` read: the columns that these arguments and the options name."""
        if not is_lazy(self.data):
            return self
        named = [*arguments, self.weights, self.counts, self.obligors, self.clusters, self.by]
        return replace(self, data=with_columns_read(self.data, named))


class OtherColumn(NamedTuple):
    """A further argument with a value for each row, such as a PD or a reader. It is skipped if it is None."""

    role: str
    values: Any
    # Checks the column and gives its numbers. It sees every row, so that its errors count them as the user does.
    convert: Callable[[Column], Array] | None = None
    several: bool = False  # whether it may be a list, mapping or table of columns, as `by` may
    may_be_missing: bool = False  # whether its gaps mean something, and so are marked but leave no row out
    known: tuple[Any, ...] = ()  # the values that the user has named, so that a file's spellings can be matched to them
    key: str | None = None  # under which the sample lists it, if not its role


class Spelled(NamedTuple):
    """A column of an outcome, with the values of it that the user has named."""

    column: Any
    known: tuple[Any, ...] = ()
    kind: Kind | None = None  # how a file's cells are read, if its role does not say


# How a file's cells are read for each argument. For any other, they are numbers if all are, and else text.
_KINDS: Mapping[str, Kind] = {
    **dict.fromkeys(("labels", "events", "predictions"), "label"),
    **dict.fromkeys(("times", "weights", "counts", "pd", "realised"), "number"),
    **dict.fromkeys(("positives", "negatives", "obligors", "defaults"), "number"),
    **dict.fromkeys(("by", "subgroups", "strata", "readers", "modalities"), "key"),
    **dict.fromkeys(("clusters", "cases"), "identifier"),
    **dict.fromkeys(("covariates", "values", "characteristics"), "covariate"),
}


class Arguments(NamedTuple):
    """Everything in one call that may name a column."""

    outcome: Mapping[str, Any]
    models: Sequence[ScoreArgument]
    options: RowOptions
    others: Sequence[OtherColumn] = ()

    @property
    def outcome_columns(self) -> list[Any]:
        return [each.column if isinstance(each, Spelled) else each for each in self.outcome.values()]

    def fields(self) -> list[Field]:
        """What to fetch from a source. Each is listed once, and the outcome's first."""
        found: list[Field] = []
        self._with_names_replaced(found.append)
        return list(dict.fromkeys(found))

    def read(self) -> RowOptions:
        """The options with a lazy `data` read, so that several calls of `read_rows` read it once."""
        if isinstance(self.options.data, Source):
            fetched = self.options.data.fetch(self.fields())
            if fetched.unpartnered and self.options.missing == "raise":
                raise InputError(fetched.unpartnered)
            return replace(self.options, data=fetched)
        scores = [model.scores for model in (*self.models, *self.options.peers)]
        return self.options.for_columns(*self.outcome_columns, *scores, *(other.values for other in self.others))

    def resolved(self) -> "Arguments":
        """With a lazy `data` read, and a source's columns in the place of their names."""
        options = self.read()
        if isinstance(options.data, Fetched):
            resolved = self._with_names_replaced(options.data.columns.__getitem__)
            resolved.options.variable_labels = variable_labels(options.data)
            return resolved
        return self._replace(options=options)

    def _with_names_replaced(self, look_up: Callable[[Field], Any]) -> "Arguments":
        options = self.options
        labels = named_labels(options.positive, options.negative, options.ignore)

        def one(value: Any, role: str, known: tuple[Any, ...] = (), kind: Kind | None = None) -> Any:
            if not isinstance(value, str):
                return value
            kind = kind or _KINDS.get(role, "number_or_text")
            if role == "labels" and options.obligors is not None:
                kind = "number"
            if kind == "label" or (role == "outcomes" and labels):
                return look_up(Field(value, "label", (*labels, *known)))
            return look_up(Field(value, "grade" if known else kind, known))

        def score(model: ScoreArgument) -> ScoreArgument:
            if not isinstance(model.scores, str) or model.role in _KINDS:
                return model._replace(scores=one(model.scores, model.role))
            if model.order is None:
                return model._replace(scores=look_up(Field(model.scores, "number", is_score=True)))
            return model._replace(
                scores=look_up(Field(model.scores, "grade", checked_order(model.order), is_score=True))
            )

        def key(value: Any) -> Any:
            if options.period is None or not isinstance(value, str):
                return one(value, "by")
            is_alone = not isinstance(options.by, list | tuple | Mapping) or len(options.by) == 1
            return look_up(Field(value, "date" if is_alone else "date_or_key"))

        outcome = {
            role: one(each.column, role, each.known, each.kind) if isinstance(each, Spelled) else one(each, role)
            for role, each in self.outcome.items()
        }
        models = [score(model) for model in self.models]
        design = {role: one(getattr(options, role), role) for role in ("weights", "counts", "obligors", "clusters")}
        by = _for_each_name(options.by, key)
        others = []
        for other in self.others:
            read = partial(one, role=other.role, known=other.known)
            others.append(
                other._replace(values=_for_each_name(other.values, read) if other.several else read(other.values))
            )
        return Arguments(
            outcome, models, replace(options, data=None, by=by, peers=list(map(score, options.peers)), **design), others
        )


def _for_each_name(several: object, change: Callable[[Any], Any]) -> Any:
    if isinstance(several, Mapping):
        return {name: change(column) for name, column in several.items()}
    if isinstance(several, list | tuple) and any(isinstance(column, str) for column in several):
        return [change(column) for column in several]
    return change(several)
