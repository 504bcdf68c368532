"""A rating system's validation and monitoring, on Lending Club's loans with made-up dates and PDs."""

from pathlib import Path

import aurocs
from aurocs import credit

development = aurocs.read(Path(__file__).parent / "data/loans_2023.csv")
current = aurocs.read(Path(__file__).parent / "data/loans_2024.csv")
scale = {"A": 0.01, "B": 0.025, "C": 0.05, "D": 0.08, "E": 0.12, "F": 0.18, "G": 0.25}
limits = {"psi": {"amber": 0.1, "red": 0.25}, "jeffreys_p_value": {"amber": 0.05, "red": 0.01}}

validation = aurocs.report(
    "status",
    ["grade", "int_rate"],
    data=current,
    positive="bad",
    order={"grade": list(scale)},
    by="term",
    baseline=development,
    pd=scale,
    limits=limits,
    max_flag_rate=0.2,
    audience="credit",
)
validation.save("validation.docx")
print(*validation.findings, sep="\n")

monitoring = credit.monitor(
    "status",
    "grade",
    data=current,
    positive="bad",
    order=list(scale),
    by="booked",
    period="quarter",
    baseline=development,
    pd=scale,
    limits=limits,
)
print(monitoring)
