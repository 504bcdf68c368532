// Taking the user's files in, and the dialog in which limits are typed and become a file.

import { byId, downloadText, element, fill, message } from "./dom.js";
import * as progress from "./progress.js";
import { Refusal, setup, upload } from "./server.js";
import { changed, control, dataFiles, remember, state } from "./state.js";

export const uploadProblems = new Map(); // by the field's name
const sendings = new Map();

// Gives nothing if it was refused or cancelled. A later choice for the same field cancels an earlier one.
export async function send(name, files) {
  sendings.get(name)?.abort();
  const sending = new AbortController();
  sendings.set(name, sending);
  uploadProblems.delete(name);
  const sent = [];
  try {
    for (const file of files) {
      const report = progress.begin(`upload ${name}`, `Copying ${file.name}`, () => sending.abort());
      sent.push(await upload(file, sent[0]?.id, sending.signal, (share) => report({ share })));
    }
    return sent;
  } catch (error) {
    if (error instanceof Refusal) uploadProblems.set(name, error.message);
    else if (!sending.signal.aborted) throw error;
  } finally {
    if (sendings.get(name) === sending) progress.end(`upload ${name}`);
  }
}

export async function choose(name, files) {
  const { slot, repeats } = control(name); // the user may turn to another job meanwhile
  if (files.length > 1 && !repeats) {
    uploadProblems.set(name, "Choose one file.");
  } else {
    const sent = await send(name, files);
    if (sent && name === "files") replaceElsewhere(sent);
    if (sent) state.entries[slot] = sent;
    if (sent && name === "files") state.example = null;
  }
  changed();
}

// A data file that is its own baseline, and is chosen again once it has been mended, is mended there too.
function replaceElsewhere(sent) {
  const successors = new Map(dataFiles().map((old) => [old.id ?? old.name, sent.find((file) => file.name === old.name)]));
  for (const [slot, items] of Object.entries(state.entries)) {
    if (Array.isArray(items)) state.entries[slot] = items.map((item) => successors.get(item?.id ?? item?.name) ?? item);
  }
}

// The input is emptied, so that the same file can be chosen again once it has been mended.
export function onPick(take) {
  return ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length) take(files);
  };
}

const LIGHTS = ["amber", "red"];

export function editLimits() {
  const box = (key, heading, light) =>
    element("input", {
      type: "text",
      inputmode: "decimal",
      "aria-label": `${heading}, ${light}`,
      value: state.limits[`${key} ${light}`],
      oninput({ target }) {
        state.limits[`${key} ${light}`] = target.value.trim();
        remember();
      },
    });
  const row = ([key, heading]) =>
    element("tr", {}, element("th", { scope: "row" }, heading), LIGHTS.map((light) => element("td", {}, box(key, heading, light))));
  fill(byId("limits").querySelector("tbody"), Object.entries(setup.measures).map(row));
  fill(byId("limits-problem"));
  byId("limits").showModal();
}

// Gives nothing, once it has said why, unless they are plain numbers.
function limitsText() {
  const typed = Object.values(state.limits).filter(Boolean);
  const odd = typed.find((text) => !/^\d*\.?\d+$/.test(text));
  const fault = odd ? `“${odd}” is not a plain number. Write it with a point, as in 0.25.` : !typed.length && "Give at least one limit.";
  fill(byId("limits-problem"), fault && message(fault));
  if (fault) return null;
  const lines = Object.keys(setup.measures).map((key) => {
    const levels = LIGHTS.filter((light) => state.limits[`${key} ${light}`]);
    const pairs = levels.map((light) => `${light} = ${Number(state.limits[`${key} ${light}`])}`);
    return levels.length ? `${key} = { ${pairs.join(", ")} }\n` : "";
  });
  return lines.join("");
}

byId("use-limits").addEventListener("click", () => {
  const text = limitsText();
  if (!text) return;
  byId("limits").close();
  choose("limits", [new File([text], "limits.toml")]);
});
byId("save-limits").addEventListener("click", () => {
  const text = limitsText();
  if (text) downloadText(text, "limits.toml");
});
