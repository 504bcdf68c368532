"""A rating system's validation and monitoring, on Lending Club's loans.

The file has no dates or PDs, so both are made up here. Its rows are spread over two years, of which the first stands
for the development sample.
"""

from pathlib import Path

import pandas as pd

import aurocs
from aurocs import credit

loans = pd.read_csv(Path(__file__).parent / "data/lending_club.csv")
loans["quarter"] = pd.date_range("2023-01-01", "2024-12-31", periods=len(loans)).to_period("Q")
development, current = loans[loans["quarter"] < "2024Q1"], loans[loans["quarter"] >= "2024Q1"]
scale = {"A": 0.01, "B": 0.025, "C": 0.05, "D": 0.08, "E": 0.12, "F": 0.18, "G": 0.25}
limits = {"psi": {"amber": 0.1, "red": 0.25}, "jeffreys_p_value": {"amber": 0.05, "red": 0.01}}
initial = aurocs.roc("status", "grade", data=development, positive="bad", order=list(scale))

validation = aurocs.report(
    "status",
    ["grade", "int_rate"],
    data=current,
    positive="bad",
    order={"grade": list(scale)},
    by="term",
    baseline=initial,
    pd=scale,
    limits=limits,
    max_flag_rate=0.2,
    audience="credit",
)
validation.save("validation.docx")
print(*validation.findings, sep="\n")

print(
    credit.monitor(
        "status", "grade", by="quarter", data=current, positive="bad", baseline=initial, pd=scale, limits=limits
    )
)
