"""Long work can be cancelled, and neither it nor a worker's death disturbs anything else."""

import asyncio
import json
import os
import signal
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from aurocs._app.workers import Workers
from served import ENDLESS, EXAMPLES, LOANS, wait_until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("app"),
    pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc"),
]


def gives_the_auc(app, upload):
    loans = pd.read_csv(EXAMPLES / "loans.csv")
    return (
        f"{roc_auc_score(loans.status == 'default', loans.pd):.4f}"
        in app.work("auc", upload | LOANS)["result"]["markup"]
    )


def test_long_work_holds_up_no_other_and_ends_when_it_is_cancelled(app, loans_upload):
    connection, response = app.begin("compare", loans_upload | ENDLESS)
    assert gives_the_auc(app, loans_upload)
    assert 0 <= json.loads(response.readline())["share"] < 1
    workers = app.workers()
    response.close()
    connection.close()
    wait_until(lambda: len(workers - app.workers()) == 1)


def test_a_worker_that_dies_gives_a_message_and_the_app_goes_on(app, loans_upload):
    connection, response = app.begin("compare", loans_upload | ENDLESS)
    for worker in app.workers():
        os.kill(worker, signal.SIGKILL)
    last = json.loads(response.read().splitlines()[-1])
    connection.close()
    assert (last["kind"], "lack of memory" in last["text"]) == ("problem", True)
    assert gives_the_auc(app, loans_upload)


def test_a_worker_that_runs_out_of_memory_gives_a_message_and_the_app_goes_on(app, loans_upload, tmp_path):
    import resource

    rows = 3 * 10**7
    np.savez_compressed(tmp_path / "large.npz", y=np.zeros(rows, bool), p=np.zeros(rows))
    entries = {"files": [app.upload(tmp_path / "large.npz")], "labels": "y", "scores": ["p"]}
    app.work("auc", loans_upload | LOANS)
    for worker in app.workers():
        with open(f"/proc/{worker}/statm") as sizes:
            data = int(sizes.read().split()[5]) * resource.getpagesize()
        resource.prlimit(worker, resource.RLIMIT_DATA, (data + 10**8, resource.RLIM_INFINITY))
    assert "memory" in app.work("auc", entries)["problem"]["text"]
    for worker in app.workers():
        resource.prlimit(worker, resource.RLIMIT_DATA, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    assert gives_the_auc(app, loans_upload)


def test_each_task_gets_a_message_if_no_worker_can_be_started(tmp_path):
    async def answers():
        workers, lines = Workers(tmp_path / "absent"), asyncio.Queue()
        async with workers.running(), asyncio.timeout(30):
            await asyncio.gather(*(workers.run(b"", lines.put) for _ in range(9)))
        return [json.loads(lines.get_nowait())["text"] for _ in range(9)]

    assert set(asyncio.run(answers())) == {"The work could not be started: No such file or directory."}


def test_a_download_is_of_its_own_entries_whatever_was_run_last(app, loans_upload):
    app.work("auc", loans_upload | LOANS)
    address = app.work("auc", loans_upload | LOANS | {"scores": ["pd_new"]}, "save", suffix=".json")["download"][
        "address"
    ]
    assert [model["name"] for model in json.loads(app.ask(f"/{address}").content)["models"]] == ["pd_new"]
