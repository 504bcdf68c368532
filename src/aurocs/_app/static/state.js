// What the user has entered. It belongs to this tab, and outlasts a reload and Back.

import { setup } from "./server.js";

const STORE = "aurocs app";

export const state = { profession: "general", command: "report", entries: {}, opened: [], limits: {}, example: null };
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

export function givenEntries(isWanted = () => true) {
  const names = Object.keys(form().controls).filter((name) => given(name) && isWanted(control(name)));
  return Object.fromEntries(names.map((name) => [name, given(name)]));
}

export function enter(name, value) {
  state.entries[control(name).slot] = value;
  if (name === "labels") keepOnly((own) => own.kind !== "label");
  if (name === "scores") keepOnly(isAboutChosenScores);
}

export const namesScores = (own) => own.kind === "pairs" && /^\[?(COL|SCORE)=/.test(own.shape);

function isAboutChosenScores(own, item) {
  const score = own.kind === "score" ? item : namesScores(own) && item[0];
  return !score || entry("scores").includes(score);
}

// In every form, since an entry that has lost its subject would be refused wherever it turned up.
function keepOnly(isKept) {
  for (const own of Object.values(setup.forms[state.profession]).flatMap((each) => Object.values(each.controls))) {
    const items = state.entries[own.slot];
    if (Array.isArray(items)) state.entries[own.slot] = items.filter((item) => isKept(own, item));
  }
}

const FILES = setup.forms.general.report.controls.files.slot;
export const dataFiles = () => state.entries[FILES] ?? [];

export function startAfresh(files) {
  Object.assign(state, { entries: { [FILES]: files }, opened: [], example: null });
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
