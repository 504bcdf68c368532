"""Text cells as labels, grades and group keys, where `Bad` and ` bad` are one value."""

import re
from collections import Counter
from collections.abc import Collection
from decimal import Decimal
from typing import Any

from aurocs._files.header import fold
from aurocs._files.request import Field

MISSING_WORDS = frozenset({"", ".", "na", "n/a", "#n/a", "#na", "<na>", "nan", "-nan", "null", "\\n"})
_NUMBER = re.compile(r"[+-]?\d{1,30}([.,]\d{1,30})?(e[+-]\d\d)?", re.ASCII)
_PADDED = re.compile(r"^(-?\d+)(?:\.0+|,00?)$|^(\d{4}-\d\d-\d\d)[ tT]00:00:00$")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?", re.ASCII)


def meaning(value: Any) -> Any:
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


def key_of(value: Any) -> str:
    """As `meaning`, for names of groups, where 007 is not 7, nor the month 2024.10 the month 2024.1."""
    text = _trimmed(fold(value))
    return {"true": "1", "false": "0"}.get(text, text)


def levels_of(field: Field, spellings: Counter[str], missing_words: Collection[str]) -> list[Any]:
    """What each spelling stands for, in order. None is a missing value."""
    identity = key_of if field.kind == "key" else meaning
    # Where the user's values differ only in case, as the ratings AA and aa might, only an exact match counts.
    rivals = Counter(map(meaning, field.known))
    shown = {meaning(value): value for value in field.known if rivals[meaning(value)] == 1}
    exact = {str(value): value for value in field.known}
    for text, _ in sorted(spellings.items(), key=lambda item: (-item[1], item[0])):
        if fold(text) not in missing_words:
            key = identity(text)
            shown.setdefault(key, _trimmed(text) if isinstance(key, str) else key)
    if field.kind == "key" and all(_PLAIN_NUMBER.fullmatch(text) for text in shown.values()):
        numbers = {key: meaning(text) for key, text in shown.items()}
        shown = numbers if len(set(numbers.values())) == len(numbers) else shown
    return [exact.get(text.strip(), shown.get(identity(text))) for text in spellings]
