// How well a node matches the words in Find.

import { all, canvas, cardOf } from "./page.js";

/** @typedef {import("./page.js").Part} Part */

/** Best first. */
const RANK = { id: 0, name: 1, prefix: 2, inName: 3, elsewhere: 4 };

/** @type {(card: Part | undefined) => string} */
const titleOf = (card) => card?.querySelector("h2")?.textContent ?? "";
/** @type {(text: string) => string} */
export const normalized = (text) => text.normalize().toLowerCase().trim().replace(/\s+/g, " ");

/** Lower is better, and `undefined` is no match. @param {Part} card @param {string} query A normalized one. */
export function rankOf(card, query) {
  if (query === "" || query === normalized(titleOf(card))) return RANK.id;
  const names = (card.dataset.names ?? "").split("\n").map(normalized);
  if (names.includes(query)) return RANK.name;
  if (names.some((name) => name.startsWith(query))) return RANK.prefix;
  /** @param {string} text */
  const hasWords = (text) => query.split(" ").every((word) => text.includes(word));
  if (hasWords(names.join(" "))) return RANK.inName;
  const prose = all(".description, .categories", card).map((part) => normalized(part.textContent ?? ""));
  if (hasWords([...names, ...prose].join(" "))) return RANK.elsewhere;
  // A frame's title counts only whole, or "pro" would keep all that the project has.
  const frames = (card.dataset.frames ?? "").split("\n").map(normalized);
  return frames.includes(query) ? RANK.elsewhere : undefined;
}

/** Among equal matches, one that is not off comes first, and then the one with the shortest id. */
export function bestMatch() {
  const matches = all(".match", canvas()).map((part) => {
    const card = cardOf(part.dataset.node);
    return { part, rank: Number(part.dataset.rank), off: Number(card?.dataset.state === "off"), length: titleOf(card).length };
  });
  return matches.toSorted((a, b) => a.rank - b.rank || a.off - b.off || a.length - b.length)[0]?.part;
}
