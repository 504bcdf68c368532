"""What a document records of how it was made: its job, its inputs and the libraries."""

import platform
from collections.abc import Collection, Iterable
from importlib.metadata import version

from aurocs._base.text import capital, exact, plural
from aurocs._base.version import __version__
from aurocs._documents.blocks import Fact
from aurocs._files.assumptions import MEANINGS
from aurocs._inputs.sources import Fingerprint, Provenance, Query
from aurocs._present import prose
from aurocs._present.write_up import Content

# Those that read, compute, draw or write. All are listed, so that the record does not depend on what has been loaded.
_LIBRARIES = (
    "numpy", "scipy", "duckdb", "arro3-io", "fastexcel", "pyreadstat", "charset-normalizer", "narwhals", "matplotlib",
    "pillow", "jinja2", "python-docx", "xlsxwriter",
)  # fmt: skip


def libraries() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}}


def content(inputs: Iterable[Fingerprint], command: str) -> Content:
    files = [file._asdict() for file in inputs]
    return {"inputs": files, "version": __version__, "libraries": libraries(), "command": command}


def facts(sources: Collection[Provenance | None], inputs: Iterable[Fingerprint], command: str) -> list[Fact]:
    meanings = "; ".join(MEANINGS[name] for name in assumed(sources))
    found = [Fact("Assumed in reading", capital(meanings))] if meanings else []
    for query in queries(sources):
        found.append(Fact(f"{capital(plural(query.rows, 'row'))} of {query.source}", query.sql, is_code=True))
    return [
        *found,
        *(Fact(f"SHA-256 of {file.name}", file.sha256, is_code=True) for file in dict.fromkeys(inputs)),
        Fact("Version", f"aurocs {__version__}"),
        Fact("Libraries", ", ".join(f"{name} {number}" for name, number in libraries().items()), is_code=True),
        Fact("To reproduce", command, is_code=True),
    ]


def described(source: Provenance) -> str:
    files = _names(source.files)
    if source.joined_files:
        files += f", joined with {_names(source.joined_files)} by {source.id}"
    return f"{files}, where {'; '.join(filters(source))}" if source.conditions else files


def _names(files: Iterable[Fingerprint]) -> str:
    return prose.series([file.name for file in files], "and", most=3)


def filters(source: Provenance | None) -> list[str]:
    allowed: dict[str, list[str]] = {}
    comparisons = []
    for column, operator, value in () if source is None else source.conditions:
        if operator == "=":
            allowed.setdefault(column, []).append(exact(value))
        else:
            comparisons.append(f"{column} {operator} {exact(value)}")
    equalities = [f"{column} = {prose.series(values, 'or', most=len(values))}" for column, values in allowed.items()]
    return equalities + comparisons


def assumed(sources: Iterable[Provenance | None]) -> list[str]:
    return list(dict.fromkeys(name for source in sources if source is not None for name in source.assumed))


def queries(sources: Iterable[Provenance | None]) -> list[Query]:
    return list(dict.fromkeys(query for source in sources if source is not None for query in source.queries))
