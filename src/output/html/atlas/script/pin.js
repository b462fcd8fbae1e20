// The node that is pointed at or pinned, its card, and where the focus goes.

import { filter } from "./filters.js";
import { updateTabStops } from "./focus.js";
import { all, canvas, cardOf, drawn, isShown, neighbourhood, one, pinnedNode, state } from "./page.js";
import { refresh } from "./viewport.js";

const details = one("#details");
const invitation = [...one("#card").childNodes];

/** The defect that led to the pin, where the focus goes back to. @type {import("./page.js").Part | undefined} */
let cameFrom;
let lit = "";

/** Lights a node's neighbourhood and shows its card; with no id, neither. @param {string} id */
export function light(id) {
  lit = id;
  for (const part of all(".near")) part.classList.remove("near", "chosen");
  const { lines, ids } = neighbourhood(id);
  const nodes = all(".node", canvas()).filter((node) => ids.has(node.dataset.node));
  for (const part of [...lines, ...nodes]) part.classList.add("near");
  drawn(id)?.classList.add("chosen");
  canvas().classList.toggle("focused", nodes.length > 0);
  const card = cardOf(id);
  one("#card").replaceChildren(...(card ? [card.cloneNode(true)] : invitation));
  // A card that is not pinned goes away when the focus leaves its node, so Tab must pass it by.
  if (!state.pinned) for (const link of all("button", one("#card"))) link.tabIndex = -1;
  details.setAttribute("aria-label", card?.querySelector("h2")?.textContent ?? "Details");
  details.scrollTop = 0;
}

/** @param {string} id */
export function preview(id) {
  if (!state.pinned && id !== lit) light(id);
}

/** @param {string} id */
function hold(id) {
  state.pinned = id;
  details.classList.toggle("pinned", id !== "");
  for (const node of all(".node[aria-pressed=true]")) node.setAttribute("aria-pressed", "false");
  for (const node of all(`.node[data-node="${id}"]`)) node.setAttribute("aria-pressed", "true");
  light(id);
  filter();
  refresh();
  updateTabStops();
}

/** @param {string} id @param {import("./page.js").Part} [from] What was pressed, if not the node itself. */
export function pin(id, from) {
  cameFrom = from?.closest("#defects") ? from : undefined;
  hold(id);
  details.focus();
}

export function unpin() {
  if (!state.pinned) return;
  const [focused, places] = [document.activeElement ?? document.body, [cameFrom, pinnedNode(), canvas()]];
  const wasOnCard = details.contains(focused);
  hold("");
  if (wasOnCard || !isShown(focused)) places.find((place) => place && isShown(place))?.focus();
  light("");
}
