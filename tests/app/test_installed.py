"""The app has all its parts, however aurocs was installed. CI also runs this on a wheel and on a git URL."""

import io
import json
import re

import docx
import pytest

pytestmark = pytest.mark.xdist_group("app")


def test_the_page_and_all_that_it_loads_are_served(app):
    wanted, served = ["/"], set()
    while wanted:
        response = app.ask(path := wanted.pop())
        assert response.status == 200, path
        served.add(path)
        names = re.findall(r'"(?:static|\.)/([\w.]+)"', response.content.decode())
        wanted += {f"/static/{name}" for name in names} - served
    assert {"/static/report.css", "/static/explorer.js", "/static/workspace.js"} <= served


def test_a_bundled_example_gives_a_report(app):
    example = json.loads(app.ask("/api/start").content)["examples"][0]
    entries = {"files": [example["file"]], **example["entries"]}
    address = app.work("report", entries, "save", profession="credit")["download"]["address"]
    document = docx.Document(io.BytesIO(app.ask(f"/{address}").content))
    assert document.paragraphs[0].text == "Validation of pd and pd_new"
    assert len(document.inline_shapes) >= 2
