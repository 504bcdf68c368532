"""Flags that give each score a value of its own, as [COL=]VALUE."""

from collections.abc import Sequence

from aurocs._base.errors import InputError
from aurocs._cli.files import Files, pairs


def split(files: Files, flag: str, given: Sequence[str] | None, example: str) -> list[tuple[str | None, str]]:
    """Each value with the score that it names, or with None."""
    found: list[tuple[str | None, str]] = []
    for text in given or ():
        if "=" in text[1:]:
            name, value = next(pairs(flag, [text], example, files.score))
            found.append((files.named(flag, name), value))
        else:
            found.append((None, text))
    return found


def by_score(
    files: Files, flag: str, given: Sequence[str] | None, example: str, *, bare_is_for_all: bool = False
) -> dict[str, str]:
    """A value that names no score is for the first, or for all that have none of their own."""
    values: dict[str | None, str] = {}
    for score, value in split(files, flag, given, example):
        key = files.score[0] if score is None and not bare_is_for_all else score
        if key in values:
            subject = "" if key is None else f" for {key!r}"
            raise InputError(f"{flag} is given twice{subject}. Name each one's score, as in {example}.")
        values[key] = value
    shared = dict.fromkeys(files.score, values[None]) if None in values else {}
    return shared | {score: value for score, value in values.items() if score is not None}


def number_from(flag: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{flag} holds {text!r}. Give a number such as 0.75.") from None


def bins_from(flag: str, text: str) -> int | list[float]:
    """A whole number of bins, or their edges with commas between. A single edge has a comma after it."""
    if text.strip().isdecimal():
        return int(text)
    return [number_from(flag, edge) for edge in text.removesuffix(",").split(",")]
