// A control for each kind of field. Each gives the `options` that it shows, and how to `draw` itself from them.

import { contents, outcomeColumns, patterns, valuesOf } from "./contents.js";
import { button, counted, element } from "./dom.js";
import { choose, editLimits, onPick } from "./files.js";
import { changed, control, dataFiles, enter, entry, given, namesScores, state } from "./state.js";

const MOST_CHIPS = 60;
const OPERATORS = [["=", "="], ["!=", "≠"], [">=", "≥"], ["<=", "≤"], [">", ">"], ["<", "<"]];
const SUGGESTIONS = {
  encoding: ["utf-8", "utf-16-le", "windows-1252", "windows-1250", "windows-1251", "mac-roman", "shift-jis", "gb18030"],
  skip: [], // the sections of the last result
};
const searches = new Map();

export const suggestSections = (names) => (SUGGESTIONS.skip = [...new Set([...SUGGESTIONS.skip, ...names])]);

const idOf = (own, ...parts) => ["field", own.name, ...parts].join("-");
const plain = (values) => values.map((value) => [value, value]);
const columns = () => contents.columns ?? [];
const chosenScores = () => [...entry("scores"), given("model")].filter(Boolean);
const withChosen = (choices, chosen) => [...choices, ...plain(chosen.filter((value) => value && !choices.some(([known]) => known === value)))];
const note = (text) => element("p", { class: "help" }, text);

function set(own, value, how) {
  enter(own.name, value);
  changed(how);
}

function select(attributes, choices, chosen, take) {
  const options = withChosen(choices, [chosen]).map(([value, label]) => element("option", { value, selected: value === chosen }, label));
  return element("select", { ...attributes, onchange: ({ target }) => take(target.value) }, options);
}

function textBox(attributes, text, suggestions, take) {
  const list = suggestions.length > 0 && element("datalist", { id: `${attributes.id}-list` }, suggestions.map((value) => element("option", { value })));
  const oninput = ({ target }) => take(target.value.trim() ? target.value : null, { isTyping: true });
  return [element("input", { type: "text", spellcheck: "false", value: text, list: list && list.id, oninput, ...attributes }), list];
}

// The order of ticking counts: the first score is the one that the others are compared with.
function chips(own, choices, { ticked = entry(own.name), isSingle = false, counts = [], take = (values) => set(own, values) } = {}) {
  const all = withChosen(choices, ticked);
  const search = (searches.get(own.name) ?? "").toLowerCase();
  const found = new Set(all.filter(([, label]) => all.length <= MOST_CHIPS || label.toLowerCase().includes(search)).slice(0, MOST_CHIPS));
  const chip = (choice, place) => {
    const [value, label] = choice;
    if (!found.has(choice) && !ticked.includes(value)) return null;
    const onchange = ({ target }) => take(isSingle ? [value] : target.checked ? [...ticked, value] : ticked.filter((each) => each !== value));
    const box = element("input", { id: idOf(own, place), type: isSingle ? "radio" : "checkbox", name: own.name, value, checked: ticked.includes(value), onchange });
    const rank = own.kind === "column" && ticked.length > 1 && ticked.includes(value) && `#${ticked.indexOf(value) + 1}`;
    const aside = counts[place] == null ? rank : `${counted(counts[place])} rows`;
    return element("label", { class: "chip" }, box, element("span", {}, label), aside && element("small", {}, aside));
  };
  const oninput = ({ target }) => {
    searches.set(own.name, target.value);
    changed();
  };
  const finder = { id: idOf(own, "search"), type: "search", value: searches.get(own.name), placeholder: `Search ${counted(all.length)} columns`, "aria-label": "Search", oninput };
  return [all.length > MOST_CHIPS && element("input", finder), element("div", { class: "chips" }, all.map(chip))];
}

// Of many classes, a model is several columns, which need not start alike.
function joiner(own) {
  const loose = entry(own.name).filter((name) => columns().includes(name));
  const join = () => set(own, [...entry(own.name).filter((name) => !loose.includes(name)), loose.join(",")]);
  return loose.length > 1 && button("These columns are one model", join, { class: "link" });
}

// Of many labels, the outcome is one pattern, or columns that need not start alike.
function outcomeChips(own, names) {
  const name = entry(own.name);
  const ticked = names.includes(name) ? [name] : outcomeColumns();
  const isPattern = (each) => patterns().includes(each);
  const take = (values) => set(own, isPattern(values.at(-1)) ? values.at(-1) : values.filter((each) => !isPattern(each)).join(","));
  return chips(own, plain(names), { ticked, take });
}

// A list to which rows are added. `cells` draws one row, and is given the function that replaces it.
function rows(own, blank, cells) {
  const replace = (place) => (row, how) => set(own, entry(own.name).with(place, row), how);
  const remove = (place) => () => {
    set(own, entry(own.name).toSpliced(place, 1));
    document.getElementById(idOf(own, "add")).focus();
  };
  const add = () => {
    set(own, [...entry(own.name), blank]);
    document.getElementById(idOf(own, entry(own.name).length - 1, 0)).focus();
  };
  const drawn = entry(own.name).map((row, place) => {
    const cell = (number, name) => ({ id: idOf(own, place, number), "aria-label": `${name}, row ${place + 1}` });
    const remover = button("×", remove(place), { class: "remove", "aria-label": `Remove row ${place + 1}` });
    return element("div", { class: "cells" }, cells(() => entry(own.name)[place], cell, replace(place)), remover);
  });
  return [drawn, button("Add", add, { id: idOf(own, "add"), class: "link add", "aria-label": `Add to ${own.label}` })];
}

const texts = (own, suggestions) =>
  rows(own, null, (text, cell, replace) => textBox(cell(0, "Value"), text(), suggestions, replace));

const oneOf = (own, choices, none) => select({ id: idOf(own) }, [["", none], ...choices], entry(own.name), (value) => set(own, value));

// A baseline of its own may have columns that the data file lacks.
const isOfOtherRows = (own) =>
  own.name === "baseline_where" && (["baseline_sheet", "baseline_table"].some(given) || entry("baseline")[0]?.id !== dataFiles()[0]?.id);

// The values that can be picked for a field that otherwise takes text.
export const partsFor = (own) => ({ sheet: contents.sheets, table: contents.tables })[own.name] ?? [];

export const asGrades = (values) => values.map((value) => (/[",]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value)).join(",");

export const KINDS = {
  switch: {
    draw: (own) => element("input", { id: idOf(own), type: "checkbox", checked: entry(own.name) === true, onchange: ({ target }) => set(own, target.checked) }),
  },
  choice: {
    draw(own) {
      if (own.repeats) return element("div", { class: "stack" }, chips(own, own.choices));
      const usual = own.choices.find(([value]) => value === own.default);
      return oneOf(own, own.choices.filter((choice) => choice !== usual || entry(own.name) === usual[0]), usual?.[1] ?? "Default");
    },
  },
  column: {
    options(own) {
      const all = ["labels", "scores"].includes(own.name) ? [...patterns(), ...columns()] : columns();
      const taken = own.name === "labels" ? [] : [given("labels"), ...outcomeColumns()];
      return { names: all.filter((name) => !taken.includes(name)), search: searches.get(own.name), task: given("task") };
    },
    draw(own, { names, task }) {
      if (own.name === "labels" && task === "multilabel") return outcomeChips(own, names);
      if (!own.repeats) return oneOf(own, plain(names), own.is_required ? "Choose a column" : "None");
      if (!names.length && !entry(own.name).length) return note("The file's columns will be listed here.");
      return [chips(own, plain(names)), task && own.name === "scores" && joiner(own)];
    },
  },
  score: {
    options: chosenScores,
    draw: (own, scores) => (scores.length ? chips(own, plain(scores)) : note("Choose the scores first.")),
  },
  label: {
    options: (own) => ({ outcome: contents.outcome, column: given("labels"), taken: own.name === "positive" ? given("negative") : given("positive") }),
    draw(own, { outcome, column, taken }) {
      if (!outcome) return entry(own.name).length ? chips(own, []) : note(column ? "Reading its values…" : "Its values will be listed here.");
      if (!outcome.values.length) return [outcome.distinct > 0 && note(`It has ${counted(outcome.distinct)} different values.`), texts(own, [])];
      if (!own.repeats) return oneOf(own, plain(outcome.values), "None");
      const isEvent = own.name === "positive";
      const inferred = isEvent && !taken && !given(own.name) && outcome.event !== null;
      const free = outcome.values.filter((value) => isEvent || !taken?.includes(value));
      const counts = free.map((value) => outcome.rows[outcome.values.indexOf(value)]);
      const choices = free.map((value) => [value, outcome.labels[outcome.values.indexOf(value)]]);
      const isSingle = isEvent && outcome.values.length === 2 && entry(own.name).length < 2;
      const undo = isSingle && given(own.name) && button("Undo", () => set(own, []), { class: "link undo", "aria-label": `Undo ${own.label}` });
      const mayBeClasses = isEvent && !given(own.name) && outcome.values.length > 2 && control("task");
      const everyClass = mayBeClasses && button("Or judge every class", () => set(control("task"), "multiclass"), { class: "link" });
      return [chips(own, choices, { ticked: inferred ? [outcome.event] : entry(own.name), isSingle, counts }), undo, everyClass];
    },
  },
  conditions: {
    options: (own) => ({ names: columns(), values: entry(own.name).map(([column]) => valuesOf(column)), isTyped: isOfOtherRows(own) }),
    draw: (own, { names, isTyped }) =>
      rows(own, [null, "=", null], (row, cell, replace) => [
        isTyped
          ? textBox({ ...cell(0, "Column"), placeholder: "Column" }, row()[0], names, (name, how) => replace(row().with(0, name), how))
          : select(cell(0, "Column"), [["", "Column"], ...plain(names)], row()[0] ?? "", (name) => replace(row().with(0, name || null))),
        select({ ...cell(1, "Comparison"), class: "operator" }, OPERATORS, row()[1], (operator) => replace(row().with(1, operator))),
        textBox({ ...cell(2, "Value"), placeholder: "Value" }, row()[2], valuesOf(row()[0]), (text, how) => replace(row().with(2, text), how)),
      ]),
  },
  pairs: {
    options: (own) => ({ scores: chosenScores(), names: columns(), offered: state.entries[own.offered_slot] ?? [] }),
    draw(own, { scores, names, offered }) {
      const mayNameNone = own.shape.startsWith("[");
      const first = scores.length === 1 && own.name !== "horizon" ? scores[0] : mayNameNone ? "" : null;
      const drawn = rows(own, [namesScores(own) ? first : null, null], (row, cell, replace) => {
        const [takeName, takeValue] = [0, 1].map((place) => (text, how) => replace(row().with(place, text), how));
        const name = namesScores(own)
          ? select(cell(0, "Score"), [["", mayNameNone ? "Any score" : "Score"], ...plain(scores)], row()[0] ?? "", (score) => takeName(score || (mayNameNone ? "" : null)))
          : textBox({ ...cell(0, "Name"), placeholder: "In the file" }, row()[0], names.slice(0, MOST_CHIPS), takeName);
        const value = own.shape.endsWith("]COL")
          ? select(cell(1, "Column"), [["", "Column"], ...plain(names)], row()[1] ?? "", (column) => takeValue(column || null))
          : textBox({ ...cell(1, "Value"), placeholder: own.shape.endsWith("=A,B,C") ? "A,B,C" : "Value" }, row()[1], [], takeValue);
        return [name, value];
      });
      const takeOffered = button("Use those of the other tabs", () => set(own, offered), { class: "link" });
      return [drawn, offered.length > 0 && !entry(own.name).length && element("div", {}, takeOffered)];
    },
  },
  file: {
    options: dataFiles,
    draw(own, data) {
      const files = entry(own.name);
      const listed = files.map((file, place) =>
        element(
          "div",
          { class: file.id ? "file" : "file lacking" },
          element("span", {}, file.name),
          button("×", () => set(own, files.toSpliced(place, 1)), { class: "remove", "aria-label": `Remove ${file.name}` }),
        ),
      );
      const onchange = onPick((picked) => choose(own.name, picked));
      const picker = element("input", { id: idOf(own), type: "file", class: "unseen", multiple: own.repeats, onchange });
      const isOfRows = ["baseline", "join", "baseline_join"].includes(own.name);
      const actions = [
        element("label", { class: "button" }, files.length ? "Choose another" : "Choose a file", picker),
        isOfRows && !files[0]?.id && data.length === 1 && button("Use the data file", () => set(own, data)),
        own.name === "limits" && button("Type them in", editLimits),
      ];
      return element("div", { "data-takes-files": own.name, class: "files" }, listed, element("div", { class: "row" }, actions));
    },
  },
  text: {
    options: (own) => ({ parts: partsFor(own), suggestions: SUGGESTIONS[own.name] ?? [] }),
    draw(own, { parts, suggestions }) {
      if (parts.length) return oneOf(own, plain(parts), "Choose one");
      if (own.repeats) return texts(own, suggestions);
      const isNumber = /^[A-Z]$/.test(own.shape);
      const attributes = { id: idOf(own), placeholder: Number(own.default) ? own.default : null, inputmode: isNumber && "decimal" };
      return textBox(attributes, entry(own.name), suggestions, (text, how) => set(own, text ?? "", how));
    },
  },
};
