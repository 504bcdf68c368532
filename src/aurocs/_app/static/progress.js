// The bar that shows long work, with its button to cancel. Of several pieces of work, it shows the newest.

import { byId } from "./dom.js";

const QUIET_MILLISECONDS = 400;
const running = new Map();

// Gives the function that takes its reports.
export function begin(name, stage, cancel) {
  const work = { stage, share: null, cancel, began: performance.now() };
  running.delete(name);
  running.set(name, work);
  setTimeout(show, QUIET_MILLISECONDS + 10);
  return (report) => {
    Object.assign(work, { stage: report.stage ?? work.stage, share: report.share });
    show();
  };
}

export function end(name) {
  running.delete(name);
  show();
}

function show() {
  const work = [...running.values()].findLast((each) => performance.now() - each.began > QUIET_MILLISECONDS);
  byId("progress").hidden = !work;
  if (!work) return;
  if (byId("stage").textContent !== work.stage) byId("stage").textContent = work.stage;
  const bar = byId("progress").querySelector("progress");
  if (work.share == null) bar.removeAttribute("value");
  else bar.value = work.share;
}

byId("cancel").addEventListener("click", () => {
  const cancelled = [...running.values()];
  running.clear();
  show();
  for (const work of cancelled) work.cancel();
});
