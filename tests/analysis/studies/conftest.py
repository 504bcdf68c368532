import json

import pandas as pd
import pytest


@pytest.fixture(scope="session")
def records(shared):
    """R's results, by their id."""
    return {record["id"]: record for record in json.loads((shared / "beyond-binary/values.json").read_text())}


@pytest.fixture(scope="session")
def data_of(shared):
    return lambda record: pd.read_csv(shared / "beyond-binary" / record["data"])


@pytest.fixture(scope="session")
def agree():
    """Holds what was found to every value of a record, but those that are named as checked elsewhere."""

    def check(record, found, but=()):
        assert set(found) == set(record["value"]) - set(but)
        for name, value in found.items():
            tolerance = record["tolerance"]
            assert value == pytest.approx(record["value"][name], rel=tolerance, abs=tolerance), name

    return check
