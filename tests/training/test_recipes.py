"""The recipes of docs/from-torchmetrics.md, with the real libraries, which `make frameworks` installs."""

import json
import math
import os
import re
import socket
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import aurocs
from manual import ROOT, run_page

pytestmark = pytest.mark.frameworks

PAGE = ROOT / "docs/from-torchmetrics.md"


@pytest.fixture(autouse=True)
def _in_a_folder_with_no_telemetry(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")


# Lightning advises on data loaders, and the libraries use what their own dependencies have deprecated.
@pytest.mark.filterwarnings("ignore", "error::aurocs.ROCWarning")
def test_the_page_gives_what_it_shows():
    import_module("torch").manual_seed(0)
    names = {}
    exec(re.search(r"^```python\n(.*?)^```", PAGE.read_text(), re.M | re.S)[1], names)
    assert run_page(PAGE, **names) > 30


def test_xgboost_minimises_the_auc_unless_it_is_told():
    X, y = import_module("sklearn.datasets").make_classification(1000, flip_y=0.1, random_state=0)
    model = import_module("xgboost").XGBClassifier(eval_metric=aurocs.roc_auc, early_stopping_rounds=5)
    model.fit(X[:700], y[:700], eval_set=[(X[700:], y[700:])], verbose=False)
    assert model.best_score == min(model.evals_result()["validation_0"]["roc_auc"])


def test_xgboost_passes_weights_to_the_drop_in():
    X, y = import_module("sklearn.datasets").make_classification(300, flip_y=0.3, random_state=0)
    model = import_module("xgboost").XGBClassifier(n_estimators=1, eval_metric=aurocs.metrics.roc_auc_score)
    weights = 1 + 5 * (X[:, 0] > 0)
    model.fit(X, y, eval_set=[(X, y)], sample_weight_eval_set=[weights], verbose=False)
    expected = aurocs.roc_auc(y, model.predict_proba(X)[:, 1], weights=weights)
    assert model.evals_result()["validation_0"]["roc_auc_score"] == [pytest.approx(expected, abs=1e-6)]


def test_lightning_logs_the_auc_of_101_rows_on_both_ranks(tmp_path):
    sklearn = import_module("sklearn.metrics")
    loopback = next(name for _, name in socket.if_nameindex() if re.fullmatch("lo0?", name))
    # Lightning wants a port named, but the ranks meet through a file and leave it unused.
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": "0", "GLOO_SOCKET_IFNAME": loopback, "OMP_NUM_THREADS": "1"}
    command = [sys.executable, Path(__file__).with_name("lightning_rank.py"), PAGE, tmp_path / "meeting"]
    ranks = [
        subprocess.Popen(command, env=os.environ | shared | {"LOCAL_RANK": str(rank)}, stdout=subprocess.PIPE)
        for rank in (0, 1)
    ]
    try:
        outputs = [rank.communicate(timeout=300)[0] for rank in ranks]
    finally:
        for rank in ranks:
            rank.kill()
    assert [rank.returncode for rank in ranks] == [0, 0]
    first, second = (json.loads(output.splitlines()[-1]) for output in outputs)
    for logged in (first, second):
        labels, scores = logged["labels"], logged["scores"]
        auc = pytest.approx(sklearn.roc_auc_score(labels, scores), abs=1e-12)
        assert len(labels) == logged["rows"] == 101
        assert logged["val_auc"] == logged["bounded"] == logged["on_one_rank"] == auc
        assert logged["val_ap"] == pytest.approx(sklearn.average_precision_score(labels, scores), abs=1e-12)
        assert logged["padded"] != pytest.approx(logged["val_auc"], abs=1e-4)  # which counts one row twice
        assert math.isnan(logged["sanity_check"])
    assert 0.5 < first["train_auc_epoch"] == second["train_auc_epoch"] < 1
