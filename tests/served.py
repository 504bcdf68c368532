"""The app as a process of its own on loopback, and a client that asks it what the page would."""

import http.client
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import aurocs._app

EXAMPLES = Path(aurocs._app.__file__).with_name("example_files")
LOANS = {"labels": "status", "positive": ["default"], "scores": ["pd"]}
# A comparison that would take minutes.
ENDLESS = LOANS | {
    "scores": ["pd", "pd_new", "rating"],
    "metric": "partial_auc",
    "fpr": "0,0.2",
    "method": "bootstrap",
    "replicates": "1000000",
}


class App:
    def __init__(self, folder, *arguments, **environment):
        self.temporary = folder / "temporary"
        self.temporary.mkdir()
        self.errors = folder / "errors.txt"
        with self.errors.open("w") as errors:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "aurocs", "app", *map(str, arguments)],
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                cwd=folder,
                env=os.environ | {"TMPDIR": str(self.temporary)} | environment,
            )
        self.address = self.process.stdout.readline().strip()
        self.port = urlsplit(self.address).port
        (self.token,) = parse_qs(urlsplit(self.address).query)["token"]
        self.cookie = {"Cookie": f"aurocs-{self.port}={self.token}"}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)
        self.process.stdout.close()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def ask(self, path, body=None, headers=None):
        """The response, with its whole body as `content`."""
        connection = self.connect()
        try:
            connection.request(
                "GET" if body is None else "POST", path, body, self.cookie if headers is None else headers
            )
            response = connection.getresponse()
            response.content = response.read()
            return response
        finally:
            connection.close()

    def upload(self, path):
        return json.loads(self.ask(f"/api/files?{urlencode({'name': path.name})}", path.read_bytes()).content)

    def work(self, command, entries, task="analyse", **more):
        """The last event of each kind."""
        lines = self.ask(
            "/api/work", json.dumps({"task": task, "command": command, "entries": entries, **more})
        ).content
        return {event["kind"]: event for event in map(json.loads, lines.splitlines())}

    def begin(self, command, entries):
        """The connection and its response, once the work has reported its progress."""
        connection = self.connect()
        connection.request(
            "POST", "/api/work", json.dumps({"task": "analyse", "command": command, "entries": entries}), self.cookie
        )
        response = connection.getresponse()
        while json.loads(response.readline())["share"] is None:
            pass
        return connection, response

    def workers(self):
        """Their process ids, on Linux."""
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return {int(pid) for children in tasks for pid in children.read_text().split()}


def wait_until(is_met, seconds=60):
    deadline = time.monotonic() + seconds
    while not is_met():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
