// The page as a whole: its two screens, the address that chooses between them, and the files that come in.

import { button, byId, element, fill, message } from "./dom.js";
import { choose, onPick, send, uploadProblems } from "./files.js";
import { Refusal, readJob, setup } from "./server.js";
import { changed, control, dataFiles, enter, form, remember, startAfresh, state } from "./state.js";
import { update } from "./workspace.js";

const JOBS = setup.forms.general;

function showScreen() {
  const command = location.hash.slice(1);
  const isJob = Object.hasOwn(JOBS, command);
  if (isJob) state.command = command;
  byId("start").hidden = isJob;
  byId("workspace").hidden = !isJob;
  document.title = isJob ? `${form().tab} · aurocs` : "aurocs";
  for (const link of byId("jobs").children) link.setAttribute("aria-current", link.hash === location.hash ? "page" : "false");
  byId("jobs").querySelector("[aria-current=page]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  byId("resume").hidden = !dataFiles().length;
  Object.assign(byId("resume").firstElementChild, { hash: state.command, textContent: `Go on with ${dataFiles()[0]?.name}` });
  remember();
  update();
}

function goToJob(command) {
  if (location.hash !== `#${command}`) history.pushState(null, "", `#${command}`);
  byId("preview").open = true;
  showScreen();
  scrollTo(0, 0);
  byId("job-title").focus({ preventScroll: true });
}

async function startWith(files) {
  const sent = await send("files", files);
  fill(byId("start-problem"), uploadProblems.has("files") && message(uploadProblems.get("files")));
  uploadProblems.delete("files");
  if (!sent) return;
  startAfresh(sent);
  goToJob("report");
}

function tryExample(example, place) {
  startAfresh([example.file]);
  Object.assign(state, { profession: example.profession, example: place });
  goToJob(example.command);
}

// The data file that is open stays, since a job is loaded to be run on it.
async function loadJob([file]) {
  const place = byId(byId("start").hidden ? "job-problem" : "start-problem");
  fill(place);
  try {
    const { command, profession, entries } = await readJob(file);
    const kept = byId("start").hidden ? dataFiles().filter((each) => each.id) : [];
    startAfresh(kept);
    Object.assign(state, { command, profession: profession ?? state.profession });
    for (const [name, value] of Object.entries(entries)) {
      if (name !== "files" || !kept.length) enter(name, value);
    }
    goToJob(command);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    fill(place, message(error.message));
    place.scrollIntoView({ block: "nearest" });
  }
}

function takeFiles(files, field) {
  if (field) return choose(field, files);
  if (files[0].name.toLowerCase().endsWith(".toml")) return loadJob(files);
  return byId("start").hidden && control("files") ? choose("files", files) : startWith(files);
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  const field = event.target.closest?.("[data-field]:has([data-takes-files])")?.dataset.field;
  takeFiles([...event.dataTransfer.files], field === "files" ? null : field);
});

byId("start-file").addEventListener("change", onPick(takeFiles));
for (const id of ["start-job", "load-job"]) byId(id).addEventListener("change", onPick(loadJob));
byId("form").addEventListener("submit", (event) => event.preventDefault());
byId("skip").addEventListener("click", () => {
  byId("output").focus({ preventScroll: true });
  byId("output").scrollIntoView();
});
byId("clear").addEventListener("click", () => {
  if (!confirm("Clear every choice but the data file?")) return;
  startAfresh(dataFiles());
  changed();
});
fill(byId("jobs"), Object.entries(JOBS).map(([command, job]) => element("a", { href: `#${command}`, title: job.purpose }, job.tab)));
const card = (example, place) =>
  button([element("strong", {}, example.title), element("span", {}, example.contents)], () => tryExample(example, place), { class: "card" });
fill(byId("examples"), setup.examples.map(card));
window.addEventListener("hashchange", showScreen);

// The cookie has taken over from the token, which is not to stay in the address bar.
const isFirstVisit = new URLSearchParams(location.search).has("token");
history.replaceState(null, "", `/${location.hash}`);
if (isFirstVisit && setup.files.length && !location.hash) {
  if (dataFiles()[0]?.id !== setup.files[0].id) startAfresh(setup.files);
  goToJob("report");
} else {
  showScreen();
}
