// The result on the screen, and the ways to take it away.

import { suggestSections } from "./controls.js";
import { button, byId, download, downloadText, element, fill, message } from "./dom.js";
import { open } from "./form.js";
import { linksOf } from "./problems.js";
import * as progress from "./progress.js";
import { Question } from "./server.js";
import { changed, control, enter, entry } from "./state.js";

const FIGURE_FORMATS = ["png", "svg", "pdf", "tiff"];
const MARGINS = 30; // in pixels, on a narrow screen
const article = byId("document");
const fitted = new CSSStyleSheet();
document.adoptedStyleSheets = [fitted];
let shown = null; // the result, with the wish that it answers

export function show(result, wish) {
  shown = { ...result, wish };
  fitted.replaceSync(result.style);
  const chapters = element("div");
  chapters.innerHTML = result.markup; // from the report's own templates, which escape all that came from the user
  const warnings = element("ul", {}, result.warnings.map((each) => element("li", {}, each.text, " ", element("span", { class: "row" }, linksOf(each)))));
  fill(
    article,
    element("header", {}, result.title && element("h2", { class: "title" }, result.title), result.subtitle && element("p", { class: "quiet" }, result.subtitle)),
    contentsOf(chapters),
    result.failure && message(`Failed: ${result.failure}`),
    result.warnings.length > 0 && element("div", { class: "warnings", role: "note" }, element("h3", {}, "Warnings"), warnings),
    chapters,
  );
  for (const figure of article.querySelectorAll("figure")) figure.append(figureButtons(figure));
  if (result.explorer) addExplorer(result.explorer);
  suggestSections([...chapters.children].map((chapter) => chapter.id));
}

function contentsOf(chapters) {
  const headings = [...chapters.querySelectorAll("section > h2")];
  const jump = (heading) => () => {
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    heading.scrollIntoView();
  };
  const links = headings.map((heading) => button(heading.textContent, jump(heading), { class: "link" }));
  return headings.length > 3 && element("nav", { class: "contents", "aria-label": "Sections of the result" }, links);
}

// As an image, a drawing can use its own styles, and can run nothing. A second drawing is for a narrow screen.
export function showFigure({ number, drawings }) {
  const figure = article.querySelector(`figure[data-number="${number}"]`);
  if (drawings[0].is_page_wide) figure.classList.add("page-wide");
  const [usual, narrow] = drawings.map(({ svg }) => `data:image/svg+xml,${encodeURIComponent(svg)}`);
  const source = narrow && element("source", { srcset: narrow, media: `(max-width: ${drawings[0].least_width + MARGINS}px)` });
  const image = element("img", { alt: figure.querySelector("figcaption").textContent, src: usual });
  image.style.minWidth = `${drawings.at(-1).least_width}px`;
  fill(figure.firstElementChild, element("picture", {}, source, image));
}

function figureButtons(figure) {
  const number = Number(figure.dataset.number);
  const saver = (format) => {
    const label = format.toUpperCase();
    return button(label, () => save({ suffix: `.${format}`, figure: number }), { class: "link", "aria-label": `Download figure ${number + 1} as ${label}` });
  };
  return element("div", { class: "formats" }, element("span", { "aria-hidden": "true" }, "Download"), FIGURE_FORMATS.map(saver));
}

// The score of each of the explorer's curves, whose own names are for show. A score has a curve for each of its horizons.
function scoresOfCurves({ scores, horizon }) {
  const horizonsOf = (score) => (Array.isArray(horizon) ? horizon.filter(([name]) => name === score).length : 0);
  return scores.flatMap((score) => Array(horizonsOf(score) || horizonsOf("") || 1).fill(score));
}

function addExplorer(data) {
  const explorer = startExplorer(data);
  const scores = scoresOfCurves(shown.wish.entries);
  const use = () => {
    const { place, point } = explorer.chosen();
    if (point === 0) return fill(byId("explorer-problem"), "Nobody is flagged here. Move along the curve first.");
    const others = entry("threshold").filter(([name]) => name !== scores[place] && (name || entry("scores").length > 1));
    enter("threshold", [...others, [scores[place], data.models[place].thresholds[point]]]);
    open("threshold");
    changed();
  };
  if (!control("threshold") || scores.length !== data.models.length) return;
  byId("explorer-cheapest").after(element("button", { type: "button", onclick: use }, "Use this cut-off"));
}

// A result that the form no longer describes can't be taken for its answer, or downloaded.
export function mark({ isVisible, isCurrent }) {
  article.hidden = !isVisible;
  article.inert = !isCurrent;
  article.setAttribute("aria-busy", String(!isCurrent));
  for (const each of byId("downloads").querySelectorAll("button")) each.disabled = !isCurrent;
}

let saves = 0;

function save(what) {
  const [question, name] = [new Question(), `save ${++saves}`];
  question.ask(
    { ...shown.wish, task: "save", ...what },
    {
      progress: progress.begin(name, "Writing the file", () => question.cancel()),
      download: ({ address }) => download(address),
      problem: (problem) => document.dispatchEvent(new CustomEvent("unsaved", { detail: problem })),
      end: () => progress.end(name),
    },
  );
}

for (const each of document.querySelectorAll("[data-suffix]")) {
  each.addEventListener("click", () => {
    byId("code").close();
    save({ suffix: each.dataset.suffix });
  });
}
for (const each of document.querySelectorAll("[data-copies]")) {
  each.addEventListener("click", async () => {
    const code = byId(each.dataset.copies);
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent).catch(() => {}); // if it is denied, the text is still selected
  });
}
for (const each of document.querySelectorAll("[data-closes]")) each.addEventListener("click", () => each.closest("dialog").close());
byId("save-job").addEventListener("click", () => downloadText(shown.job, `${shown.wish.command}-job.toml`));
byId("more").addEventListener("click", () => {
  const word = (text) => (text.startsWith("-") ? element("span", { class: "number" }, text) : text); // no flag breaks at its hyphen
  fill(byId("code-command"), shown.command.split(/( )/).map(word));
  byId("code-python").textContent = shown.python;
  byId("code").querySelector('[data-suffix=".csv"]').hidden = !shown.has_table;
  byId("code").showModal();
});
