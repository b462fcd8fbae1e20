// Takes the reader's clicks and keys to the views, the filters and the pin.

import { field, filter, form } from "./filters.js";
import { bestMatch } from "./find.js";
import { makeTabStop, moveFocus, updateTabStops } from "./focus.js";
import { all, canvas, cardOf, drawn, one, state } from "./page.js";
import { light, pin, preview, unpin } from "./pin.js";
import { fit, refresh, showMatches, zoom } from "./viewport.js";

/** @typedef {import("./page.js").Part} Part */

/** @type {(event: Event, selector: string) => Part | null} */
const hit = (event, selector) => /** @type {Element} */ (event.target).closest(selector);

const stage = one("main");
const panel = /** @type {HTMLDetailsElement} */ (one("#filters details"));
const opensOnTable = stage.dataset.opens === "table";

function applyFilters() {
  filter();
  showMatches();
  updateTabStops();
}

/** @param {string} view */
function show(view) {
  state.view = view;
  for (const tab of all("[role=tab]")) tab.setAttribute("aria-selected", String(tab.dataset.view === view));
  for (const section of all(".view")) section.toggleAttribute("hidden", section.id !== view);
  one("#structure").toggleAttribute("disabled", view !== "scope");
  one("#zoom").hidden = view === "table";
  light(state.pinned);
  applyFilters();
}

/** Goes from a list to the node in the picture. @param {Part} link */
function reveal(link) {
  const id = link.dataset.pin ?? "";
  if (opensOnTable) field("owner").value = cardOf(id)?.dataset.owner ?? "";
  if (!drawn(id)) show("scope");
  pin(id, link);
}

/** @param {Part} node */
function toggle({ dataset: { node = "" } }) {
  if (node === state.pinned) unpin();
  else pin(node);
}

function goToDefects() {
  // On a narrow screen a pinned card takes the place of the defects.
  unpin();
  one("#defects button").focus();
}

/** @param {Part} heading */
function sort(heading) {
  const column = all("th").indexOf(heading);
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of all("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const { compare } = new Intl.Collator("en", { numeric: true });
  /** @param {Part} row */
  const key = (row) => row.children[column]?.textContent ?? "";
  one("tbody").append(...all("tbody tr").toSorted((a, b) => sign * compare(key(a), key(b))));
}

/** @type {[string, (part: Part) => void][]} */
const clicks = [
  ["[role=tab]", (tab) => show(tab.dataset.view ?? "")],
  ["#zoom-out", () => zoom(0.8)],
  ["#zoom-in", () => zoom(1.25)],
  ["#fit", fit],
  ["#to-defects", goToDefects],
  ["[data-pin]", reveal],
  ["th", sort],
  [".node", toggle],
  ["#unpin, .canvas", unpin],
];

/** How far the pointer has moved since it was pressed. */
let dragged = 0;

document.addEventListener("click", (event) => {
  if (!hit(event, "#filters")) panel.open = false;
  if (hit(event, ".canvas") && dragged >= 5) return;
  for (const [selector, act] of clicks) {
    const part = hit(event, selector);
    if (part) return act(part);
  }
});

/** Undoes one thing: the open filters, else the words in Find, else the pin. @param {Event} event */
function dismiss(event) {
  if (panel.open) {
    event.preventDefault();
    if (panel.contains(document.activeElement)) one("#filters summary").focus();
    panel.open = false;
  } else if (event.target === field("words") && field("words").value) {
    field("words").value = "";
    applyFilters();
  } else {
    unpin();
  }
}

document.addEventListener("keydown", (event) => {
  const node = hit(event, ".node");
  if (event.key === "Escape") dismiss(event);
  moveFocus(event);
  if (node && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    panel.open = false;
    toggle(node);
  }
});

document.addEventListener("focusin", (event) => makeTabStop(/** @type {Part} */ (event.target)));
for (const name of ["mousemove", "focusin"]) {
  stage.addEventListener(name, (event) => preview(hit(event, "[data-node]")?.dataset.node ?? ""));
}
for (const name of ["mouseleave", "focusout"]) stage.addEventListener(name, () => preview(""));
stage.addEventListener("mousedown", () => (dragged = 0));
stage.addEventListener("mousemove", (event) => {
  if (event.buttons !== 1 || !hit(event, ".canvas")) return;
  dragged += Math.hypot(event.movementX, event.movementY);
  canvas().scrollBy(-event.movementX, -event.movementY);
});

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const best = bestMatch();
  if (!best) return;
  panel.open = false;
  if (best.dataset.pin) reveal(best);
  else pin(best.dataset.node ?? "");
});
// The fields get their defaults back only after this event.
form.addEventListener("reset", () => setTimeout(applyFilters));
new ResizeObserver(refresh).observe(stage);
show(opensOnTable ? "table" : "scope");
