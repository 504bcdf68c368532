"use strict";
function startExplorer(data) {
  const part = (name) => document.getElementById(`explorer-${name}`);
  const [plot, slider, chooser] = ["plot", "slider", "model"].map(part);
  const [prevalenceBox, costFpBox, costFnBox] = ["prevalence", "cost-fp", "cost-fn"].map(part);
  const fields = [slider, prevalenceBox, costFpBox, costFnBox];
  const STORE = `aurocs explorer ${location.pathname}`;
  const SIDE = 300;
  const DRAG_PIXELS = 12;
  let model, positives, negatives;

  const fixed = (value, digits) =>
    value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  const rate = (value) => {
    if (Number.isNaN(value)) return "undefined";
    return value !== 0 && Math.abs(value) < 0.001 ? value.toPrecision(3) : fixed(value, 4);
  };
  const count = (value) => (Number.isInteger(value) ? fixed(value, 0) : value >= 10 ? fixed(value, 1) : rate(value));
  const share = (value) => `${fixed((100 * value) / (positives + negatives), 1)}%`;
  const place = (point) => [(SIDE * model.fp[point]) / negatives, SIDE * (1 - model.tp[point] / positives)];

  // The browser's own number fields drop a comma or a percent sign unseen, so the text is read here.
  // A comma is a decimal mark, as a point is.
  const typed = (text) => (/^(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text.replace(",", ".")) : NaN);
  const hasTwoReadings = (text) => /^[1-9]\d{0,2}[.,]\d{3}$/.test(text);
  const unmistakable = (cost) => (hasTwoReadings(`${cost}`) ? `${cost}0` : `${cost}`);
  const typedShare = (text) => (text.endsWith("%") ? typed(text.slice(0, -1).trim()) / 100 : typed(text));

  // An empty prevalence box means the sample's own.
  function settings() {
    const [prevalenceText, ...costTexts] = [prevalenceBox, costFpBox, costFnBox].map((box) => box.value.trim());
    const prevalence = prevalenceText === "" ? null : typedShare(prevalenceText);
    const costs = costTexts.map(typed);
    if (prevalence !== null && !(prevalence > 0 && prevalence < 1)) {
      return { problem: "Give a share between 0 and 1, such as 0.02 or 2%, or leave it empty for the sample's." };
    }
    const doubtful = costTexts.find(hasTwoReadings);
    if (doubtful) {
      const readings = `${unmistakable(typed(doubtful))} or ${doubtful.replace(/[.,]/, "")}`;
      return { problem: `Give two costs that have one reading each. For ${doubtful}, type ${readings}.` };
    }
    if (!costs.every(Number.isFinite) || costs[0] + costs[1] === 0) {
      return { problem: "Give two costs of 0 or more, not both 0, as plain numbers such as 2.5 or 1000." };
    }
    return { prevalence, costs };
  }

  function outcome(point, { prevalence, costs }) {
    const total = positives + negatives;
    const perPositive = prevalence === null ? 1 : (prevalence * total) / positives;
    const perNegative = prevalence === null ? 1 : ((1 - prevalence) * total) / negatives;
    const tp = model.tp[point] * perPositive;
    const fn = (positives - model.tp[point]) * perPositive;
    const fp = model.fp[point] * perNegative;
    const tn = (negatives - model.fp[point]) * perNegative;
    const [tpr, fpr, ppv, npv] = [tp / (tp + fn), fp / (fp + tn), tp / (tp + fp), tn / (tn + fn)];
    const flagRate = (tp + fp) / total;
    return {
      counts: { tp, fp, fn, tn },
      rates: {
        tpr, fpr, ppv, npv,
        flag_rate: flagRate,
        lift: tpr / flagRate,
        mcc: Math.sign(tpr - fpr) * Math.sqrt(Math.abs((tpr - fpr) * (ppv + npv - 1))),
        cost: (costs[0] * fp + costs[1] * fn) / total,
      },
    };
  }

  function show() {
    const point = slider.valueAsNumber;
    const chosen = settings();
    const texts = { rule: model.rules[point], counts: chosen.prevalence ? "Expected counts" : "Counts" };
    if (data.hasShares) texts.counts = "Estimated shares";
    if (!chosen.problem) {
      const { counts, rates } = outcome(point, chosen);
      for (const name in counts) texts[name] = data.hasShares ? share(counts[name]) : count(counts[name]);
      for (const name in rates) texts[name] = rate(rates[name]);
    }
    for (const cell of document.querySelectorAll("[data-show]")) cell.textContent = texts[cell.dataset.show] ?? "–";
    part("when").hidden = point === 0; // that rule says by itself that nobody is flagged
    part("problem").textContent = chosen.problem ?? "";
    part("cheapest").disabled = Boolean(chosen.problem);
    slider.setAttribute("aria-valuetext", texts.rule);
    const [x, y] = place(point);
    part("dot").setAttribute("cx", x);
    part("dot").setAttribute("cy", y);
    remember();
  }

  // A browser may deny a page any storage. The explorer then works, but starts afresh after Back.
  function remember() {
    try {
      sessionStorage.setItem(STORE, JSON.stringify([chooser.selectedIndex, ...fields.map((field) => field.value)]));
    } catch {}
  }

  function remembered() {
    try {
      const isReturn = performance.getEntriesByType("navigation")[0].type === "back_forward";
      return isReturn && document.readyState === "loading" ? JSON.parse(sessionStorage.getItem(STORE)) : null;
    } catch {
      return null;
    }
  }

  function restore([chosen, ...values]) {
    chooser.selectedIndex = Math.min(chosen, data.models.length - 1);
    choose();
    fields.forEach((field, place) => (field.value = values[place]));
    show();
  }

  // Of equally good points the first wins, which flags fewest.
  function moveToLeast(measure) {
    const values = model.tp.map((_, point) => measure(point));
    const least = Math.min(...values);
    slider.value = values.findIndex((value) => value <= least + 1e-12 * (Math.max(...values) - least));
    show();
  }

  function follow(event) {
    const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(plot.getScreenCTM().inverse());
    moveToLeast((point) => Math.hypot(place(point)[0] - pointer.x, place(point)[1] - pointer.y));
  }

  function choose() {
    model = data.models[chooser.selectedIndex];
    [positives, negatives] = [model.tp.at(-1), model.fp.at(-1)];
    part("curve").setAttribute("d", `M${model.tp.map((_, point) => place(point).join(" ")).join("L")}`);
    part("note").textContent = model.is_complete
      ? ""
      : `It stops at ${fixed(model.tp.length, 0)} of the thresholds, each exact, and the cheapest is always among them.`;
    prevalenceBox.placeholder = rate(positives / (positives + negatives));
    slider.max = model.tp.length - 1;
    slider.value = model.start;
    show();
  }

  for (const { name } of data.models) chooser.add(new Option(name));
  prevalenceBox.value = data.prevalence ?? "";
  [costFpBox.value, costFnBox.value] = data.costs.map(unmistakable);
  for (const input of fields) input.addEventListener("input", show);
  chooser.addEventListener("change", choose);
  part("cheapest").addEventListener("click", () => {
    const chosen = settings();
    moveToLeast((point) => outcome(point, chosen).rates.cost);
  });
  // A finger may be about to scroll the page, so it moves the threshold only by a tap, or once it drags sideways.
  let press = null;
  plot.addEventListener("pointerdown", (event) => {
    plot.setPointerCapture(event.pointerId);
    press = { x: event.clientX, y: event.clientY, isDrag: event.pointerType === "mouse" };
    if (press.isDrag) follow(event);
  });
  plot.addEventListener("pointermove", (event) => {
    if (!plot.hasPointerCapture(event.pointerId)) return;
    const [across, down] = [Math.abs(event.clientX - press.x), Math.abs(event.clientY - press.y)];
    press.isDrag ||= across > Math.max(2 * down, DRAG_PIXELS);
    if (press.isDrag) follow(event);
  });
  plot.addEventListener("click", (event) => {
    if (!press?.isDrag) follow(event);
    slider.focus({ preventScroll: true });
  });
  // A browser moves the slider as soon as a finger lands on it, so that is undone if the finger then scrolls.
  let beforeTouch = null;
  slider.addEventListener("pointerdown", () => (beforeTouch = slider.value));
  slider.addEventListener("pointercancel", () => {
    slider.value = beforeTouch;
    show();
  });
  const entries = remembered();
  if (entries) restore(entries);
  else choose();
  document.getElementById("explorer").hidden = false;
  return {
    // The fields ask the browser to leave their restoring to this script. One that does it anyway fires no input event.
    refresh: () => (model === data.models[chooser.selectedIndex] ? show() : choose()),
    chosen: () => ({ place: chooser.selectedIndex, point: slider.valueAsNumber }),
  };
}
