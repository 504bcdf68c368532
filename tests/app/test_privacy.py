"""Who can reach the app, what the browser can name, and what is left on the disk."""

import asyncio
import json
import signal
import socket
import sys
from functools import partial
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import duckdb
import pytest
from click.testing import CliRunner

from aurocs._app import files
from aurocs._cli.app import app as command_line
from served import EXAMPLES, LOANS, App, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("app")]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

ROUTES = {"/": None, "/static/main.js": None, "/api/start": None, "/downloads/a": None, "/nowhere": None}
ROUTES |= {"/api/files?name=a.csv": b"y,p\n", "/api/job": b'command = "auc"', "/api/work": b"{}"}


@on_linux
def test_it_listens_on_loopback_only(app):
    sockets = [
        line.split()
        for name in ("tcp", "tcp6")
        if (table := Path("/proc/net", name)).exists()
        for line in table.read_text().splitlines()[1:]
    ]
    listening = [row[1] for row in sockets if row[3] == "0A" and row[1].endswith(f":{app.port:04X}")]
    assert listening == [f"0100007F:{app.port:04X}"]


@pytest.mark.parametrize(("path", "body"), ROUTES.items())
def test_every_route_needs_the_token_or_its_cookie(app, path, body):
    joiner = "&" if "?" in path else "?"
    assert app.ask(path, body, {}).status == 403
    assert app.ask(f"{path}{joiner}token={app.token[:-1]}", body, {}).status == 403
    assert app.ask(f"{path}{joiner}token=%C3%A9", body, {"Cookie": f"aurocs-{app.port}="}).status == 403
    assert app.ask(f"{path}{joiner}token={app.token}", body, {}).status != 403
    assert app.ask(path, body).status != 403


def test_the_token_sets_a_cookie_that_no_script_reads_and_no_other_site_sends(app):
    cookie = app.ask(f"/?token={app.token}", headers={}).getheader("Set-Cookie").split("; ")
    assert set(cookie) == {app.cookie["Cookie"], "Path=/", "HttpOnly", "SameSite=Strict"}
    assert app.ask("/?token=wrong", headers={}).getheader("Set-Cookie") is None


@pytest.mark.parametrize(
    "header",
    [
        "Host: aurocs.test:{port}",
        "Host: 127.0.0.1.aurocs.test:{port}",
        "Host: 127.0.0.1",
        "Origin: http://aurocs.test",
        "Origin: http://127.0.0.1:{other}",
        "Origin: https://127.0.0.1:{port}",
        "Origin: null",
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_token(app, header):
    name, value = header.format(port=app.port, other=app.port + 1).split(": ")
    assert app.ask(f"/api/start?token={app.token}", headers=app.cookie | {name: value}).status == 403


def test_the_cookie_serves_only_the_apps_own_page(app):
    statuses = {
        site: app.ask("/api/start", headers=app.cookie | {"Sec-Fetch-Site": site}).status
        for site in ("same-origin", "same-site", "cross-site")
    }
    assert statuses == {"same-origin": 200, "same-site": 403, "cross-site": 403}
    own = {"Host": f"localhost:{app.port}", "Origin": f"http://localhost:{app.port}"}
    assert app.ask("/api/start", headers=app.cookie | own).status == 200


@pytest.mark.parametrize(("path", "has_cookie"), [("/", True), ("/", False), ("/nowhere", True)])
def test_every_answer_has_a_strict_policy(app, path, has_cookie):
    response = app.ask(path, headers=app.cookie if has_cookie else {})
    policy = dict(each.split(" ", 1) for each in response.getheader("Content-Security-Policy").split("; "))
    assert policy.pop("img-src") == "'self' data:"
    assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}
    assert (response.getheader("Cache-Control"), response.getheader("X-Content-Type-Options")) == (
        "no-store",
        "nosniff",
    )


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "secret.csv"
    path.write_text("hidden_name,p\n0,1\n1,2\n")
    return path


@pytest.mark.parametrize("field", ["files", "baseline", "join", "baseline_join", "limits", "notes", "template"])
def test_the_browser_can_name_no_path(app, loans_upload, secret, field):
    for entry in (str(secret), [str(secret)], [{"name": str(secret)}], [{"name": "a", "id": str(secret)}]):
        wish = {"task": "analyse", "command": "report", "entries": loans_upload | LOANS | {field: entry}}
        answer = json.loads(app.ask("/api/work", json.dumps(wish)).content)
        assert "hidden_name" not in answer["text"]
        assert answer.get("field") == field or "did not understand" in answer["text"]


@pytest.mark.parametrize(
    "field", ["query", "join_query", "baseline_query", "baseline_join_query", "output", "save_job"]
)
def test_the_browser_can_name_no_query_and_no_output(app, loans_upload, tmp_path, field):
    wish = {"task": "save", "command": "report", "entries": loans_upload | LOANS | {field: str(tmp_path / "a.html")}}
    response = app.ask("/api/work", json.dumps(wish))
    assert (response.status, json.loads(response.content)["text"]) == (
        400,
        f"The form has no field {field!r}. Reload the page.",
    )


def test_a_suffix_is_no_way_to_a_path(app, loans_upload):
    assert (
        "Use one of '.html'" in app.work("auc", loans_upload | LOANS, "save", suffix="/../../a.html")["problem"]["text"]
    )


def test_a_loaded_job_only_names_its_files(app, secret):
    database = f"postgresql://ann:pass@127.0.0.1:{app.port}/db"
    job = f"command = 'report'\nfiles = ['{secret}']\nbaseline = '{database}'\noutput = ['{secret}']"
    entries = json.loads(app.ask("/api/job", job).content)["entries"]
    assert entries == {"files": [{"name": "secret.csv"}], "baseline": [{"name": "a database"}]}
    problem = app.work("report", entries | LOANS)["problem"]
    assert (problem["field"], problem["text"][:26]) == ("files", "The job names 'secret.csv'")
    refusal = app.ask("/api/job?name=a.toml", 'command = "auc"\nquery = "SELECT 1"')
    assert (refusal.status, b"has an SQL query" in refusal.content) == (400, True)


def test_an_uploaded_database_reads_no_other_file(app, secret, tmp_path):
    with duckdb.connect(tmp_path / "a.duckdb") as database:
        database.execute(f"CREATE VIEW rows AS FROM read_csv('{secret}')")
    events = app.work("report", {"files": [app.upload(tmp_path / "a.duckdb")]}, "preview")
    assert "needs another file" in events["problem"]["text"]
    assert "rows" not in events


@pytest.mark.parametrize("name", ["../a.csv", "{folder}/a.csv", "..", "", "a\0.csv", "a\\b.csv", "a" * 300])
def test_an_uploads_name_is_no_path(app, tmp_path, name):
    before = set(app.temporary.rglob("a.csv"))
    assert app.ask(f"/api/files?{urlencode({'name': name.format(folder=tmp_path)})}", b"y,p\n").status == 400
    assert set(app.temporary.rglob("a.csv")) | set(tmp_path.iterdir()) == before


def test_only_assets_and_downloads_can_be_fetched(app, loans_upload):
    for path in ("/static/../routes.py", "/static/..%2Froutes.py", f"/downloads/{loans_upload['files'][0]['id']}"):
        assert app.ask(path).status == 404


def test_no_message_names_the_temporary_folder(app, loans_upload, tmp_path):
    (tmp_path / "limits.toml").write_text("not toml")
    problem = app.work("report", loans_upload | LOANS | {"limits": [app.upload(tmp_path / "limits.toml")]})["problem"]
    assert problem["text"].startswith("The limits in 'limits.toml' are not TOML")


def test_a_file_past_the_limit_is_refused_before_it_is_sent(app):
    assert files.MOST_UPLOAD_BYTES >= 2 * 2**30
    response = app.ask("/api/files?name=a.csv", b"", app.cookie | {"Content-Length": str(files.MOST_UPLOAD_BYTES + 1)})
    assert (response.status, b"over 4 GB" in response.content) == (413, True)
    assert app.ask("/api/work", b" " * 2_000_001).status == 413


def test_a_file_that_states_no_size_is_cut_off_at_the_limit(tmp_path, monkeypatch):
    async def endless():
        while True:
            yield b"0123456789"

    monkeypatch.setattr(files, "MOST_UPLOAD_BYTES", 1000)
    with pytest.raises(files.TooLarge):
        asyncio.run(files.Files(tmp_path, []).receive("a.csv", endless(), None))
    assert not list(tmp_path.rglob("a.csv"))


def test_an_upload_streams_to_disk_and_goes_if_it_is_cut_short(app):
    def written():
        return [path.stat().st_size for path in app.temporary.rglob("half.csv")]

    connection = app.connect()
    connection.request("POST", "/api/files?name=half.csv", b"0" * 10**6, app.cookie | {"Content-Length": str(10**7)})
    wait_until(lambda: sum(written()) > 900_000)
    connection.close()
    wait_until(lambda: not list(app.temporary.rglob("half.csv")))


@on_linux
@pytest.mark.parametrize("ending", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_uploads_are_private_and_go_however_it_ends(tmp_path, secret, ending, request):
    # Under nohup, the app would inherit that a hang-up is to be ignored.
    request.addfinalizer(partial(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL)))
    with App(tmp_path, secret, "--no-browser") as own:
        own.upload(EXAMPLES / "loans.csv")
        (folder,) = own.temporary.iterdir()
        assert folder.stat().st_mode & 0o777 == 0o700
        first = json.loads(own.ask("/api/start").content)["files"]
        assert own.work("report", {"files": first}, "preview")["columns"]["columns"] == ["hidden_name", "p"]
        own.process.send_signal(getattr(signal, ending))
        wait_until(lambda: not folder.exists())
    assert secret.exists()
    assert own.errors.read_text() == ""


@on_linux
def test_the_browser_is_opened_at_an_address_that_works_once(tmp_path):
    opener, opened = tmp_path / "browser", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$1" > {opened}.part && mv {opened}.part {opened}\n')
    opener.chmod(0o700)
    with App(tmp_path, BROWSER=str(opener)) as own:
        wait_until(opened.exists)
        address = urlsplit(opened.read_text().strip())
        assert (address.port, own.token in address.query) == (own.port, False)
        assert [own.ask(f"/?{address.query}", headers={}).status for _ in range(2)] == [200, 403]


def test_a_bad_start_says_why():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        starts = {"cannot be used": ["--port", port], "No file matches": ["none.csv"], "reads files": ["-"]}
        for says, arguments in starts.items():
            outcome = CliRunner().invoke(command_line, ["app", "--no-browser", *arguments])
            assert (outcome.exit_code, says in outcome.stderr) == (2, True)
