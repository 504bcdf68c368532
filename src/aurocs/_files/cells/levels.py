"""Text cells as labels, grades and group keys, where `Bad` and ` bad` are one value."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from decimal import Decimal
from typing import Any

from aurocs._base.text import listing
from aurocs._files.assumptions import two_readings
from aurocs._inputs.sources import Field, fold

_NUMBER = re.compile(r"[+-]?\d{1,30}([.,]\d{1,30})?(e[+-]\d\d)?", re.ASCII)
_PADDED = re.compile(r"^(-?\d+)(?:\.0+|,00?)$|^(\d{4}-\d\d-\d\d)[ tT]00:00:00$")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?", re.ASCII)
# Curly apostrophes and dashes as plain ones, and characters of no width as nothing.
_LOOKALIKES = str.maketrans("\u2018\u2019\u2010\u2013\u2014\u2212", "''----", "\u00ad\u200b\u200c\u200d\u200e\u200f")


def meaning(value: object) -> Any:
    """What two spellings of one value share. TRUE, 1 and 1.0 are the same."""
    text = fold(value)
    if text in ("true", "false"):
        return int(text == "true")
    if not _NUMBER.fullmatch(text):
        return text
    number = Decimal(text.replace(",", "."))
    return int(number) if number == int(number) else float(number)


def _trimmed(text: str) -> str:
    """Without the zeros that a float adds to a whole number, or a timestamp to a date."""
    return _PADDED.sub(r"\1\2", text.strip())


def key_of(value: object) -> str:
    """As `meaning`, for names of groups, where 007 is not 7, nor the month 2024.10 the month 2024.1."""
    text = _trimmed(fold(value))
    return {"true": "1", "false": "0"}.get(text, text)


def likeness_of(value: object) -> str:
    """What is left of a group's name once the slips that are hard to see are set aside too."""
    text = unicodedata.normalize("NFKC", str(value)).translate(_LOOKALIKES)
    return key_of(text.strip().rstrip(".\u3002"))


def levels_of(field: Field, spellings: Counter[str], missing: Collection[str]) -> list[Hashable]:
    """What each spelling stands for, in order. None is a missing value."""
    if field.kind == "date":
        return [text or None for text in spellings]
    identity = key_of if field.kind == "key" else meaning
    # Where the user's values differ only in case, as the ratings AA and aa might, only an exact match counts.
    rivals = Counter(map(meaning, dict.fromkeys(field.known)))
    shown = {meaning(value): value for value in field.known if rivals[meaning(value)] == 1}
    exact = {str(value): value for value in field.known}
    for text, _ in sorted(spellings.items(), key=lambda item: (-item[1], item[0])):
        if text not in missing:
            key = identity(text)
            shown.setdefault(key, _trimmed(text) if isinstance(key, str) else key)
    if field.kind == "key" and not field.is_category and all(_PLAIN_NUMBER.fullmatch(text) for text in shown.values()):
        numbers = {key: meaning(text) for key, text in shown.items()}
        if len(set(numbers.values())) == len(numbers):
            shown = numbers
    return [exact.get(text.strip(), shown.get(identity(text))) for text in spellings]


def settle_lookalikes(name: str, levels: Sequence[Hashable], assume: Collection[str]) -> list[Hashable]:
    """Groups whose names are nearly the same are refused, unless `assume` says whether they are one."""
    alike: dict[str, list[Hashable]] = {}
    for level in dict.fromkeys(levels):
        if level is not None:
            alike.setdefault(likeness_of(level), []).append(level)
    split = [sorted(names, key=str) for names in alike.values() if len(names) > 1]
    if not split or "lookalikes-differ" in assume:
        return list(levels)
    if "lookalikes-same" not in assume:
        shown = "; ".join(listing(names) for names in sorted(split, key=str)[:3])
        fact = f"The column {name!r} has groups whose names are nearly the same: {shown}."
        raise two_readings(fact, "lookalikes-same", "lookalikes-differ")
    shortest = {level: min(names, key=lambda each: len(str(each))) for names in split for level in names}
    return [shortest.get(level, level) for level in levels]
