// What the user has entered. It belongs to this tab, and outlasts a reload and Back.

import { setup } from "./server.js";

const STORE = "aurocs app";

export const state = { profession: "general", command: "report", entries: {}, setAside: [], opened: [], limits: {}, example: null };
try {
  Object.assign(state, JSON.parse(sessionStorage.getItem(STORE)));
} catch {
  // A browser may deny a page any storage. The app then works, but starts afresh after a reload.
}

export const form = () => setup.forms[state.profession][state.command];
export const control = (name) => form().controls[name];

// A list for a control that takes several values. In a row of a list, null is a cell that has not been filled in yet.
export function entry(name) {
  const own = control(name);
  return own && (state.entries[own.slot] ?? (own.repeats || own.kind === "file" ? [] : ""));
}

export function given(name) {
  const value = entry(name);
  if (!Array.isArray(value)) return value || null;
  const whole = value.filter((item) => (Array.isArray(item) ? !item.includes(null) : item !== null));
  return whole.length ? whole : null;
}

// A row that has been begun must not just be left out. Its score alone is no beginning, since that is filled in for it.
export function isUnfinished(name) {
  const isBegun = (row) => row.at(-1) !== null || (row[0] !== null && !namesScores(control(name)));
  return ["pairs", "conditions"].includes(control(name).kind) && entry(name).some((row) => row.includes(null) && isBegun(row));
}

// The labels of what has been entered for other jobs, and that this one has no field for.
export function unused() {
  const own = Object.values(form().controls);
  const isOwn = (other) => own.some((each) => each.name === other.name || each.label === other.label);
  const isSet = (value) => value === true || value?.length > 0;
  const others = everyControl((each) => each.controls.files).filter((other) => isSet(state.entries[other.slot]) && !isOwn(other));
  return control("files") ? [...new Set(others.map((other) => other.label))] : [];
}

export function givenEntries(isWanted = () => true) {
  const names = Object.keys(form().controls).filter((name) => given(name) && isWanted(control(name)));
  return Object.fromEntries(names.map((name) => [name, given(name)]));
}

export function enter(name, value) {
  const before = entry(name);
  state.entries[control(name).slot] = value;
  if (name === "horizon") shareHorizon(value);
  if (name === "labels" && before) takeOut((own) => own.kind === "label");
  if (name === "scores") followScores(before.filter((score) => !value.includes(score)), value);
}

// Some jobs take a list of horizons, and the others one. The two follow each other unless the list has several.
function shareHorizon(value) {
  const [list, one] = ["report", "threshold"].map((command) => setup.forms.general[command].controls.horizon.slot);
  const rows = state.entries[list] ?? [];
  if (rows.length > 1) return;
  if (Array.isArray(value)) state.entries[one] = rows[0]?.[1] ?? "";
  else state.entries[list] = value ? [[rows[0]?.[0] ?? "", value]] : [];
}

export const namesScores = (own) => own.kind === "pairs" && /^\[?(COL|SCORE)=/.test(own.shape);

// What was said of a score, such as its direction, goes when it is unticked and comes back with it.
function followScores(unticked, ticked) {
  const scoreOf = (item) => [item].flat()[0];
  state.setAside.push(...takeOut((own, item) => (own.kind === "score" || namesScores(own)) && unticked.includes(scoreOf(item))));
  const back = state.setAside.filter(([, item]) => ticked.includes(scoreOf(item)));
  for (const [slot, item] of back) state.entries[slot] = [...(state.entries[slot] ?? []), item];
  state.setAside = state.setAside.filter((each) => !back.includes(each));
}

const everyControl = (isWanted = () => true) => Object.values(setup.forms[state.profession]).filter(isWanted).flatMap((each) => Object.values(each.controls));

// From every form, since an entry that has lost its subject would be refused wherever it turned up. Gives each with its slot.
function takeOut(isLost) {
  return everyControl().flatMap((own) => {
    const items = state.entries[own.slot];
    if (!Array.isArray(items)) return [];
    state.entries[own.slot] = items.filter((item) => !isLost(own, item));
    return items.filter((item) => isLost(own, item)).map((item) => [own.slot, item]);
  });
}

const FILES = setup.forms.general.report.controls.files.slot;
export const dataFiles = () => state.entries[FILES] ?? [];

export function startAfresh(files) {
  Object.assign(state, { entries: { [FILES]: files }, setAside: [], opened: [], example: null });
}

export function remember() {
  try {
    sessionStorage.setItem(STORE, JSON.stringify(state));
  } catch {}
}

// Tells the page that entries have changed. While somebody is typing, the work waits for a pause.
export function changed({ isTyping = false } = {}) {
  remember();
  document.dispatchEvent(new CustomEvent("entries", { detail: { isTyping } }));
}

export const learned = () => document.dispatchEvent(new Event("learned"));
