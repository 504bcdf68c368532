// Keeping the result in step with the form: the job runs as soon as it has what it needs, and again at each change.

import { contents, forget, look } from "./contents.js";
import { button, byId, element, fill } from "./dom.js";
import * as fields from "./form.js";
import { drawProblem, placed } from "./problems.js";
import * as progress from "./progress.js";
import * as result from "./result.js";
import { Question, setup } from "./server.js";
import { changed, control, enter, form, given, givenEntries, isUnfinished, state, unused } from "./state.js";

const TYPING_PAUSE = 600;
const analysis = new Question();
let phase = "waiting"; // or "unfinished", "working", "refused" or "done"
let refusal = null;
let shownCommand = null; // of the result that is on the screen
let pause = null;

const wish = () => ({ task: "analyse", command: state.command, profession: state.profession, entries: givenEntries() });

const unfinished = () => Object.keys(form().controls).find(isUnfinished);

// The fields to fill in first, each with whether it has been.
function steps() {
  const names = form().first.filter((name) => control(name).is_required || ["labels", "scores", "positive"].includes(name));
  const needsNoEvent = state.command === "concordance" || ["obligors", "task", "negative"].some(given);
  const { outcome } = contents;
  const isDone = {
    labels: () => given("labels") || (!control("labels").is_required && given("scores")),
    scores: () => given("scores") || given("all_scores"),
    positive: () => given("positive") || needsNoEvent || (given("labels") ? outcome && (outcome.event !== null || !outcome.values.length) : isDone.labels()),
  };
  if (state.command === "monitor") names.push("baseline");
  if (state.command === "power") return [["auc", ["auc", "rate"].some(given)], ["power", ["power", "width", "positives", "size"].some(given)]];
  return names.map((name) => [name, Boolean(isDone[name] ? isDone[name]() : given(name) || (name === "baseline" && given("baseline_table")))]);
}

export function update({ isTyping = false } = {}) {
  if (byId("workspace").hidden) return;
  if (isTyping) {
    clearTimeout(pause);
    pause = setTimeout(() => {
      pause = null;
      update();
    }, TYPING_PAUSE);
  }
  if (!pause) look();
  if (!steps().every(([, isDone]) => isDone)) stop("waiting");
  else if (unfinished()) stop("unfinished");
  else if (!analysis.isAbout(wish()) && pause) stop("working");
  else if (!analysis.isAbout(wish())) run();
  draw(isTyping);
}

function stop(next) {
  analysis.forget();
  progress.end("analysis");
  [phase, refusal] = [next, null];
}

function run() {
  const asked = wish();
  const refuse = (problem) => {
    [phase, refusal] = ["refused", problem];
    fields.open(placed(problem).field);
    draw();
  };
  const cancel = () => {
    analysis.cancel();
    if (phase === "working") refuse({ text: "The analysis was cancelled.", can_retry: true });
  };
  [phase, refusal] = ["working", null];
  analysis.ask(asked, {
    progress: progress.begin("analysis", "Working", cancel),
    result(answer) {
      if (shownCommand === null) byId("preview").open = false;
      [phase, shownCommand] = ["done", asked.command];
      result.show(answer, asked);
      draw();
    },
    figure: result.showFigure,
    problem: refuse,
    end: () => progress.end("analysis"),
  });
}

function retry() {
  if (contents.problem || contents.outcome?.problem) forget();
  analysis.forget();
  update();
}

function draw(isTyping = false) {
  const ofFile = control("files") && (contents.problem ?? contents.outcome?.problem);
  const problem = placed(refusal ?? (phase === "waiting" ? ofFile : null));
  if (phase === "waiting") shownCommand = null;
  fields.refresh(problem, (beside) => drawProblem(problem, retry, beside), isTyping);
  fillOnChange("problem", [problem, contents.sheets, contents.outcome], () => problem && drawProblem(problem, retry));
  fillOnChange("waiting", [phase, problem, steps(), state.example, form().title, state.profession], () => phase === "waiting" && !problem && checklist());
  fillOnChange("status", [phase, unfinished()], status);
  fillOnChange("unused", unused(), () => unused().length > 0 && `This job has no use for ${unused().map((label) => `“${label}”`).join(", ")}, from another tab.`);
  result.mark({ isVisible: phase !== "refused" && shownCommand === state.command, isCurrent: phase === "done" });
  byId("preview").hidden = !control("files") || !byId("preview").querySelector("table");
  byId("output").dataset.phase = phase;
}

// A screen reader would say it again each time that it was drawn.
function fillOnChange(id, source, content) {
  const [place, key] = [byId(id), JSON.stringify(source)];
  if (place.drawnFrom !== key) fill(place, content());
  place.drawnFrom = key;
}

function status() {
  if (phase !== "unfinished") return { working: "Working…", done: "The result is up to date." }[phase];
  const name = unfinished();
  return ["Finish or remove the row under ", button(control(name).label, () => fields.goTo(name), { class: "link" }), "."];
}

function checklist() {
  const step = ([name, isDone]) =>
    element("li", { class: isDone && "done" }, button(control(name).label, () => fields.goTo(name), { class: "link" }), isDone && element("span", { class: "unseen" }, " (done)"));
  const example = setup.examples[state.example];
  const useExample = () => {
    for (const [name, value] of Object.entries(example.entries)) enter(name, value);
    changed();
  };
  return element(
    "div",
    { class: "card" },
    element("h2", {}, "The result appears here once you have chosen:"),
    element("ol", { class: "steps" }, steps().map(step)),
    example?.command === state.command ? element("div", { class: "hint" }, element("p", {}, example.hint), button("Choose these for me", useExample)) : element("p", { class: "help" }, form().purpose),
  );
}

document.addEventListener("entries", ({ detail }) => update(detail));
document.addEventListener("learned", () => update());
document.addEventListener("unsaved", ({ detail }) => {
  refusal = { ...detail, text: `The file could not be written. ${detail.text}`, can_retry: false };
  fields.open(refusal.field);
  draw();
  byId("problem").scrollIntoView({ block: "center" });
});
