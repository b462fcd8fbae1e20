// Find and the filters: what matches, what is hidden, and the counts of both.

import { normalized, rankOf } from "./find.js";
import { all, canvas, cardOf, isShown, neighbourhood, one, state } from "./page.js";

export const form = /** @type {HTMLFormElement} */ (one("#filters"));

/** @type {(name: string) => HTMLInputElement} */
export const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @param {import("./page.js").Part} card */
function passes(card) {
  const { scope = "", state: kind = "", owner, subagent, defective } = card.dataset;
  return (
    field(scope).checked &&
    (kind === "lost" || field(kind).checked) &&
    (subagent === undefined || field("subagent").checked) &&
    (!field("defective").checked || defective !== undefined) &&
    ["", owner].includes(field("owner").value)
  );
}

/** Marks the matches, and hides all else but the pinned node and its neighbours. */
export function filter() {
  const view = canvas();
  const query = normalized(field("words").value);
  const candidates = all("[data-node]:not(.hub)", view);
  const shown = state.pinned ? neighbourhood(state.pinned).ids : new Set();
  for (const part of candidates) {
    const card = cardOf(part.dataset.node);
    const rank = card && passes(card) ? rankOf(card, query) : undefined;
    part.dataset.rank = String(rank ?? "");
    if (part.classList.toggle("match", rank !== undefined)) shown.add(part.dataset.node);
  }
  // A category stays for as long as one of its skills does.
  for (const line of all(".edge.member", view)) {
    if (shown.has(line.dataset.from)) shown.add(line.dataset.to);
  }
  for (const part of all("[data-node]", view)) part.toggleAttribute("hidden", !shown.has(part.dataset.node));
  const groups = new Set(all(".node", view).filter(isShown).map((node) => node.dataset.group));
  for (const frame of all(".frame", view)) frame.toggleAttribute("hidden", !groups.has(frame.dataset.group));
  for (const line of all(".edge", view)) {
    const isOff = line.matches(".mention:not(.broken)") && !field("mention").checked;
    line.toggleAttribute("hidden", isOff || !shown.has(line.dataset.from) || !shown.has(line.dataset.to));
  }
  const matches = all(".match", view).length;
  view.classList.toggle("narrowed", matches < candidates.length);
  view.classList.toggle("searched", query !== "");
  count(matches, candidates.length, query !== "");
}

/** @param {number} matches @param {number} total @param {boolean} hasWords */
function count(matches, total, hasWords) {
  const fields = /** @type {HTMLInputElement[]} */ (all("details :is(input:enabled, select)", form));
  const active = fields.filter((each) => (each.type === "checkbox" ? each.checked !== each.defaultChecked : each.value));
  one("#active").textContent = active.length ? String(active.length) : "";
  one("#count").textContent = active.length || hasWords ? `${matches} of ${total}` : "";
  one("#nothing").hidden = matches > 0 || total === 0;
}
