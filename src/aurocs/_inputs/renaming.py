"""The author's own names for columns, labels and groups."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.table import column_of
from aurocs._base.text import exact, listing, suggestion
from aurocs._inputs.keys import Grouping
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._inputs.sources import fold


@dataclass(frozen=True)
class _Target:
    """A column, or one of its values."""

    column: str
    value: str | None = None

    def spellings(self) -> list[str]:
        return [self.column] if self.value is None else [self.value, f"{self.column}:{self.value}"]


@dataclass(frozen=True)
class Renaming:
    _texts: Mapping[_Target, str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)  # for documents, of the columns that have no new name

    @classmethod
    def checked(cls, names: Mapping[Any, str] | None, samples: Sequence[Sample]) -> Self:
        """Each name is a column's or a value's, or "column:value" for a value that several columns have."""
        if names is None:
            return cls(labels=distinct_labels(samples[0].variable_labels))
        if not isinstance(names, Mapping):
            raise InputError(Option("names"), f" is {names!r}. Give a mapping of each name to what to call it.")
        targets = list(dict.fromkeys(target for sample in samples for target in _targets(sample))) if names else []
        texts = {}
        for name, text in names.items():
            if not isinstance(text, str) or not text.strip():
                raise InputError(Option("names"), f" calls {name!r} {text!r}. Give some text.")
            texts.update(dict.fromkeys(_meant(exact(name), targets), text))
        renamed = {target.column: text for target, text in texts.items() if target.value is None}
        renaming = cls(texts, distinct_labels(samples[0].variable_labels, renamed))
        scores = dict.fromkeys(score.name or "score" for sample in samples for score in sample.scores)
        _require_distinct("scores", map(renaming.column, scores))
        return renaming

    def with_labels(self) -> Self:
        return replace(self, _texts={**self._texts, **{_Target(name): text for name, text in self.labels.items()}})

    def column(self, name: str) -> str:
        return self._texts.get(_Target(name), name)

    def value(self, column: str, value: Any) -> Any:
        """The value itself, unless it has been given a name."""
        return self._texts.get(_Target(column, exact(value)), value)

    def class_names(self, sample: Sample) -> tuple[str | None, str | None]:
        """What the positives and the negatives are to be called, where a class has one label and that has a name."""
        if not self._texts or sample.design.follow_up is not None:  # then no class is simply a label
            return None, None
        roles = sample.label_roles()
        positive, negative = (
            self._texts.get(_Target(label_column(sample), exact(labels[0]))) if len(labels) == 1 else None
            for labels in (roles.positive, roles.negative)
        )
        return positive, negative

    def sample(self, sample: Sample) -> Sample:
        """With its scores and its groups under their new names, which every result then takes from it."""
        if not self._texts:
            return sample
        scores = [
            replace(score, name=self._texts.get(_Target(score.name or "score"), score.name)) for score in sample.scores
        ]
        return replace(sample, scores=scores, grouping=sample.grouping and self._grouping(sample.grouping))

    def _grouping(self, grouping: Grouping) -> Grouping:
        names = [self.column(name) for name in grouping.names]
        _require_distinct("columns to group by", names)
        keys = [tuple(map(self.value, grouping.names, key)) for key in grouping.keys]
        if keys == grouping.keys:
            return replace(grouping, names=names)
        _require_distinct("groups", (", ".join(map(exact, key)) for key in keys))
        return replace(grouping, names=names, columns=[column_of(values) for values in zip(*keys, strict=True)])


def distinct_labels(labels: Mapping[str, str] | None, renamed: Mapping[str, str] | None = None) -> dict[str, str]:
    """A label that is also another column's label or name is followed by its own column's name."""
    renamed = renamed or {}
    own = {name: " ".join(label.split()) for name, label in (labels or {}).items() if name not in renamed}
    uses = Counter(text for name, label in own.items() for text in {name, label})
    uses.update(renamed.values())
    return {
        name: label if uses[label] == 1 else f"{label} ({name})"
        for name, label in own.items()
        if label != name and name not in renamed.values()
    }


def labels_of_scores(scores: Sequence[Scores]) -> dict[str, str]:
    return distinct_labels({score.name: score.label or score.name for score in scores if score.name})


def label_column(sample: Sample) -> str:
    return (sample.labels and sample.labels.name) or "labels"


def _targets(sample: Sample) -> list[_Target]:
    targets = [_Target(score.name or "score") for score in sample.scores]
    targets += [_Target(column.name) for columns in sample.others.values() for column in columns if column.name]
    if (follow_up := sample.design.follow_up) is not None and follow_up.time_name:
        targets.append(_Target(follow_up.time_name))
    if sample.labels is not None:
        targets.append(_Target(label_column(sample)))
        targets += [_Target(label_column(sample), exact(label)) for label in sample.labels.distinct()]
    if sample.grouping is not None:
        for index, name in enumerate(sample.grouping.names):
            targets.append(_Target(name))
            targets += [_Target(name, exact(key[index])) for key in sample.grouping.keys]
    return targets


def _meant(name: str, targets: Sequence[_Target]) -> list[_Target]:
    found = [target for target in targets if name in target.spellings()]
    if not found:
        found = [target for target in targets if fold(name) in map(fold, target.spellings())]
    if not found:
        known = list(dict.fromkeys(target.spellings()[0] for target in targets))
        raise InputError(
            Option("names"),
            f" names {name!r}, which is no column, label or group that is shown.{suggestion(name, known)} "
            f"Those are {listing(known, 20)}.",
        )
    values = [target.spellings()[-1] for target in found if target.value is not None]
    if len(values) > 1:
        raise InputError(
            Option("names"), f" names {name!r}, which could be several values. Name one of {listing(values)}."
        )
    return [target for target in found if target.value is None] or found


def _require_distinct(what: str, names: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(Option("names"), f" would call two {what} {repeated[0]!r}. Give each its own name.")
