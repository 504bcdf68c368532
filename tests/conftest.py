import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import aurocs._kernel

os.environ["MPLBACKEND"] = "agg"
settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

LOANS = Path(__file__).parents[1] / "examples/data/lending_club.csv"


@pytest.fixture(params=["native", "numpy"])
def kernel(request, monkeypatch):
    if request.param == "numpy":
        monkeypatch.setattr(aurocs._kernel, "compiled", None)
    elif aurocs._kernel.compiled is None:
        unavailable("the native kernel is not built")
    return request.param


def unavailable(reason):
    """CI sets AUROCS_REQUIRE_ALL, so that nothing is skipped there unseen."""
    (pytest.fail if os.environ.get("AUROCS_REQUIRE_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def require():
    return lambda found, reason: found or unavailable(reason)


@pytest.fixture(scope="session")
def loans_file():
    return LOANS


@pytest.fixture(scope="session")
def loans():
    import pandas as pd

    return pd.read_csv(LOANS)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data that may not be redistributed, which lies beside the clone."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data is not beside the clone")
    return folder


@pytest.fixture(scope="session")
def faults():
    return Path(__file__).parent / "data/faults"


@pytest.fixture(scope="module")
def browser(require):
    from playwright.sync_api import sync_playwright

    program = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
