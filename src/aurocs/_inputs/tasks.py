"""The arguments of a task with many classes or many labels, from any container, as checked samples."""

import inspect
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar, get_args

import numpy as np

from aurocs._base.checks import one_of, refuse_given
from aurocs._base.choices import Task
from aurocs._base.errors import InputError, UndefinedROCError
from aurocs._base.messages import Keyword, Message, Option
from aurocs._base.text import exact, listing
from aurocs._base.types import TableLike
from aurocs._inputs.align import ColumnReader, checked_ignore
from aurocs._inputs.arguments import Arguments, RowOptions, Spelled
from aurocs._inputs.class_columns import ONE_MODEL, vectors_in, with_patterns_expanded
from aurocs._inputs.class_sample import ClassSample
from aurocs._inputs.flatten import checked_class_axis, flatten_classes, flatten_labels
from aurocs._inputs.frames import is_frame
from aurocs._inputs.labels import is_several
from aurocs._inputs.matrix import NotAMatrixError, places_by_name
from aurocs._inputs.models import Directions, Orders, ScoreArgument, named_models, reusable_order
from aurocs._inputs.outcomes.classes import ClassRows, listed_classes, read_classes
from aurocs._inputs.outcomes.multilabel import LabelRows, read_labels
from aurocs._inputs.shapes import shape_error, shape_of, without_unit_axes
from aurocs._inputs.sources import Field, Provenance, Source, matching_name, provenance_of

Found = TypeVar("Found")

_OF_ROWS = ("data", "weights", "counts", "clusters", "missing", "ignore")
_OF_LABELS = ("positive", "direction", "order")
# What `TaskRows.of_call` takes of a function that has the option `task`.
_READ = ("labels", "scores", "task", "classes", "flatten", "class_axis", *_OF_ROWS, *_OF_LABELS)


@dataclass(frozen=True)
class TaskReader:
    """The options of one call, or of every batch."""

    task: Task
    classes: tuple[Hashable, ...] | None
    options: RowOptions
    flatten: bool = False
    class_axis: int | None = None

    @classmethod
    def checked(
        cls, task: Task, classes: Iterable[Hashable] | None, flatten: bool, class_axis: int | None, **options: Any
    ) -> "TaskReader":
        one_of("task", task, get_args(Task))
        ignore = checked_ignore(options.pop("ignore", None), options.get("positive"))
        by_rows = RowOptions(ignore=ignore, **options)
        return cls(task, listed_classes(classes), by_rows, flatten, checked_class_axis(class_axis, flatten))

    def samples(self, labels: Any, models: Sequence[ScoreArgument]) -> list[ClassSample]:
        """One for each model, on the same rows and with the classes in one order."""
        if self.task == "multilabel":
            return self.label_rows(labels, models).samples
        by_model = self.class_rows(labels, models)
        if not by_model[0].codes.size:
            raise undefined_error(self.task)
        first, *others = (rows.matched(_classes_of(rows, by_model[0])) for rows in by_model)
        aligned = [_in_order_of(first, each, model) for each, model in zip(others, models[1:], strict=True)]
        _require_one_reading(by_model, [first, *others], models)
        return [first, *aligned]

    def class_rows(self, labels: Any, models: Sequence[ScoreArgument], allow_empty: bool = False) -> list[ClassRows]:
        return self._read(read_classes, labels, models, allow_empty)

    def label_rows(self, labels: Any, models: Sequence[ScoreArgument], allow_empty: bool = False) -> LabelRows:
        return self._read(read_labels, labels, models, allow_empty)

    def _read(
        self, read: Callable[..., Found], labels: Any, models: Sequence[ScoreArgument], allow_empty: bool
    ) -> Found:
        labels, models, options = self.opened(labels, models)
        if self.flatten:
            labels, models, options = self._flattened(labels, models, options)
        elif self.task == "multiclass" and _is_nested(labels):
            raise self._shape_error(labels, models) or InputError(
                "labels has several columns. Give one, with each case's class, or take each column as a label with ",
                Keyword("task", "multilabel"),
                ".",
            )
        try:
            return read(labels, models, self.classes, options, allow_empty=allow_empty)
        except NotAMatrixError as error:
            advice = "" if options.data is None else f" {ONE_MODEL}"
            raise self._shape_error(labels, models) or InputError(error.message, advice) from None

    def _shape_error(self, labels: Any, models: Sequence[ScoreArgument]) -> InputError | None:
        shapes = [shape_of(model.scores) for model in models]
        own, scores = shape_of(labels), next((shape for shape in shapes if shape and len(shape) != 2), shapes[0])
        return None if own is None or scores is None else shape_error(own, scores, task=self.task)

    def _flattened(
        self, labels: Any, models: Sequence[ScoreArgument], options: RowOptions
    ) -> tuple[Any, list[ScoreArgument], RowOptions]:
        refuse_given(Message("with ", Option("flatten"), ", which takes arrays"), data=options.data)
        indexes = ColumnReader(None)  # the flat arrays have none left to check
        indexes.check_index("labels", labels)
        for model in models:
            indexes.check_index("scores", model.scores)
        for role in ("weights", "counts", "clusters"):
            indexes.check_index(role, getattr(options, role))
        flatten = flatten_classes if self.task == "multiclass" else flatten_labels
        flat = [flatten(labels, model.scores, self.class_axis) for model in models]
        flat_models = [model._replace(scores=each.scores) for model, each in zip(models, flat, strict=True)]
        return flat[0].labels, flat_models, replace(options, elements=flat[0].elements)

    def opened(
        self, labels: Any, models: Sequence[ScoreArgument], *, with_provenance: bool = False
    ) -> tuple[Any, list[ScoreArgument], RowOptions]:
        """With patterns expanded, a lazy `data` read in one pass, and a file's vectors as matrices."""
        options = self.options
        if options.data is None:
            return labels, list(models), options
        taken = options.weights, options.counts, options.clusters
        labels, *given = with_patterns_expanded([labels, *(model.scores for model in models)], options.data, taken)
        matrices = [model._replace(scores=scores) for model, scores in zip(models, given, strict=True)]
        if not isinstance(options.data, Source):
            return labels, matrices, options.for_columns(labels, *given)
        outcome = {"labels": Spelled(labels, self.classes or ())}
        if self.task == "multilabel":
            outcome, matrices = {}, [ScoreArgument(labels, role="labels"), *matrices]
        columns = [matrix._replace(scores=name) for matrix in matrices for name in _names_in(matrix.scores)]
        vectors = {each.scores: Field(each.scores, "identifier") for each in matrices if isinstance(each.scores, str)}
        fields = [*Arguments(outcome, columns, options).fields(), *vectors.values()]
        fetched = options.data.fetch(fields, with_provenance=with_provenance)
        matrices = [
            each._replace(scores=vectors_in(fetched.columns[vectors[each.scores]]))
            if isinstance(each.scores, str)
            else each
            for each in matrices
        ]
        if self.task == "multilabel":
            labels = matrices.pop(0).scores
        return labels, matrices, replace(options, data=fetched)


def _names_in(columns: Any) -> list[str]:
    items = columns.values() if isinstance(columns, Mapping) else columns if isinstance(columns, list | tuple) else ()
    return [item for item in items if isinstance(item, str)]


def _is_nested(labels: Any) -> bool:
    if isinstance(labels, Mapping):
        return True
    if isinstance(labels, list | tuple) and not (labels and isinstance(labels[0], list | np.ndarray)):
        return False
    return len(without_unit_axes(shape_of(labels) or ())) > 1


def _classes_of(rows: ClassRows, first: ClassRows) -> tuple[Hashable, ...]:
    """The classes that were listed are those of the first model's columns, which another may have in another order."""
    clues = rows.clues
    places = places_by_name(first.clues.names, clues.names) if clues.names and first.clues.names else None
    if rows is not first and clues.given and places:
        return tuple(clues.given[place] for place in places)
    return clues.classes(rows.found)


def _require_one_reading(
    by_model: Sequence[ClassRows], samples: Sequence[ClassSample], models: Sequence[ScoreArgument]
) -> None:
    """A model whose columns have no names could as well follow another model's columns as the sorted labels."""
    unnamed = next((place for place, rows in enumerate(by_model) if not rows.clues.names), None)
    if unnamed is None or by_model[unnamed].clues.given is not None:
        return
    for sample, model in zip(samples, models, strict=True):
        if sample.classes != samples[unnamed].classes:
            raise InputError(
                f"The columns of {models[unnamed].label!r} have no names. They could be in sorted order, "
                f"{listing(samples[unnamed].classes)}, or in that of {model.label!r}, {listing(sample.classes)}. "
                "Name them, or give every model's columns one order and list it with ",
                Keyword("classes"),
                ".",
            )


def _in_order_of(first: ClassSample, sample: ClassSample, model: ScoreArgument) -> ClassSample:
    if sample.classes == first.classes:
        return sample
    if set(sample.classes) != set(first.classes):
        raise InputError(
            f"The model {model.label!r} scores the classes {listing(sample.classes)}, but the first scores "
            f"{listing(first.classes)}. Give each a column for every class."
        )
    places = {label: place for place, label in enumerate(sample.classes)}
    return replace(first, scores=sample.scores[[places[label] for label in first.classes]])


def undefined_error(task: Task) -> UndefinedROCError:
    if task == "multiclass":
        fact = "The rows hold fewer than two classes."
    else:
        fact = "No label has both positive and negative cases."
    return UndefinedROCError(f"{fact} Check the labels and any zero weights or counts.")


class TaskRows(NamedTuple):
    """What a function that was given a `task` has read."""

    task: Task
    samples: dict[str, ClassSample]  # by the model's name
    ignore: Hashable
    provenance: Provenance | None

    def renamed(self, names: Mapping[Any, str] | None) -> "TaskRows":
        """With the author's own names for models and classes."""
        if names is None:
            return self
        if not isinstance(names, Mapping):
            raise InputError(Option("names"), f" is {names!r}. Give a mapping of each name to what to call it.")
        classes = next(iter(self.samples.values())).classes
        known = [*self.samples, *map(exact, classes)]
        texts = {}
        for name, text in names.items():
            if (own := matching_name(exact(name), known)) not in known:
                raise InputError(Option("names"), f" names {name!r}, but the models and classes are {listing(known)}.")
            if not isinstance(text, str) or not text.strip():
                raise InputError(Option("names"), f" calls {name!r} {text!r}. Give some text.")
            texts[own] = text
        shown = tuple(texts.get(exact(label), label) for label in classes)
        samples = {texts.get(name, name): replace(sample, classes=shown) for name, sample in self.samples.items()}
        if len(samples) < len(self.samples) or len(set(shown)) < len(shown):
            raise InputError(Option("names"), " gives two models or two classes one name. Give each its own.")
        return self._replace(samples=samples)

    @classmethod
    def of_call(
        cls,
        function: Callable[..., object],
        arguments: Mapping[str, Any],
        others: Collection[str],
        *,
        with_provenance: bool = False,
    ) -> "TaskRows":
        """From all the function's arguments. Any that is neither read here nor among the `others` is refused."""
        task = one_of("task", arguments["task"], get_args(Task))
        taken = {*_READ, *others}.difference(_OF_LABELS if task == "multiclass" else ())
        _refuse_the_rest(function, arguments, taken)
        options = {name: arguments[name] for name in _OF_ROWS}
        if options["missing"] == "complete":  # all the models are judged on the same rows in any case
            options["missing"] = "omit"
        positive = arguments["positive"]
        options["positive"] = next(iter(positive)) if is_several(positive) and len(positive) == 1 else positive
        reader = TaskReader.checked(
            task, arguments["classes"], arguments.get("flatten", False), arguments.get("class_axis"), **options
        )
        models = _models(arguments["scores"], arguments["data"], arguments["direction"], arguments["order"])
        labels, models, opened = reader.opened(arguments["labels"], models, with_provenance=with_provenance)
        samples = replace(reader, options=opened).samples(labels, models)
        by_name = {model.label: sample for model, sample in zip(models, samples, strict=True)}
        return cls(task, by_name, opened.ignore, provenance_of(opened.data))


def _refuse_the_rest(function: Callable[..., object], arguments: Mapping[str, Any], taken: Collection[str]) -> None:
    for name, parameter in inspect.signature(function).parameters.items():
        value = arguments[name]
        if parameter.kind is parameter.VAR_KEYWORD:
            given = value
        else:
            is_default = value is parameter.default or (
                isinstance(value, str | int | float) and value == parameter.default
            )
            given = {} if is_default or name in taken else {name: True}
        refuse_given(Message("with ", Keyword("task", arguments["task"])), **given)


def _models(scores: Any, data: TableLike | None, direction: Directions, order: Orders | None) -> list[ScoreArgument]:
    """A mapping holds models, and so does a list of patterns or of columns of vectors. Anything else is one model."""
    if isinstance(scores, str):
        scores = {scores: scores}
    elif is_frame(scores) or not (isinstance(scores, Mapping) or (data is not None and _names_in(scores))):
        scores = {"score": scores}
    if not len(scores):
        raise InputError("scores is empty. Give a matrix of scores for each model.")
    return named_models(scores, data, direction, reusable_order(order))
