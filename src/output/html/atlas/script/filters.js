// Find and the filters: what matches, what is hidden, and the counts of both.

import { all, canvas, cardOf, isShown, neighbourhood, one, state } from "./page.js";

export const form = /** @type {HTMLFormElement} */ (one("#filters"));

/** @type {(name: string) => HTMLInputElement} */
export const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @param {import("./page.js").Part} card @param {string[]} words */
function passes(card, words) {
  const { scope = "", state: kind = "", owner, subagent, defective } = card.dataset;
  const text = `${card.querySelector("h2")?.textContent} ${card.querySelector(".description")?.textContent}`.toLowerCase();
  return (
    field(scope).checked &&
    (kind === "lost" || field(kind).checked) &&
    (subagent === undefined || field("subagent").checked) &&
    (!field("defective").checked || defective !== undefined) &&
    ["", owner].includes(field("owner").value) &&
    words.every((word) => text.includes(word))
  );
}

/** Marks the matches, and hides all else but the pinned node and its neighbours. */
export function filter() {
  const view = canvas();
  const words = field("words").value.toLowerCase().match(/\S+/g) ?? [];
  const candidates = all("[data-node]:not(.hub)", view);
  const shown = state.pinned ? neighbourhood(state.pinned).ids : new Set();
  for (const part of candidates) {
    const card = cardOf(part.dataset.node);
    if (part.classList.toggle("match", card !== undefined && passes(card, words))) shown.add(part.dataset.node);
  }
  // A category stays for as long as one of its skills does.
  for (const line of all("line.member", view)) {
    if (shown.has(line.dataset.from)) shown.add(line.dataset.to);
  }
  for (const part of all("[data-node]", view)) part.toggleAttribute("hidden", !shown.has(part.dataset.node));
  const groups = new Set(all(".node", view).filter(isShown).map((node) => node.dataset.group));
  for (const frame of all(".frame", view)) frame.toggleAttribute("hidden", !groups.has(frame.dataset.group));
  for (const line of all("line", view)) {
    const isOff = line.matches(".mention:not(.broken)") && !field("mention").checked;
    line.toggleAttribute("hidden", isOff || !shown.has(line.dataset.from) || !shown.has(line.dataset.to));
  }
  const matches = all(".match", view).length;
  view.classList.toggle("narrowed", matches < candidates.length);
  view.classList.toggle("searched", words.length > 0);
  count(matches, candidates.length, words.length > 0);
}

/** @param {number} matches @param {number} total @param {boolean} hasWords */
function count(matches, total, hasWords) {
  const fields = /** @type {HTMLInputElement[]} */ (all("details :is(input:enabled, select)", form));
  const active = fields.filter((each) => (each.type === "checkbox" ? each.checked !== each.defaultChecked : each.value));
  one("#active").textContent = active.length ? String(active.length) : "";
  one("#count").textContent = active.length || hasWords ? `${matches} of ${total}` : "";
  one("#nothing").hidden = matches > 0 || total === 0;
}
