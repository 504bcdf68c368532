"""What all results share, and the simplest of them."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeAlias, TypeVar, overload

import numpy as np

from aurocs._base.atomic import PathLike
from aurocs._base.checks import proportion
from aurocs._base.choices import usual_name
from aurocs._base.errors import InputError
from aurocs._base.text import exact, level, rounded
from aurocs._base.types import Array

if TYPE_CHECKING:
    from aurocs._present.write_up import WriteUp

Value = TypeVar("Value")


def same(first: object, second: object) -> bool:
    """Equality that looks inside arrays, containers and dataclasses, and under which NaN equals NaN."""
    if first is second:
        return True
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return _same_arrays(np.asarray(first), np.asarray(second))
    if dataclasses.is_dataclass(first):
        return type(first) is type(second) and same(_compared_fields(first), _compared_fields(second))
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same(first[key], second[key]) for key in first)
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(map(same, first, second))
    both_nan = first != first and second != second
    return bool(both_nan or first == second)


def _compared_fields(value: Any) -> list[Any]:
    return [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]


def _same_arrays(first: np.ndarray, second: np.ndarray) -> bool:
    if first.dtype.kind in "biuf" and second.dtype.kind in "biuf":
        return np.array_equal(first, second, equal_nan=True)
    return first.shape == second.shape and same(first.tolist(), second.tolist())


def read_only(values: Array) -> Array:
    view = values.view()
    view.flags.writeable = False
    return view


def plain(value: object) -> Any:
    """Results, arrays and mappings as dicts, lists and Python numbers. Dates, periods and intervals become text."""
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if value.dtype.kind in "biufU" else plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, date | time | timedelta) or type(value).__name__ in ("Period", "Interval"):
        return str(value)
    return value


def to_json(content: object) -> str:
    """Strict JSON at full precision: NaN is null, and the infinities are "inf" and "-inf"."""
    import json

    def strict(value: Any) -> Any:
        if isinstance(value, dict):
            return {str(key): strict(item) for key, item in value.items()}
        if isinstance(value, list):
            return [strict(item) for item in value]
        if isinstance(value, float) and not math.isfinite(value):
            return None if math.isnan(value) else str(value)
        return value

    return json.dumps(strict(plain(content)), indent=2, allow_nan=False, default=str)


def aside(reason: str | None) -> str:
    """The end of a result's repr: why it holds a NaN, if it does."""
    return f" ({reason})" if reason else ""


class lazy(Generic[Value]):
    """A property that is computed once. Unlike `cached_property` it takes no lock that `fork` could strand."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> Value: ...
    def __get__(self, instance: object, owner: type) -> Self | Value:
        if instance is None:
            return self
        value = self.compute(instance)
        object.__setattr__(instance, self.name, value)  # results are frozen to everyone else
        return value


class Result:
    """The base of the frozen dataclasses that users get back. Declare each with ``eq=False``, to keep this equality."""

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return same(self, other)

    def __hash__(self) -> int:
        scalars = [value for value in self.__getstate__().values() if isinstance(value, str | int | float)]
        return hash((type(self), *(value for value in scalars if value == value)))  # NaN has no steady hash

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain Python values, at full precision.

        Returns
        -------
        dict
            Each attribute by its name.
        """
        return {name: plain(value) for name, value in self.__getstate__().items() if name[0] != "_"}

    def to_json(self) -> str:
        """Give `to_dict` as strict JSON, at full precision.

        Returns
        -------
        str
            NaN is null, and the infinities are the strings "inf" and "-inf".
        """
        return to_json(self.to_dict())

    def __getstate__(self) -> dict[str, Any]:
        # Fields only: lazy values are cheaper to compute again, and come back read-only that way.
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}  # type: ignore[arg-type]


class Trackable(Result):
    """A result whose numbers can be logged. A subclass names them in `tracked`, or overrides `_tracked_parts`."""

    tracked: ClassVar[tuple[str, ...]] = ()

    def _tracked_parts(self) -> Iterable[tuple[object, object]]:
        """Pairs of a name and a number, an `Estimate`, another such result, a mapping of those, or None."""
        yield from ((name, getattr(self, name)) for name in self.tracked)
        if isinstance(self, Mapping):
            yield from self.items()

    def to_metrics(self, prefix: str = "") -> dict[str, float]:
        """Give the headline numbers as a flat mapping, for a tracker such as MLflow or for Lightning's ``log_dict``.

        Parameters
        ----------
        prefix : str, optional
            Put before each name as it is, such as "val/" or "val_".

        Returns
        -------
        dict of str to float
            An interval's limits follow its value, as "auc_low" and "auc_high" follow "auc". What belongs to a model,
            a group or a class comes after its name and a slash. An undefined number is NaN.

        Raises
        ------
        InputError
            If two numbers would have one name, as for groups called 1 and "1".
        """
        metrics: dict[str, float] = {}
        for name, value in _flattened(self._tracked_parts()):
            if prefix + name in metrics:
                raise InputError(f"Two numbers would be named {name!r}. Rename a model, a group or a class.")
            metrics[prefix + name] = value
        return metrics


def _flattened(parts: Iterable[tuple[object, Any]]) -> Iterator[tuple[str, float]]:
    for key, part in parts:
        name = "/".join(map(exact, key if isinstance(key, tuple) else [key]))
        if isinstance(part, Estimate):
            for field, value in part.to_metrics().items():
                yield name if field == "value" else f"{name}_{field}", value
        elif isinstance(part, Trackable | Mapping):
            inner = part.to_metrics().items() if isinstance(part, Trackable) else _flattened(part.items())
            yield from ((f"{name}/{field}", value) for field, value in inner)
        elif part is not None:
            yield name, float(part)


class Savable(Result):
    """A result that can be written as a document."""

    @property
    def variable_labels(self) -> Mapping[str, str]:
        # What its document calls the columns that SPSS, Stata or SAS has labelled.
        return getattr(self, "_variable_labels", {})

    def save(
        self,
        path: PathLike,
        *,
        template: PathLike | None = None,
        author: str | None = None,
        date: str | date | None = None,
    ) -> None:
        """Write the result to a file, whole or not at all, as the command's ``-o`` does.

        Parameters
        ----------
        path : str or path
            Its ending chooses the format: ``.html`` for a page, ``.docx`` for Word, ``.xlsx`` for a workbook or
            ``.json`` for the content as data. A result that has one table also takes ``.csv``, and one that has a plot
            ``.png``, ``.tiff``, ``.svg`` or ``.pdf``.
        template : str or path, optional
            For a ``.docx``, a Word file of your own whose styles, page, header and footer are used. Its text and its
            properties are not.
        author : str, optional
        date : str or datetime.date, optional
            For the title block, as they are given. Without `date` the file holds none, so the same result always gives
            the same bytes.

        Raises
        ------
        InputError
            If the ending is another, the folder does not exist, or the format cannot hold so many cells. If
            the template is no sound Word file, or an option has no effect on the format.
        """
        write_up(self).with_title_block(path, template, author, date).save(path)


def write_up(result: Savable, *, digits: int | None = None) -> "WriteUp[Any]":
    """The one import of a higher layer, which lets a result show itself."""
    from aurocs._present.write_up import Presentation, write_up_of

    return write_up_of(result, Presentation(digits=digits))


@dataclass(frozen=True, eq=False)
class Gate(Result):
    """A check that a pipeline can stop on.

    Attributes
    ----------
    limit : float or str
        The least AUC, the margin of non-inferiority, or the light that fails.
    failed : tuple of str
        The scores that did not pass.
    """

    limit: float | str
    failed: tuple[str, ...]

    @property
    def passed(self) -> bool:
        """Whether every score passed."""
        return not self.failed

    def to_dict(self) -> dict[str, Any]:
        """Give the outcome as plain Python values.

        Returns
        -------
        dict
            "passed", and the list of those that "failed".
        """
        return {"passed": self.passed, "failed": list(self.failed)}


@dataclass(frozen=True, repr=False, eq=False)
class Named(Result, Mapping[Any, Value]):
    """A read-only mapping, whose text keys can also be read as attributes."""

    _items: dict[Any, Value]

    def __getitem__(self, key: Any) -> Value:
        return self._items[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return same(self._items, dict(other))

    def __getattr__(self, name: str) -> Value:
        if name[0] == "_" or name not in self:
            raise AttributeError(name)
        return self[name]

    def to_dict(self) -> dict[Any, Any]:
        return {key: plain(value) for key, value in self._items.items()}

    def __repr__(self) -> str:
        return repr(self._items)


@dataclass(frozen=True, repr=False, eq=False)
class ByRate(Named[Value]):
    """A `Named` whose keys are rates, which answer to their other names too."""

    def __getitem__(self, key: Any) -> Value:
        return super().__getitem__(usual_name(key))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Estimate(Trackable):
    """A value with its confidence interval, and how that was made.

    ``float(estimate)`` is its value, and so is a format such as ``f"{estimate:.3f}"``.

    Attributes
    ----------
    value, low, high : float
        The estimate and its limits. A limit that does not exist is NaN.
    standard_error : float
        On the scale of `value`. NaN if the method has none.
    confidence_level : float
        The interval's level, such as 0.95.
    method : str
        The name of the interval's method, such as "delong".
    reason : str or None
        Why the value or its limits are NaN.
    """

    value: float
    low: float
    high: float
    standard_error: float
    confidence_level: float
    method: str
    reason: str | None = None

    tracked: ClassVar[tuple[str, ...]] = ("value", "low", "high")

    def __float__(self) -> float:
        return float(self.value)

    def __format__(self, specification: str) -> str:
        return format(self.value, specification) if specification else str(self)

    def _summary(self) -> str:
        limits = f"{level(self.confidence_level)} CI {rounded(self.low)} to {rounded(self.high)}"
        return f"{rounded(self.value)}, {limits}"

    def __repr__(self) -> str:
        return f"<Estimate {self._summary()}, SE {self.standard_error:.3g}, {self.method}{aside(self.reason)}>"


def no_estimate(reason: str | None = None) -> Estimate:
    nan = math.nan
    return Estimate(value=nan, low=nan, high=nan, standard_error=nan, confidence_level=nan, method="", reason=reason)


# An estimate's interval at any confidence level, with all the work that does not depend on the level done.
AtLevel: TypeAlias = Callable[[float], Estimate]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class HypothesisTest(Trackable):
    """The outcome of a test.

    Attributes
    ----------
    statistic, p_value : float
        The test's statistic and its p-value. NaN where the data cannot support the test.
    alternative : {"two-sided", "greater", "less"}
        The side on which the test rejects. "greater" looks for a value above the null, and "less" for one under it.
    method : str
        The name of the test.
    degrees_of_freedom : float or None
        For a chi-square or a t statistic.
    reason : str or None
        Why the statistic and the p-value are NaN.
    """

    statistic: float
    p_value: float
    alternative: str
    method: str
    degrees_of_freedom: float | None = None
    reason: str | None = None

    tracked = ("statistic", "p_value")

    def rejects(self, confidence_level: float = 0.95) -> bool:
        """Say whether the test rejects its null hypothesis.

        Parameters
        ----------
        confidence_level : float, default 0.95
            One less the test's level.

        Returns
        -------
        bool
            False if there is no p-value.
        """
        return bool(self.p_value <= 1 - proportion("confidence_level", confidence_level))

    def __repr__(self) -> str:
        outcome = f"statistic {rounded(self.statistic)}, p {self.p_value:.3g}"
        return f"<HypothesisTest {outcome}, {self.alternative}, {self.method}{aside(self.reason)}>"
