"""Files and databases as a source of columns."""

import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aurocs._base import progress
from aurocs._base.atomic import PathLike
from aurocs._base.checks import given, one_of
from aurocs._base.errors import InputError, collecting_warnings
from aurocs._base.messages import Keyword, Option
from aurocs._base.results import lazy
from aurocs._base.text import listing
from aurocs._base.types import Labels
from aurocs._base.urls import without_secrets
from aurocs._files.assumptions import parse_assume
from aurocs._files.paths import File, expand, located, readable
from aurocs._files.request import DecimalMark, DetectionLimits, JoinedPart, Request, parse_where
from aurocs._inputs.keys import in_order
from aurocs._inputs.models import listed
from aurocs._inputs.sources import Fetched, Field, FileSource, Rest, Source

if TYPE_CHECKING:  # it loads DuckDB
    from aurocs._files.databases.tables import Copies
    from aurocs._files.extract import Extract
    from aurocs._files.preview import Preview


class Dataset(FileSource):
    """The rows of files or of a database, as `read` gives them. It goes wherever `data` does.

    It holds no rows. Each call reads the columns that it names, all in one pass, and reads each for its role: as
    numbers, as labels or as groups. Standard input or a pipe is copied to a temporary file at the first call, which
    serves the later ones too. A data set can be pickled, unless it reads one of those or its URL holds a password.

    Attributes
    ----------
    files : tuple of str
        Those that the source named. A URL has no password here.
    """

    def __init__(self, files: Sequence[str], request: Request, joined: Sequence[str] = ()) -> None:
        self.files = tuple(map(without_secrets, files))
        # Named together, so that two files of one name are told apart. Two parts of one file need not be.
        names = list(dict.fromkeys([*files, *joined]))
        self._located = located(names)
        self._joined_places = [names.index(name) for name in joined]
        self._request = request
        self._scratch: Path | None = None

    @property
    def columns(self) -> list[str]:
        """The names in the header, with those that `join` adds."""
        with self._extract(self._first_look()) as extract:
            return [name.strip() for name in extract.header if name.strip()]

    @property
    def sheets(self) -> list[str]:
        """The first file's sheets, if it is a workbook."""
        from aurocs._files.engine import open_engine
        from aurocs._files.formats.readers import sheet_names

        first = self._present()[0]
        with open_engine() as engine:
            return [] if first.server else sheet_names(first, engine)

    @property
    def tables(self) -> list[str]:
        """The first source's tables and views, if it is a database. Of a server, those that need no schema's name."""
        from aurocs._files.databases.tables import is_database, table_names
        from aurocs._files.engine import open_engine
        from aurocs._files.opening import contents

        with open_engine() as engine:
            first = contents(self._present()[0], engine)
            return table_names(first, engine) if is_database(first) else []

    def distinct(self, column: str) -> list[Any]:
        """Give the values that a column holds in the rows that are kept.

        Parameters
        ----------
        column : str
            Its name.

        Returns
        -------
        list
            In sorted order, with no missing value. Spellings that differ only in letter case or in stray spaces are
            one value.

        Raises
        ------
        InputError
            If there is no such column, or it has over 100,000 values.
        """
        field = Field(column, "key")
        return in_order(self.fetch([field]).columns[field].distinct())

    def preview(self) -> "Preview":
        """Give the first file's first rows, as they are written and before any filter.

        Returns
        -------
        tuple
            The first 100 `columns`, six `rows` of their cells as text, and the `text_columns` among them.

        Raises
        ------
        InputError
            If the file cannot be read.

        Examples
        --------
        >>> read("examples/data/patients.csv").preview().rows[0][:3]
        ['infection', 'male', '51']
        """
        from aurocs._files.preview import PREVIEW_COLUMNS

        with self._extract(self._first_look(PREVIEW_COLUMNS)) as extract:
            return extract.preview()

    def __repr__(self) -> str:
        return f"<Dataset of {listing([file.name for file in self._located], 3)}>"

    def __getstate__(self) -> dict[str, Any]:
        """The files' paths and the options, without the temporary copies, which another process would not own."""
        for file in self._located:
            if file.is_pipe:
                raise InputError(
                    f"A Dataset of {file.name} cannot be pickled, because a pipe can be read only once. "
                    "Save its rows as a file, and read that."
                )
            if file.server and file.server.secrets:
                raise InputError(
                    f"A Dataset of {file.name} cannot be pickled, because that would store its password. "
                    "Take the password out of the URL, and put it in the variable AUROCS_DB_PASSWORD."
                )
        kept = ("files", "_located", "_joined_places", "_request")
        return {**{name: getattr(self, name) for name in kept}, "_scratch": None}

    def fetch(
        self,
        fields: Sequence[Field],
        *,
        rest: Rest | None = None,
        with_provenance: bool = False,
        beside: Source | None = None,
    ) -> Fetched:
        if not fields:
            raise InputError(Option("data"), " is a Dataset, but no argument names a column of it. Give their names.")
        request = replace(self._request, fields=fields, rest=rest)
        if isinstance(beside, Dataset):
            request = replace(request, shared_limits=beside._detection_limits(fields))  # noqa: SLF001
        copies = _new_copies()
        with self._extract(request, copies=copies) as extract:
            # The files are closed by the time that a message needs a row's place, so that opens them again.
            fetched = extract.fetch(partial(self._locate, request, copies))
            if with_provenance:
                fetched = replace(fetched, provenance=extract.provenance())
        progress.announce("Analysing the rows")
        return fetched

    def blocks(self, fields: Sequence[Field], size: int, memory_limit: int) -> Iterator[tuple[Fetched, float]]:
        with self._extract(replace(self._request, fields=fields), memory_limit) as extract:
            yield from extract.blocks(size)

    def rows_shared_with(self, other: FileSource, fields: Sequence[Field]) -> int:
        assert isinstance(other, Dataset)
        ours, theirs = self._request, other._request  # noqa: SLF001
        (own, joined), (their_own, their_joined) = self._sides(), other._sides()  # noqa: SLF001
        shared = _among(own, their_own)
        has_same_join = len(_among(joined, their_joined)) == len(joined) == len(their_joined)
        if not (shared and has_same_join) or _queries(ours) != _queries(theirs):
            return 0
        names = replace(ours, fields=fields).columns + theirs.columns
        copies = _new_copies()
        with collecting_warnings():  # they are given when the rows are read
            with self._extract(replace(theirs, further_columns=names), files=shared, copies=copies) as extract:
                their_tables = extract.table_names
            with self._extract(replace(ours, further_columns=names), files=shared, copies=copies) as extract:
                return extract.count_rows_meeting(theirs.where) if extract.table_names == their_tables else 0

    def _first_look(self, columns: int = 0) -> Request:
        return replace(self._request, id=self._request.id if self._request.join else None, first_columns=columns)

    def _detection_limits(self, fields: Sequence[Field]) -> list[DetectionLimits]:
        if not self._request.detection_limits:
            return []
        request = replace(self._request, further_columns=[field.name for field in fields])
        with collecting_warnings(), self._extract(request) as extract:
            return extract.detection_limits(fields)

    def _locate(self, request: Request, copies: "Copies", row: int) -> str:
        with collecting_warnings(), self._extract(request, copies=copies) as extract:
            return extract.locate(row)

    @contextmanager
    def _extract(
        self,
        request: Request,
        memory_limit: int | None = None,
        files: Sequence[File] = (),
        copies: "Copies | None" = None,
    ) -> Iterator["Extract"]:
        from aurocs._files.engine import open_engine
        from aurocs._files.extract import Extract

        copies = copies or _new_copies()
        with open_engine(memory_limit) as engine:
            progress.announce("Reading the rows", engine.progress)
            own, joined = self._sides()
            yield Extract(files or own, joined, request, engine, copies)

    def _sides(self) -> tuple[list[File], list[File]]:
        """Its own files, and those that are joined to them."""
        files = self._present()
        return files[: len(self.files)], [files[place] for place in self._joined_places]

    def _present(self) -> list[File]:
        for file in self._opened:
            if not (file.server or file.path.exists()):
                raise InputError(f"{file.name} has been moved or deleted since it was named. Read it where it is now.")
        return self._opened

    @lazy
    def _opened(self) -> list[File]:
        return [readable(file, partial(self._scratch_path, str(place))) for place, file in enumerate(self._located)]

    def _scratch_path(self, name: str) -> Path:
        """For the copy of a pipe, which can be read only once. It lasts as long as the data set."""
        if self._scratch is None:
            self._scratch = Path(tempfile.mkdtemp(prefix="aurocs-"))
            weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
        return self._scratch / name


def _new_copies() -> "Copies":
    from aurocs._files.databases.tables import Copies

    return Copies()


def _among(files: Sequence[File], others: Sequence[File]) -> list[File]:
    return [file for file in files if any(map(file.has_bytes_of, others))]


def _queries(request: Request) -> tuple[str | None, str | None]:
    return request.query, request.join.query if request.join else None


def read(
    source: PathLike | Iterable[PathLike],
    *,
    where: Mapping[str, Any] | Iterable[str] | None = None,
    sheet: str | None = None,
    table: str | None = None,
    query: str | None = None,
    id: str | None = None,
    join: PathLike | Iterable[PathLike] | None = None,
    join_sheet: str | None = None,
    join_table: str | None = None,
    join_query: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: DecimalMark | None = None,
    not_missing: Iterable[str] = (),
    missing_values: Labels = (),
    detection_limits: bool = False,
    assume: Iterable[str] = (),
) -> Dataset:
    """Open files or a database for any function's `data`.

    A file may be CSV or other text, Parquet, Arrow, .npz, a workbook, JSON, SPSS, Stata, SAS, SQLite or DuckDB.
    The content decides the format, not the name, and a file may be packed with gzip, bz2, xz or zip. Letter case
    and stray spaces matter neither in the names of columns nor in labels. In SPSS, Stata and SAS, a code or its
    label will do for a value.

    Parameters
    ----------
    source : path, folder, glob, list of them, "-" for standard input, or a URL
        The rows of several files are pooled. A folder such as ``term=36`` gives its files that column.
        A server's URL, such as ``postgresql://user@host/database``, needs the extra `databases`. Its password may
        be in the variable ``AUROCS_DB_PASSWORD`` or in the driver's own files. Every connection is read-only.
    where : mapping of column to a value or a list of values, or a list of texts, optional
        Keep only the rows that have one of these values in each of these columns. A name may end in a comparison
        of numbers or dates, as in ``{"term": 36, "age>=": 45}``, and all of those must hold. The same as text is
        ``["term=36", "age>=45"]``.
    sheet : str, optional
        Needed if several sheets of a workbook have the columns.
    table : str, optional
        A database's table or view, perhaps as ``schema.name``. Only the columns that are used are fetched. Needed
        unless there is just one, or a `query`.
    query : str, optional
        One SELECT, in the database's own SQL.
    id : str, optional
        The column that identifies a case. Among the rows that `where` keeps, an id that repeats or is missing is an
        error. Leading zeros and letter case tell ids apart.
    join : as `source`, optional
        Adds the columns of these rows, matched by `id`. A row of either side that has no partner has missing values,
        so it is an error unless the call has ``missing="omit"``. A used column that both sides have must agree.
    join_sheet, join_table, join_query : str, optional
        As `sheet`, `table` and `query`, for `join`. Without `join`, they join another part of `source`.
    encoding : str, optional
        Needed unless the text is UTF-8, UTF-16 or Windows-1252.
    delimiter : str, optional
        Needed unless it is a comma, a semicolon, a tab, a bar or spaces.
    decimal : {".", ","}, optional
        Needed only where a column could be read either way, as one of values such as ``1,234`` could.
    not_missing : list of str, optional
        Words such as "NA" that are real values in the file's text columns.
    missing_values : a value or a list of values, optional
        Codes such as 999 that mean missing, in every column that is used.
    detection_limits : bool, default False
        Read scores such as ``<5`` and ``>100``. All values under the highest lower limit then tie, as do all over
        the lowest upper limit.
    assume : str or list of str, optional
        Settles a file that has two readings, as "row-names" or "trailing-delimiter" does where each row has a cell
        more than the header. The refusal of such a file gives the name of each reading.

    Returns
    -------
    Dataset
        Nothing is read until a call names some of its columns. That call raises `InputError` if a file cannot be
        read, or can be read in two ways, and warns if the reading rests on a guess.

    Raises
    ------
    InputError
        If no file has that name, or an option is malformed.

    Examples
    --------
    >>> from aurocs import roc
    >>> loans = read("examples/data/lending_club.csv", where={"annual_inc>=": 50_000})
    >>> loans.distinct("status")
    ['bad', 'good']
    >>> roc("status", "int_rate", data=loans, positive="bad")
    <ROC of int_rate, higher is positive: AUC 0.7450, 384 positives, 7,041 negatives>
    """
    if decimal is not None:
        one_of("decimal", decimal, (".", ","))
    if not isinstance(detection_limits, bool):
        raise InputError(
            Option("detection_limits"), f" is {detection_limits!r}. Give True, and the limits are read from the cells."
        )
    _check_selection(table=table, query=query)
    _check_selection(join_table=join_table, join_query=join_query)
    _check_selection(id=id)
    part = JoinedPart(join_table, join_query, None if join_sheet is None else str(join_sheet))
    has_join = join is not None or part != JoinedPart()
    if has_join and id is None:
        raise InputError("A join matches rows by a column that both sides have. Name it with ", Keyword("id"), ".")
    request = Request(
        table=table,
        query=query,
        id=id,
        join=part if has_join else None,
        where=parse_where(where),
        sheet=None if sheet is None else str(sheet),
        encoding=encoding,
        delimiter=delimiter,
        decimal=decimal,
        not_missing=listed(not_missing),
        missing_values=listed(missing_values),
        detection_limits=detection_limits,
        assume=parse_assume(listed(assume)),
    )
    files = expand(source)
    if not has_join:
        return Dataset(files, request)
    return Dataset(files, request, files if join is None else expand(join))


def _check_selection(**options: str | None) -> None:
    """At most one of them is given, as text."""
    named = given(**options)
    for name, value in named.items():
        if not isinstance(value, str) or not value.strip():
            raise InputError(Option(name), f" is {value!r}. Give text that is not empty.")
    if len(named) > 1:
        first, second = map(Option, named)
        raise InputError(first, " and ", second, " both say which rows to read. Give one of them.")
