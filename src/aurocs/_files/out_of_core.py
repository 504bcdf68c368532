"""Exact summaries of files that do not fit in memory, by an external merge of tallies."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from aurocs._base.atomic import PathLike
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._files.engine import open_engine
from aurocs._files.extract import Extract, naming
from aurocs._files.request import Request, Score
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.sample import one_class_error
from aurocs._stats.streaming.slices import Headline, combine_slices, summarise_slice
from aurocs._stats.tally.build import tally_rows
from aurocs._store.runs import Runs

# Announces a stage of the work, with a function that gives the share of it that is done.
Progress = Callable[[str, Callable[[], float]], None]
Item = TypeVar("Item")

_SMALLEST_LIMIT = 200 * 10**6
_DUCKDB_SHARE = 0.4
_BYTES_PER_CELL = 400  # at the peak of a merge, with room for what the allocator holds on to
_MOST_CELLS = 2**23


def parse_size(text: str) -> int:
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([MGT])(I?)B?\s*", text.upper())
    size = int(float(match[1]) * (1024 if match[3] else 1000) ** ("MGT".index(match[2]) + 2)) if match else 0
    if size < _SMALLEST_LIMIT:
        raise InputError(f"The memory limit is {text!r}. Give a size of at least 200MB, such as 1GB.")
    return size


def summarise_files(
    paths: PathLike | Iterable[PathLike], request: Request, memory_limit: int, progress: Progress
) -> list[tuple[Headline, Omitted]]:
    """A summary for each score."""
    if request.time is not None:
        raise InputError(
            "Censoring weights need every row's time at once, so ",
            Keyword("time"),
            " does not work with ",
            Keyword("memory_limit"),
            ".",
        )
    cells = min(memory_limit // (_BYTES_PER_CELL + 20 * len(request.scores)), _MOST_CELLS)
    with open_engine(int(memory_limit * _DUCKDB_SHARE)) as engine:
        progress("Reading", engine.progress)
        extract = Extract(paths, request, engine)
        runs = [Runs(engine.new_path) for _ in request.scores]
        omitted: list[list[Omitted]] = [[] for _ in runs]
        for columns in _followed(extract.blocks(cells), "Sorting", progress):
            for score, parked, lost in zip(request.scores, runs, omitted, strict=True):
                sample = columns.sample([score])
                parked.add(tally_rows(sample.positive, sample.scores[0], sample.design))
                lost.append(sample.omitted)
        if not omitted[0]:
            raise extract.no_rows()
        engine.close()  # its memory is needed for the merge
        summaries = []
        for score, parked, total in zip(request.scores, runs, map(Omitted.total, omitted), strict=True):
            if not all(parked.totals):
                with naming(score, request):
                    raise one_class_error(parked.totals[0] > 0, parked.totals[1] > 0, sum(total))
            summaries.append((_summarise(score, parked, cells, progress), total))
        return summaries


def _summarise(score: Score, runs: Runs, cells: int, progress: Progress) -> Headline:
    ranges = _followed(runs.ranges(cells), f"Ranking {score.name}", progress)
    if score.direction == "lower":
        return combine_slices([summarise_slice(tally, runs.totals) for tally in ranges])
    return combine_slices([summarise_slice(tally.flipped(), runs.totals) for tally in ranges][::-1])


def _followed(items: Iterable[tuple[Item, float]], stage: str, progress: Progress) -> Iterator[Item]:
    for item, done in items:
        progress(stage, partial(float, done))
        yield item
