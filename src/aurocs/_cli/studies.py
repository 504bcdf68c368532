"""What the studies' commands share: thresholds by score, and the formats of a table."""

from collections.abc import Sequence
from typing import Any

from aurocs._cli.files import Files, pairs, threshold_from
from aurocs._files.request import Request

TABLES = (".csv", ".xlsx", ".docx")


def named_thresholds(at: Sequence[str] | None, scores: Sequence[str]) -> list[tuple[str, str]]:
    """Each --at that has the form COL=T."""
    return list(pairs("--at", [text for text in at or () if "=" in text], "marker=0.5", scores))


def thresholds_of(at: Sequence[str] | None, files: Files, request: Request) -> dict[str, list[Any]]:
    """Each score's thresholds. An --at that names no column is every score's."""
    texts: dict[str, list[str]] = {score.name: [] for score in request.scores}
    for given in at or ():
        if "=" not in given:
            for own in texts.values():
                own.append(given)
        for name, text in named_thresholds([given], files.score):
            texts[files.named("--at", name)].append(text)
    return {score.name: [threshold_from(text, score.order) for text in texts[score.name]] for score in request.scores}
