"""Redraws the manual's pictures. Run it from the repository's root; it needs pandas, Playwright and Chromium."""

import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

import aurocs

HERE = Path(__file__).parent
KINDS = ["roc", "pr", "cap", "det", "ks", "rates", "lift", "strategy", "calibration", "net_benefit"]

loans = pd.read_csv("examples/data/lending_club.csv")
loans["pd"] = (1 / (1 + np.exp(5 - 0.15 * loans["int_rate"]))).round(4)
curve = aurocs.roc("status", "pd", data=loans, positive="bad")
options = {"roc": {"band": curve.bootstrap().band(), "interval": True}, "net_benefit": {"band": True}}
figure, axes = plt.subplots(3, 4, figsize=(17, 13), layout="constrained")
for kind, ax in zip(KINDS, axes.flat, strict=False):
    curve.plot(kind, ax=ax, **options.get(kind, {})).set_title(f'"{kind}"')
curve.plot("scores", ax=axes[2, 2], log_score=True, points=curve.best_threshold())
axes[2, 2].set_title('"scores", log_score=True, points=...')
curve.best_threshold().plot(ax=axes[2, 3]).set_title("Confusion.plot()")
figure.savefig(HERE / "kinds.png", dpi=80)

page = aurocs.report("status", "int_rate", data=loans, positive="bad", title="Lending Club loans, 2016")
with sync_playwright() as playwright:
    tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    tab.set_viewport_size({"width": 1000, "height": 1080})
    tab.set_content(page.to_html())
    tab.screenshot(path=HERE / "report.png")
