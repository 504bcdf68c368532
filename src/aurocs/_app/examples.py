"""The files that a newcomer can try. Their rows are made up."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from aurocs._app.files import ChosenFile
from aurocs._app.labels import Profession


class Example(NamedTuple):
    file: str
    title: str
    contents: str
    command: str
    profession: Profession
    entries: Mapping[str, Any]  # which the page offers, and fills in only when it is asked to
    hint: str

    @property
    def path(self) -> Path:
        return Path(__file__).with_name("example_files") / self.file

    def described(self, file: ChosenFile) -> dict[str, Any]:
        return self._asdict() | {"file": file.model_dump()}


EXAMPLES = (
    Example(
        "loans.csv",
        "Credit risk",
        "3,000 loans with a rating and two PD models",
        "report",
        "credit",
        {"labels": "status", "positive": ["default"], "scores": ["pd", "pd_new"], "max_flag_rate": "0.2"},
        "The outcome is in “status”, where “default” is the event. “pd” and “pd_new” are two models' PDs. "
        "The lender rejects at most 20% of its applicants.",
    ),
    Example(
        "patients.csv",
        "Clinical study",
        "400 patients with tests for an infection",
        "report",
        "clinical",
        {"labels": "status", "positive": ["infection"], "scores": ["crp", "marker"]},
        "The diagnosis is in “status”, where “infection” is the condition. “crp” and “marker” are two of the tests.",
    ),
    Example(
        "churn.csv",
        "Machine learning",
        "2,000 customers scored by two classifiers",
        "report",
        "general",
        {"labels": "churned", "scores": ["boosted", "linear"]},
        "The outcome is in “churned”. “boosted” and “linear” are the two classifiers' scores.",
    ),
    Example(
        "reads.csv",
        "Reader study",
        "6 readers of 120 cases, aided and unaided",
        "readers",
        "clinical",
        {"labels": "truth", "scores": ["rating"], "readers": "reader", "cases": "case", "modalities": "modality"},
        "Each row is one “rating” by a “reader” of a “case”, in one “modality”. The diagnosis is in “truth”.",
    ),
)
