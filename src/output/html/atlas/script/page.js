// The parts of the page, and what the reader has chosen.

/** @typedef {HTMLElement | SVGElement} Part */

/** @type {(selector: string, within?: ParentNode) => Part[]} */
export const all = (selector, within = document) => /** @type {Part[]} */ ([...within.querySelectorAll(selector)]);
/** @type {(selector: string) => HTMLElement} */
export const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

export const state = { view: "scope", pinned: "" };
export const canvas = () => one(`#${state.view}`);

const cards = new Map(all("#cards article").map((card) => [card.dataset.about, card]));

/** @type {(id: string | undefined) => Part | undefined} */
export const cardOf = (id) => cards.get(id);
/** @type {(id: string) => Part | undefined} */
export const drawn = (id) => all(`.node[data-node="${id}"]`, canvas())[0];
/** @type {(part: Element) => boolean} */
export const isShown = (part) => part.isConnected && !part.closest("[hidden]");

/** A node and everything one edge away. @param {string} id */
export function neighbourhood(id) {
  const lines = all(`.edge[data-from="${id}"], .edge[data-to="${id}"]`, canvas());
  const card = cardOf(id);
  // A file that is folded into a count has no lines, but its card knows its skills.
  const others = card && !drawn(id)
    ? all("[data-pin]", card).map((link) => link.dataset.pin)
    : lines.flatMap((line) => [line.dataset.from, line.dataset.to]);
  return { lines, ids: new Set([id, ...others]) };
}

/** The pinned node, or the nearest thing to it that this view draws. */
export function pinnedNode() {
  if (!state.pinned) return undefined;
  return drawn(state.pinned) ?? all(".node.near", canvas())[0];
}
