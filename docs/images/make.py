"""Redraws the manual's pictures. Run it from the repository's root; it needs Playwright and Chromium."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

import matplotlib.pyplot as plt
from playwright.sync_api import sync_playwright

import aurocs
from aurocs._base.choices import PlotKind

HERE = Path(__file__).parent


def draw_kinds() -> None:
    curve = aurocs.roc("status", "pd_new", data=aurocs.read("examples/data/loans_2024.csv"), positive="bad")
    options = {
        "roc": {"band": curve.bootstrap().band(), "interval": True},
        "net_benefit": {"band": True},
        "scores": {"log_score": True, "points": curve.best_threshold()},
    }
    figure, axes = plt.subplots(3, 4, figsize=(17, 13), layout="constrained")
    for kind, ax in zip(get_args(PlotKind), axes.flat, strict=True):
        curve.plot(kind, ax=ax, **options.get(kind, {})).set_title(f'"{kind}"')
    aurocs.save_figure(figure, HERE / "kinds.png", dpi=80)


def draw_tutorial() -> None:
    patients = aurocs.read("examples/data/patients.csv")
    curves = aurocs.curves("status", ["crp", "wbc"], data=patients, positive="infection", missing="complete")
    aurocs.save_figure(curves.plot(), HERE / "tutorial.png", dpi=100)


def photograph_report() -> None:
    loans = aurocs.read("examples/data/lending_club.csv")
    report = aurocs.report(
        "status",
        ["int_rate", "grade"],
        data=loans,
        positive="bad",
        order={"grade": list("ABCDEFG")},
        by="term",
        cost_fn=8,
        cost_fp=1,
    )
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.set_viewport_size({"width": 1000, "height": 1400})
        tab.set_content(report.to_html())
        tab.screenshot(path=HERE / "report.png")


def photograph_app() -> None:
    command = [sys.executable, "-m", "aurocs", "app", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            tab.set_viewport_size({"width": 1280, "height": 830})
            tab.goto(server.stdout.readline().strip())
            for button in ("Credit risk", "Choose these for me"):
                tab.get_by_role("button", name=button).click()
            tab.wait_for_selector("#findings img")
            tab.wait_for_selector("figure > div:empty", state="detached", strict=False)
            tab.wait_for_selector("#progress", state="hidden")
            tab.screenshot(path=HERE / "app.png")
        finally:
            server.terminate()


if __name__ == "__main__":
    draw_kinds()
    draw_tutorial()
    photograph_report()
    photograph_app()
