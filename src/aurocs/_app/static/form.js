// The form of the present job: its fields and sections, kept in step with the entries and with what the file holds.

import { contents } from "./contents.js";
import { KINDS, partsFor } from "./controls.js";
import { byId, element, fill, message } from "./dom.js";
import { uploadProblems } from "./files.js";
import { setup } from "./server.js";
import { changed, control, entry, form, given, learned, remember, state } from "./state.js";

const fields = new Map(); // by name: its element, and what it was last drawn from
let drawnForm = null;

export function refresh(problem, drawProblem, isTyping = false) {
  if (drawnForm !== form()) lay();
  for (const section of byId("fields").querySelectorAll("details")) {
    const { names } = form().sections[section.dataset.place];
    const count = names.filter(given).length;
    fill(section.querySelector(".count"), count > 0 && `${count} set`);
    section.classList.toggle("at-fault", names.includes(problem?.field));
  }
  for (const [name, field] of fields) {
    const own = control(name);
    const isAtFault = problem?.field === name;
    field.element.hidden = !(isAtFault || given(name) || isRelevant(own));
    if (field.element.closest("details:not([open])")) continue; // a file may have thousands of columns to list
    redraw(own, field, isTyping && field.element.contains(document.activeElement));
    const said = uploadProblems.get(name) ?? (isAtFault ? JSON.stringify([problem, contents.outcome]) : null);
    if (field.said !== said) fill(field.problem, uploadProblems.has(name) ? message(said) : isAtFault && drawProblem(name));
    field.said = said;
    for (const input of field.body.querySelectorAll("input, select")) input.setAttribute("aria-invalid", String(isAtFault));
  }
}

// The common path shows only what this file calls for.
function isRelevant(own) {
  if (["sheet", "table"].includes(own.name)) return partsFor(own).length > 1;
  if (["pd", "obligors"].includes(own.name)) return state.profession !== "clinical";
  if (own.name === "positive") return !["task", "obligors"].some(given);
  if (own.name === "negative") return contents.outcome?.values.length > 2 && Boolean(given("positive"));
  if (own.name.startsWith("baseline_join")) return ["join", "join_sheet", "join_table", "baseline_join"].some(given);
  if (own.name === "baseline_table" && contents.tables.length) return true;
  if (own.name.startsWith("baseline_")) return ["baseline", "baseline_table"].some(given);
  return !setup.synonyms.includes(own.name);
}

// Only what has changed is drawn again, and never the box that is being typed in.
function redraw(own, field, isTypedIn) {
  const kind = KINDS[own.kind];
  const options = kind.options?.(own);
  const source = JSON.stringify([options, entry(own.name)]);
  const isStale = field.source !== source && !isTypedIn;
  field.source = source;
  if (!isStale) return;
  const focused = field.body.contains(document.activeElement) ? document.activeElement : null;
  const { id, selectionStart, selectionEnd } = focused ?? {};
  fill(field.body, kind.draw(own, options));
  byId(`field-${own.name}`)?.setAttribute("aria-describedby", `help-${own.name} problem-${own.name}`);
  if (!focused) return;
  const successor = byId(id) ?? field.body.querySelector("input, select, button");
  successor?.focus({ preventScroll: true });
  if (selectionStart != null && successor?.selectionStart != null) successor.setSelectionRange(selectionStart, selectionEnd);
}

function lay() {
  drawnForm = form();
  fields.clear();
  byId("job-title").textContent = drawnForm.title;
  byId("professions").hidden = !control("files");
  for (const radio of byId("professions").querySelectorAll("input")) radio.checked = radio.value === state.profession;
  fill(byId("fields"), drawnForm.first.map(fieldOf), element("div", { class: "sections" }, drawnForm.sections.map(sectionOf)));
}

function sectionOf({ title, names }, place) {
  const ontoggle = ({ target }) => {
    state.opened = [...state.opened.filter((each) => each !== title), ...(target.open ? [title] : [])];
    remember();
    learned();
  };
  const summary = element("summary", {}, title, element("span", { class: "count" }));
  return element("details", { "data-place": place, open: state.opened.includes(title), ontoggle }, summary, names.map(fieldOf));
}

function fieldOf(name) {
  const own = control(name);
  const body = element("div", { class: "body" });
  const problem = element("div", { id: `problem-${name}` });
  const help = element("p", { id: `help-${name}`, class: "help", hidden: !own.help }, own.help);
  const isGroup = own.repeats || own.kind === "file";
  const label = isGroup ? element("legend", {}, own.label) : element("label", { for: `field-${name}` }, own.label);
  const attributes = { class: `field is-${own.kind}`, "data-field": name, "aria-describedby": isGroup && `${help.id} ${problem.id}` };
  const made = element(isGroup ? "fieldset" : "div", attributes, label, body, problem, help);
  fields.set(name, { element: made, body, problem });
  return made;
}

export function open(name) {
  const section = fields.get(name)?.element.closest("details");
  if (section) section.open = true;
}

export function goTo(name) {
  open(name);
  learned();
  const field = fields.get(name);
  field.element.hidden = false;
  field.element.scrollIntoView({ block: "center" });
  field.body.querySelector("input, select, button")?.focus({ preventScroll: true });
}

const profession = ([value, label]) => {
  const onchange = () => {
    state.profession = value;
    changed();
  };
  return element("label", {}, element("input", { type: "radio", name: "profession", class: "unseen", value, onchange }), label);
};
fill(byId("professions").lastElementChild, Object.entries(setup.professions).map(profession));
