// A group of like controls is one stop for Tab, and the arrow keys move within it.

import { all, isShown } from "./page.js";

/** @typedef {import("./page.js").Part} Part */

/** Each group's selector, and that of its members. @type {[string, string][]} */
const GROUPS = [
  ["[role=tablist]", "[role=tab]"],
  [".canvas", ".node"],
  ["thead", "button"],
  ["tbody", "button"],
];

/** @param {Part} part */
function middle(part) {
  const box = part.getBoundingClientRect();
  return { part, x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Frame by frame, and in each as text is read. @param {Part[]} members */
function inReadingOrder(members) {
  const places = members.filter((part) => part.checkVisibility() && isShown(part)).map(middle);
  /** @type {(place: { part: Part }) => number} */
  const frame = ({ part }) => Number(part.dataset.group ?? 0);
  return places.toSorted((a, b) => frame(a) - frame(b) || Math.round(a.y - b.y) || a.x - b.x).map(({ part }) => part);
}

/** The nearest member in a row below (1) or above (-1). @param {Part} from @param {Part[]} members @param {number} sign */
function nearestInRow(from, members, sign) {
  const start = middle(from);
  /** @type {(place: { x: number, y: number }) => number} */
  const cost = ({ x, y }) => Math.abs(x - start.x) + 4 * Math.abs(y - start.y);
  const ahead = members.map(middle).filter(({ y }) => (y - start.y) * sign > 1);
  return ahead.toSorted((a, b) => cost(a) - cost(b))[0]?.part;
}

/** @type {Record<string, (from: Part, members: Part[]) => Part | undefined>} */
const MOVES = {
  ArrowRight: (from, members) => members[members.indexOf(from) + 1],
  ArrowLeft: (from, members) => members[members.indexOf(from) - 1],
  ArrowDown: (from, members) => nearestInRow(from, members, 1),
  ArrowUp: (from, members) => nearestInRow(from, members, -1),
  Home: (_, members) => members[0],
  End: (_, members) => members.at(-1),
};

/** The members of the group that a part is in, if it is in one. @param {Part} part */
function membersWith(part) {
  for (const [group, member] of GROUPS) {
    const container = part.closest(group);
    if (container && part.matches(member)) return all(member, container);
  }
  return [];
}

/** Makes this part the one that Tab stops at in its group. @param {Part} part */
export function makeTabStop(part) {
  for (const member of membersWith(part)) member.tabIndex = member === part ? 0 : -1;
}

/** Gives each group in sight one stop that is shown: the one that it had, or else its first member. */
export function updateTabStops() {
  for (const [group, member] of GROUPS) {
    for (const container of all(group).filter(isShown)) {
      const members = inReadingOrder(all(member, container));
      const stop = members.find((part) => part.getAttribute("tabindex") === "0") ?? members[0];
      if (stop) makeTabStop(stop);
    }
  }
}

/** @param {KeyboardEvent} event */
export function moveFocus(event) {
  const [from, move] = [/** @type {Part} */ (event.target), MOVES[event.key]];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  const members = inReadingOrder(membersWith(from));
  if (members.length === 0) return;
  event.preventDefault();
  move(from, members)?.focus();
}
