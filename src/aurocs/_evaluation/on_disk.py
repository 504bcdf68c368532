"""Exact summaries of files that do not fit in memory, by an external merge of tallies."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from aurocs._base import progress
from aurocs._base.errors import InputError, about_score
from aurocs._base.messages import Keyword, Option
from aurocs._base.types import ColumnLike
from aurocs._files.engine import needing_room
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.read import arguments_of, read_sample
from aurocs._inputs.sample import one_class_error
from aurocs._inputs.sources import FileSource
from aurocs._stats.streaming.slices import Headline, combine_slices, summarise_slice
from aurocs._stats.tally.build import tally_rows
from aurocs._store.runs import Runs

Item = TypeVar("Item")

_SMALLEST_LIMIT = 200 * 10**6
_DUCKDB_SHARE = 0.4
_BYTES_PER_CELL = 400  # at the peak of a merge, with room for what the allocator holds on to
_MOST_CELLS = 2**23


def _parse_size(text: str) -> int:
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([MGT])(I?)B?\s*", str(text).upper())
    size = int(float(match[1]) * (1024 if match[3] else 1000) ** ("MGT".index(match[2]) + 2)) if match else 0
    if size < _SMALLEST_LIMIT:
        raise InputError(Option("memory_limit"), f" is {text!r}. Give a size of at least 200MB, such as 1GB.")
    return size


def summarise_on_disk(
    labels: ColumnLike | Censored, models: Sequence[ScoreArgument], options: RowOptions, memory_limit: str
) -> list[tuple[Headline, Omitted]]:
    """A summary for each score."""
    limit = _parse_size(memory_limit)
    files = _checked_files(labels, options)
    cells = min(limit // (_BYTES_PER_CELL + 20 * len(models)), _MOST_CELLS)
    fields = arguments_of(labels, models, options).fields()
    with needing_room(), TemporaryDirectory(prefix="aurocs-") as folder:
        paths = (Path(folder, str(number)) for number in count())
        runs = [Runs(partial(next, paths)) for _ in models]
        omitted: list[list[Omitted]] = [[] for _ in models]
        for block in _followed(files.blocks(fields, cells, int(limit * _DUCKDB_SHARE)), "Sorting the rows on disk"):
            for model, parked, lost in zip(models, runs, omitted, strict=True):
                sample = read_sample(labels, [model], replace(options.among(models), data=block))
                parked.add(tally_rows(sample.positive, sample.scores[0], sample.design))
                lost.append(sample.omitted)
        summaries = []
        for model, parked, total in zip(models, runs, map(Omitted.total, omitted), strict=True):
            if not all(parked.totals):
                with about_score(model.label, len(models)):
                    raise one_class_error(parked.totals[0] > 0, parked.totals[1] > 0, sum(total))
            summaries.append((_summarise(model, parked, cells), total))
        return summaries


def _checked_files(labels: ColumnLike | Censored, options: RowOptions) -> FileSource:
    limit = Option("memory_limit")
    if isinstance(labels, Censored):
        raise InputError("Censoring weights need every row's time at once, so they do not work with ", limit, ".")
    if options.by is not None or options.clusters is not None:
        fix = " For a group at a time, use "
        raise InputError(
            limit, " does not work with ", Option("by"), " or ", Option("clusters"), ".", fix, Keyword("where"), "."
        )
    if not isinstance(options.data, FileSource):
        raise InputError(limit, " is for files. Give ", Keyword("data"), " what aurocs.read returns.")
    return options.data


def _summarise(model: ScoreArgument, runs: Runs, cells: int) -> Headline:
    ranges = _followed(runs.ranges(cells), f"Ranking {model.label}")
    if model.direction == "lower":
        return combine_slices([summarise_slice(tally, runs.totals) for tally in ranges])
    return combine_slices([summarise_slice(tally.flipped(), runs.totals) for tally in ranges][::-1])


def _followed(items: Iterable[tuple[Item, float]], stage: str) -> Iterator[Item]:
    for item, done in items:
        progress.announce(stage, partial(float, done))
        yield item
