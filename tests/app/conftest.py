import pytest

from served import EXAMPLES, App


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("app"), "--no-browser") as running:
        yield running
    assert running.errors.read_text() == ""


@pytest.fixture(scope="session")
def loans_upload(app):
    return {"files": [app.upload(EXAMPLES / "loans.csv")]}
