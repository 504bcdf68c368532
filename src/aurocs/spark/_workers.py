"""What runs on the executors: Arrow batches in, one small pickle out."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyarrow as pa

from aurocs._base.types import Array, Direction
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.streaming.slices import cut_pieces
from aurocs._stats.streaming.stream import Stream
from aurocs._stats.tally.build import rows_of_groups

SCHEMA = "result binary"
NO_GROUP = ""  # the key of all rows, where there is no group column


def _packed(result: object) -> Iterator[pa.RecordBatch]:
    yield pa.record_batch({"result": pa.array([pickle.dumps(result)], pa.binary())})


def _rows_by_group(batch: pa.RecordBatch) -> dict[str, Array | slice]:
    if "group" not in batch.schema.names:
        return {NO_GROUP: slice(None)}
    coded = batch["group"].dictionary_encode()
    members = rows_of_groups(coded.indices.to_numpy(), len(coded.dictionary))
    return dict(zip(coded.dictionary.to_pylist(), members, strict=False))


def _streams(batches: Iterable[pa.RecordBatch], direction: Direction, max_points: int | None) -> dict[str, Stream]:
    streams: dict[str, Stream] = defaultdict(lambda: Stream(direction, max_points))
    for batch in batches:
        columns = {name: batch[name].to_numpy(zero_copy_only=False) for name in batch.schema.names if name != "group"}
        for group, rows in _rows_by_group(batch).items():
            own = {name: column[rows] for name, column in columns.items()}
            design = Design(own.get("weight"), own.get("count"))
            streams[group].add_rows(own["positive"], Scores(own["score"], direction), design)
    return {group: stream for group, stream in streams.items() if not stream.is_empty}


def summarise(
    batches: Iterable[pa.RecordBatch], direction: Direction, totals: dict[str, tuple[float, float]]
) -> Iterator[pa.RecordBatch]:
    """A few sums for each group in one range of scores."""
    streams = _streams(batches, direction, None)
    return _packed({group: cut_pieces(stream.tally(), totals[group]) for group, stream in streams.items()})


def sketch(batches: Iterable[pa.RecordBatch], direction: Direction, max_points: int) -> Iterator[pa.RecordBatch]:
    return _packed(_streams(batches, direction, max_points).get(NO_GROUP) or Stream(direction, max_points))


def join_sketches(batches: Iterable[pa.RecordBatch], direction: Direction, max_points: int) -> Iterator[pa.RecordBatch]:
    results = (result for batch in batches for result in batch["result"].to_pylist())
    return _packed(joined(results, direction, max_points))


def joined(results: Iterable[bytes], direction: Direction, max_points: int) -> Stream:
    whole = Stream(direction, max_points)
    for result in results:
        whole.add_stream(pickle.loads(result))
    return whole
