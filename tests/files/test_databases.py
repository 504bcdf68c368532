"""SQLite and DuckDB files."""

import gzip
import pickle
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import aurocs
from aurocs._files.databases.database import BATCH_ROWS

RNG = np.random.default_rng(0)
Y = RNG.integers(0, 2, 120)
P = RNG.normal(size=120) + Y
YEAR = np.repeat([2023, 2024], 60)
COLUMNS = "--label y --score p"


def execute(path, *statements):
    with closing(
        sqlite3.connect(path, isolation_level=None) if path.suffix == ".sqlite" else duckdb.connect(path)
    ) as db:
        for statement in statements:
            db.execute(statement)


def values(rows):
    return ", ".join(str(row) for row in rows)


@pytest.fixture(params=["sqlite", "duckdb"])
def bank(request, tmp_path):
    path = tmp_path / f"bank.{request.param}"
    rows = zip((f"{n:04}" for n in range(120)), Y.tolist(), map(repr, P.tolist()), YEAR.tolist(), strict=True)
    execute(
        path,
        "CREATE TABLE scores (account TEXT, y INTEGER, p DOUBLE, year INTEGER)",
        f"INSERT INTO scores VALUES {values(rows)}",
        "CREATE VIEW earlier AS SELECT * FROM scores WHERE year = 2023",
        "CREATE VIEW later AS SELECT * FROM scores WHERE year = 2024",
    )
    return path


def auc(source, **reading):
    return aurocs.roc("y", "p", data=aurocs.read(source, **reading)).auc


@pytest.mark.parametrize(
    ("reading", "rows"),
    [
        ({"table": "scores"}, slice(None)),
        ({"table": "SCORES"}, slice(None)),
        ({"table": "later"}, slice(60, None)),
        ({"table": "scores", "where": {"year": 2023}}, slice(60)),
        ({"table": "scores", "where": {"year>": 2023}}, slice(60, None)),
        ({"query": "SELECT * FROM scores WHERE year = 2023;"}, slice(60)),
        ({"query": "-- why\nWITH s AS (SELECT * FROM later) SELECT p, y FROM s ORDER BY p -- end"}, slice(60, None)),
        ({"query": "SELECT * FROM later a JOIN scores b ON a.account = b.account; -- end"}, slice(60, None)),
    ],
)
def test_rows_match_scikit_learn(bank, reading, rows):
    assert auc(bank, **reading) == pytest.approx(roc_auc_score(Y[rows], P[rows]), abs=1e-12)


def test_a_data_set_lists_its_parts_and_pickles(bank):
    assert sorted(aurocs.read(bank).tables) == ["earlier", "later", "scores"]
    data = pickle.loads(pickle.dumps(aurocs.read(bank, table="scores")))
    assert (data.columns, data.distinct("year"), data.sheets) == (["account", "y", "p", "year"], [2023, 2024], [])


def test_each_call_reads_the_rows_as_they_are_then(bank):
    data = aurocs.read(bank, table="scores")
    assert data.distinct("year") == [2023, 2024]
    execute(bank, "DELETE FROM scores WHERE year = 2023")
    assert data.distinct("year") == [2024]


def test_a_packed_database_and_an_odd_name(bank):
    odd = bank.with_name("it's #1? [50%].db")
    odd.write_bytes(bank.read_bytes())
    packed = bank.with_name("bank.gz")
    packed.write_bytes(gzip.compress(bank.read_bytes()))
    assert auc(odd, table="later") == auc(packed, table="later") == auc(bank, table="later")


def test_several_threads_read_one_database(bank):
    path = bank.rename(bank.with_stem("memory"))  # which is also the name of DuckDB's own database
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: auc(path, table="scores"), range(8)))
    assert found == pytest.approx([roc_auc_score(Y, P)] * 8)


def test_names_stay_text(bank):
    table, column = 'x"; DROP TABLE scores; --', 'p"), (1 %s :a'
    sql_table, sql_column = (name.replace('"', '""') for name in (table, column))
    execute(bank, f'CREATE TABLE "{sql_table}" AS SELECT y, p AS "{sql_column}" FROM scores')
    assert aurocs.roc("y", column, data=aurocs.read(bank, table=table)).auc == auc(bank, table="scores")


def test_only_the_used_columns_are_fetched(bank):
    failing = "abs(-9223372036854775807 - y)"  # which overflows
    execute(bank, f"CREATE VIEW wide AS SELECT y, p, {failing} AS other FROM scores")
    assert auc(bank, table="wide") == auc(bank, table="scores")
    with pytest.raises(aurocs.InputError, match=r"(?i)overflow"):
        aurocs.read(bank, table="wide").distinct("other")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "has 3 tables: "),
        ("--table score", "has no table 'score'. Did you mean 'scores'?"),
        ("--table scores --query 'SELECT 1'", "--table and --query both"),
        ("--table scores --sheet a", "Leave out --sheet"),
        ("--table scores --weight w", "(table 'scores') has no column 'w'"),
        ("--query ''", "Give text that is not empty"),
        ("--query 'SELECT * FROM nowhere'", "nowhere"),
        ("--query 'SELECT y, p FROM scores WHERE year = 1'", "no rows"),
        ("--query 'SELECT y, p, -p AS p FROM scores'", "has 2 columns named 'p'"),
        ("--query 'SELECT y, nullif(year, 2024) AS p, account FROM scores' --id account", "account '0060'"),
    ],
)
def test_refusals(bank, refusal, flags, message):
    assert message in refusal(f"auc {bank.name} {COLUMNS} {flags}")


def test_a_table_of_a_file_that_is_no_database(refusal):
    Path("a.csv").write_text("y,p\n0,1\n1,2\n")
    assert "not a SQLite or DuckDB database. Leave out --table" in refusal(f"auc a.csv {COLUMNS} --table t")


def test_a_damaged_database(bank, refusal):
    bank.write_bytes(bank.read_bytes()[:2000])
    assert "could not be read" in refusal(f"auc {bank.name} {COLUMNS} --table scores")


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM scores",
        "DELETE FROM scores RETURNING y, p",
        "WITH a AS (SELECT 1) DELETE FROM scores RETURNING y, p",
        "SELECT y, p FROM scores; DROP TABLE scores",
        "SELECT y, p FROM scores; COPY scores TO 'leak.csv'; SELECT y, p FROM scores",
        "VACUUM INTO 'leak.db'",
        "ATTACH 'leak.db' AS leak",
        "COPY scores TO 'leak.csv'",
    ],
)
def test_a_query_cannot_write(bank, refusal, query):
    before = bank.read_bytes()
    assert "read-only" in refusal(f"auc {bank.name} {COLUMNS} --query", query)
    assert bank.read_bytes() == before


@pytest.mark.parametrize("bank", ["duckdb"], indirect=True)
def test_a_duckdb_query_reaches_nothing_else(bank, refusal):
    Path("other.csv").write_text("y,p\n0,1\n1,2\n")
    execute(bank, "CREATE SEQUENCE counter")
    line = f"auc {bank.name} {COLUMNS} --query"
    assert "only the database itself" in refusal(line, "FROM 'other.csv'")
    assert "read-only" in refusal(line, "SELECT y, nextval('counter') AS p FROM scores")
    refusal(line, "SELECT 1 AS y, 1 AS p FROM enable_logging(storage = 'file', storage_path = 'leak')")
    with socket.create_server(("127.0.0.1", 0)) as server:
        refusal(line, f"FROM read_csv('http://127.0.0.1:{server.getsockname()[1]}/a.csv')")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("bank", ["duckdb"], indirect=True)
def test_duckdbs_types_and_schemas(bank):
    execute(
        bank,
        "CREATE SCHEMA risk",
        "CREATE TABLE risk.typed AS SELECT y::BOOLEAN AS y, p::DECIMAL(30, 18) AS p, make_date(year, 3, 1) AS day, "
        "(2 ** 100)::HUGEINT + account::INTEGER AS id FROM scores",
    )
    data = aurocs.read(bank, table="risk.typed", id="id", where={"day>=": "2024-01-01"})
    assert aurocs.roc("y", "p", data=data).auc == auc(bank, table="later")


def test_sqlites_types_may_change_in_a_later_batch(tmp_path):
    path = tmp_path / "mixed.sqlite"
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE t (y, p, q, r)")
        db.executemany("INSERT INTO t VALUES (0, 1, NULL, ?)", [[2**53]] * BATCH_ROWS)
        db.executemany("INSERT INTO t VALUES (?, ?, ?, ?)", [(1, 1.25, "7.5", 2**53 + 1), (0, "n/a", 7, 0.5)])
    data = aurocs.read(path)
    assert aurocs.roc("y", "p", data=data, missing="omit").auc == 1
    assert aurocs.roc("y", "q", data=data, missing="omit").auc == 1
    with pytest.raises(aurocs.InputError, match="would be rounded"):
        aurocs.roc("y", "r", data=data)


def test_sqlites_json_tables_can_be_read(tmp_path):
    execute(tmp_path / "a.sqlite", "CREATE TABLE t (a)")
    assert auc(tmp_path / "a.sqlite", query="SELECT key AS y, value AS p FROM json_each('[3, 4]')") == 1


def test_a_memory_limit(bank, answer):
    line = f"auc {bank.name} {COLUMNS} --table scores --where year=2024 --id account --memory-limit 200MB"
    assert answer(line)["models"][0]["auc"]["value"] == pytest.approx(roc_auc_score(Y[60:], P[60:]))


def test_a_screen_reads_every_column_but_the_id(bank):
    data = aurocs.read(bank, query="SELECT y, p, year, CAST(account AS INTEGER) AS n FROM scores", id="n")
    text = str(aurocs.summary("y", [], all_scores=True, data=data).to_dict())
    assert "'year'" in text
    assert "'n'," not in text


def test_a_document_records_the_query_the_rows_and_a_hash(bank, answer):
    def recorded(*flags):
        return answer(f"report {bank.name} {COLUMNS} -o report.html --skip curves", *flags)["provenance"]

    table = recorded("--table", "later")
    name = f"{bank.name} (table 'later')"
    assert table["queries"] == [{"source": name, "sql": 'SELECT "y", "p" FROM "later"', "rows": 60}]
    assert table["inputs"][0]["name"] == name
    query = "SELECT y, p FROM later ORDER BY p DESC"
    assert recorded("--query", query)["inputs"][0]["sha256"] == table["inputs"][0]["sha256"]
    assert all(text in Path("report.html").read_text() for text in (query, table["inputs"][0]["sha256"], "60 rows of"))
    execute(bank, "UPDATE scores SET p = p + 1e-12 WHERE account = '0100'")
    assert recorded("--table", "later")["inputs"][0]["sha256"] != table["inputs"][0]["sha256"]


@pytest.mark.parametrize(
    "flags",
    [
        "--table later --baseline-table earlier",
        "--table later --baseline {bank} --baseline-table earlier",
        "--table later --baseline-query 'SELECT * FROM scores WHERE year = 2023'",
        "--query 'SELECT * FROM later' --baseline-query 'SELECT * FROM earlier'",
        "--table scores --where year=2024 --baseline {bank} --baseline-where year=2023",
    ],
)
@pytest.mark.parametrize("job", ["report --skip curves", "monitor --by year"])
def test_a_baseline_in_the_database(bank, answer, job, flags):
    found = answer(f"{job} {bank.name} {COLUMNS} --id account {flags.format(bank=bank.name)}")
    assert found["models"][0]["baseline"]["auc"] == pytest.approx(roc_auc_score(Y[:60], P[:60]))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("report --table later --baseline-table LATER", "holds 60 rows of the sample"),
        ("report --table scores --where year=2024 --baseline-table scores", "holds 60 rows of the sample"),
        ("monitor --by y --table scores --where year=2024 --baseline-table scores", "the whole of the file"),
        ("report --table later --baseline-table old", "Name one with --baseline-table"),
        ("report --table later --baseline-table a --baseline-query b", "--baseline-table and --baseline-query"),
        ("report --table later --baseline-table earlier --baseline-where 'p>x'", "--baseline-where compares"),
        ("monitor --by year --table later", "--baseline is required"),
    ],
)
def test_a_baseline_that_is_refused(bank, refusal, line, message):
    assert message in refusal(f"{line} {bank.name} {COLUMNS}")
