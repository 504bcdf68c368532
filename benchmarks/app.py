"""The app, in Chromium"""

import itertools
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import AUROCS, header, race, row, sample, timing_header, timing_row

_ROWS = 10_000
_ANALYSES = 100
# Changes an option, and waits until the new findings and the first figure have been painted.
_CHANGE = """async (criterion) => {
  const [before, list] = ["#findings", "#field-criterion"].map((selector) => document.querySelector(selector));
  list.value = criterion;
  list.dispatchEvent(new Event("change"));
  while (document.querySelector("#findings") === before || !document.querySelector("#findings img")?.complete) {
    await new Promise(requestAnimationFrame);
  }
  await new Promise(requestAnimationFrame);
}"""


def open_report(page: Page, address: str) -> None:
    page.goto(address)
    page.select_option("#field-labels", "y")
    page.click("[name=scores][value=p]")
    for section in ("About the scores", "Cut-offs"):
        page.get_by_text(section, exact=True).click()
    page.click("[name=probabilities][value=p]")
    await_figures(page)


def await_figures(page: Page) -> None:
    page.wait_for_selector("#output[data-phase=done]")
    page.wait_for_selector("figure > div:empty", state="detached", strict=False)


def megabytes(pid: int) -> float:
    """Resident in the server and its workers."""
    children = [each for path in Path(f"/proc/{pid}/task").glob("*/children") for each in path.read_text().split()]
    return sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in (pid, *children)) * 4096 / 1e6


def time_a_change(page: Page, data: Path) -> None:
    criteria = itertools.cycle(["mcc", "f1"])
    flags = ["--label", "y", "--score", "p", "--probability", "p", "--criterion", "mcc"]
    command = [*AUROCS, "report", data, *flags, "-o", data.with_suffix(".html")]
    calls = {
        "aurocs": lambda: page.evaluate(_CHANGE, next(criteria)),
        "the whole `aurocs report`": lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True),
    }
    rounds = []
    for _ in range(7):  # one at a time, so that the figures of the last are not still being drawn
        for name, call in calls.items():
            rounds.append(race({name: call}, 1))
            await_figures(page)
    timing_header()
    best = {name: min(times[name] for times in rounds if name in times) for name in calls}
    timing_row(f"From a change of option to the findings and the ROC curve, {_ROWS:,} rows", best)


def follow_memory(page: Page, pid: int) -> None:
    session = page.context.new_cdp_session(page)
    header("Further analyses", "Server and workers", "The page's heap", "The page's nodes")
    for done, criterion in zip(range(_ANALYSES + 1), itertools.cycle(["youden", "corner"])):
        if done % 25 == 0:
            session.send("HeapProfiler.collectGarbage")
            heap, nodes = (
                session.send("Runtime.getHeapUsage")["usedSize"],
                session.send("Memory.getDOMCounters")["nodes"],
            )
            row(done, f"{megabytes(pid):.0f} MB", f"{heap / 1e6:.1f} MB", f"{nodes:,}")
        page.evaluate(_CHANGE, criterion)
        await_figures(page)


def main() -> None:
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        print("Chromium is not on the PATH.")
        return
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        labels, scores = sample(_ROWS)
        data = Path(folder, "scores.csv")
        np.savetxt(data, np.c_[labels, 1 / (1 + np.exp(0.5 - scores))], ["%d", "%.8f"], ",", header="y,p", comments="")
        with subprocess.Popen([*AUROCS, "app", data, "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
            try:
                page = playwright.chromium.launch(executable_path=browser).new_page()
                open_report(page, server.stdout.readline().strip())
                time_a_change(page, data)
                print()
                follow_memory(page, server.pid)
            finally:
                server.terminate()
