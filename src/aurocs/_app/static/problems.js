// A refusal as the page shows it: its words, and a button for each choice that would settle it.

import { contents, valuesOf } from "./contents.js";
import { asGrades, partsFor } from "./controls.js";
import { button, byId, element, message } from "./dom.js";
import { goTo } from "./form.js";
import { changed, control, enter, entry, given } from "./state.js";

const MOST_CHOICES = 12;

const mentions = (problem, name) => problem.fixes?.some((fix) => fix.field === name);
const unordered = () => entry("scores").find((score) => contents.texts.includes(score) && !entry("order").some(([name, grades]) => name === score && grades));

// The page knows two things that the message does not: which scores are text, and that the event has been chosen.
export function placed(problem) {
  if (!problem) return null;
  if (mentions(problem, "order") && unordered()) {
    const text = `“${unordered()}” holds text, so aurocs needs the order of its grades, from the lowest to the highest.`;
    return { text, field: "order", fixes: [{ field: "order", grades: valuesOf(unordered()) }] };
  }
  if (mentions(problem, "negative") && given("positive")) return { ...problem, field: "negative" };
  return control(problem.field) ? problem : { ...problem, field: null };
}

// `beside` names the field that it is drawn at, if any.
export function drawProblem(problem, retry, beside = null) {
  const fixes = (problem.fixes ?? []).filter((fix) => control(fix.field));
  const offers = fixes.flatMap((fix) => (isIdle(problem, fix) ? [clearing(control(fix.field))] : offersFor(fix, fix.field === beside)));
  const offered = offers.map(([label, name, value]) =>
    button(label, () => {
      enter(name, value);
      changed();
      if (beside) goTo(name);
      else byId("output").focus({ preventScroll: true });
    }),
  );
  const actions = [...offered, ...(problem.can_retry ? [button("Try again", retry)] : []), ...linksOf(problem, beside)];
  return message(problem.text, actions.length > 0 && element("div", { class: "row" }, actions));
}

export function linksOf({ field, fixes = [] }, beside = null) {
  const places = new Set([field, ...fixes.map((fix) => fix.field)].filter((name) => control(name) && name !== beside));
  return [...places].map((name) => button(`Go to “${control(name).label}”`, () => goTo(name), { class: "link" }));
}

const isIdle = (problem, fix) => fix.field === problem.field && given(fix.field) && problem.has_no_effect;
const clearing = (own) => [`Leave out “${own.label}”`, own.name, Array.isArray(entry(own.name)) ? [] : ""];

// Each is a label, a field and its new entry.
function offersFor({ field: name, value, grades }, isBeside) {
  const own = control(name);
  const adding = (item) => (own.repeats ? [...entry(name), item] : item);
  const labelOf = (chosen) => own.choices.find(([known]) => known === chosen)?.[1] ?? `${own.label}: ${chosen}`;
  if (grades?.length) {
    const shown = grades.length > 8 ? [...grades.slice(0, 4), "…", grades.at(-1)] : grades;
    return [[`Use the order ${shown.join(", ")}`, name, adding([unordered(), asGrades(grades)])]];
  }
  if (own.kind === "switch") return given(name) || isBeside ? [] : [[own.label, name, true]];
  if (name === "negative" && given("positive") && contents.outcome?.values.length > 2) {
    const named = [...entry("positive"), ...(entry("competing") ?? [])];
    return [["None of the other values is the event", name, contents.outcome.values.filter((each) => !named.includes(each))]];
  }
  if (value == null) {
    const choices = [...own.choices.map(([known]) => known), ...partsFor(own)];
    const isOpen = !given(name) && !isBeside && !own.repeats && choices.length <= MOST_CHOICES;
    return isOpen ? choices.map((each) => [labelOf(each), name, each]) : [];
  }
  if ([entry(name)].flat().includes(value) || own.kind === "pairs") return [];
  if (own.kind === "conditions") return [[`Keep only rows with ${value.join("")}`, name, adding(value)]];
  return [[labelOf(value), name, adding(value)]];
}
