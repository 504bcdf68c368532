// What is in the chosen file: its sheets, columns and first rows, and the values of some columns.

import { byId, counted, element, fill } from "./dom.js";
import * as progress from "./progress.js";
import { Question } from "./server.js";
import { control, given, givenEntries, learned, state } from "./state.js";

const nothing = () => ({ sheets: [], tables: [], columns: null, texts: [], problem: null, outcome: null });

export const contents = nothing();

const [preview, outcome] = [new Question(), new Question()];
const valuesByColumn = new Map();
let shownFiles = null;

// Every job that reads a file reads it alike, so a change of job asks nothing anew.
const wishFor = (task, isWanted, more) => ({
  task,
  command: "report",
  entries: givenEntries((own) => own.is_reading && isWanted(own)),
  ...more,
});
const isNoFilter = (own) => own.kind !== "conditions";

export function look() {
  if (!control("files")) return;
  if (shownFiles !== JSON.stringify(given("files"))) {
    shownFiles = JSON.stringify(given("files"));
    forget();
  }
  if (!given("files")) return;
  lookAtRows();
  lookAtOutcome();
}

export function forget() {
  Object.assign(contents, nothing());
  for (const question of [preview, outcome]) question.forget();
  for (const name of ["preview", "outcome"]) progress.end(name);
  fill(byId("preview").lastElementChild);
}

function lookAtRows() {
  const wish = wishFor("preview", isNoFilter);
  if (preview.isAbout(wish)) return;
  for (const { question } of valuesByColumn.values()) question.cancel();
  valuesByColumn.clear();
  contents.problem = null;
  fill(byId("preview").lastElementChild);
  ask("preview", preview, wish, {
    parts: ({ sheets, tables }) => Object.assign(contents, { sheets, tables }),
    columns: ({ columns }) => (contents.columns = columns),
    rows: showRows,
    problem: (problem) => (contents.problem = problem),
  });
}

function lookAtOutcome() {
  const wish = wishFor("values", () => true, { column: outcomeColumns()[0] ?? null, is_outcome: true });
  if (outcome.isAbout(wish)) return;
  if (contents.outcome?.column !== wish.column || contents.outcome.problem) contents.outcome = null;
  outcome.forget();
  progress.end("outcome");
  if (!wish.column) return;
  ask("outcome", outcome, wish, {
    values: (found) => (contents.outcome = { column: wish.column, ...found }),
    problem: (problem) => (contents.outcome = { column: wish.column, values: [], problem }),
  });
}

function ask(name, question, wish, handlers) {
  const shown = progress.begin(name, "Reading the file", () => {
    question.cancel();
    handlers.problem({ text: "Reading the file was cancelled.", can_retry: true });
    learned();
  });
  const end = () => {
    progress.end(name);
    learned();
  };
  question.ask(wish, { ...handlers, progress: shown, end });
}

// None until they have come, and none of a column that has many.
export function valuesOf(column) {
  if (!contents.columns?.includes(column)) return [];
  if (!valuesByColumn.has(column)) {
    const known = { question: new Question(), values: [] };
    valuesByColumn.set(column, known);
    known.question.ask(wishFor("values", isNoFilter, { column }), { values: ({ values }) => (known.values = values), end: learned });
  }
  return valuesByColumn.get(column).values;
}

function showRows({ columns, rows, text_columns }) {
  contents.texts = text_columns;
  const align = (place) => text_columns.includes(columns[place]) && "text";
  const heading = (name, place) => element("th", { scope: "col", class: align(place) }, name);
  const cell = (text, place) => element("td", { class: align(place) }, text.length > 60 ? `${text.slice(0, 60)}…` : text);
  const body = element("tbody", {}, rows.map((row) => element("tr", {}, row.map(cell))));
  const some = columns.length < contents.columns.length ? `${columns.length} of ` : "";
  const [summary, frame] = byId("preview").children;
  fill(summary, `The first rows of ${given("files")?.[0].name ?? "the file"}`, element("span", { class: "help" }, `${some}${counted(contents.columns.length)} columns`));
  fill(frame, element("table", {}, element("thead", {}, element("tr", {}, columns.map(heading))), body));
}

// Many labels are in several columns, which a pattern names, or a list with commas. The first shows their values.
export function outcomeColumns() {
  const name = given("labels");
  if (given("task") !== "multilabel" || !name || contents.columns?.includes(name)) return name ? [name] : [];
  return name.endsWith("*") ? (contents.columns ?? []).filter((column) => column.startsWith(name.slice(0, -1))) : name.split(",");
}

// With many classes or labels, a model is all the columns that start alike.
export function patterns() {
  if (!state.entries[control("task")?.slot]) return [];
  const starts = (contents.columns ?? []).flatMap((name) => [...name.matchAll(/[_. :-]/g)].map((mark) => name.slice(0, mark.index + 1)));
  return [...Map.groupBy(starts, (start) => start)].filter(([, uses]) => uses.length > 1).map(([start]) => `${start}*`);
}
