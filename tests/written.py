"""Reading back what a command or a result wrote."""

import html
import re
import shlex
import zipfile

import docx
from click.testing import CliRunner

from aurocs._cli.app import app


def run(line, *more):
    """The command's outcome. `more` are further arguments that may hold spaces, such as paths."""
    return CliRunner().invoke(app, [*shlex.split(line), *map(str, more)])


def word_tables(document):
    """Each table's rows of texts, whatever lines its cells were broken into."""
    return [[[cell.text.replace("\n", " ") for cell in row.cells] for row in table.rows] for table in document.tables]


def word_columns(path):
    """For each table, a mapping of its headings to their cells."""
    tables = word_tables(docx.Document(path))
    return [{heading: cells for heading, *cells in zip(*table, strict=True)} for table in tables]


def word_text(path):
    return "\n".join(paragraph.text for paragraph in docx.Document(path).paragraphs)


def page_text(page):
    """What a reader sees, with the text of the figures."""
    shown = re.sub(r"<(style|script).*?</\1>", "", page, flags=re.S)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", shown)).split())


def raw_text(path):
    """Everything in the file, also what no reader is shown."""
    if not zipfile.is_zipfile(path):
        return path.read_text("utf-8")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode("utf-8", "replace") for name in archive.namelist())
