"""Writes the example loans as bank.db, a SQLite file with two tables, and their rates as bank_scores.csv."""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

if Path("bank.db").exists():
    raise SystemExit("bank.db is here already, and is left as it is.")

with (Path(__file__).parent / "data/lending_club.csv").open(newline="") as file:
    loans = [{"account": f"{number:06}", **row} for number, row in enumerate(csv.DictReader(file))]

with closing(sqlite3.connect("bank.db")) as bank, bank:
    bank.execute("CREATE TABLE loans (account TEXT, status TEXT, int_rate REAL, term TEXT)")
    bank.executemany("INSERT INTO loans VALUES (:account, :status, :int_rate, :term)", loans)
    bank.execute("CREATE TABLE outcomes AS SELECT account, status FROM loans")

with open("bank_scores.csv", "x", newline="") as file:
    writer = csv.DictWriter(file, ["account", "int_rate"], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(loans[3:])  # so that three accounts have no score
