// Where things stand: at home, where the page drew them, or gathered to the width of the screen.

import { all, canvas, isShown, pinnedNode } from "./page.js";

/** @typedef {import("./page.js").Part} Part */
/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {Box & { part: Part }} Placed */

const GAP = 12;
const TITLE = 26;

/** The box that the page gave to a picture, a frame or a node. @param {Part} part @returns {Placed} */
function home(part) {
  const [x = 0, y = 0, width = 0, height = 0] = (part.dataset.box ?? "").split(" ").map(Number);
  return { part, x, y, width, height };
}

/** Moves boxes into rows of at most this width, and returns the size of them all. @param {Box[]} boxes @param {number} limit */
function flow(boxes, limit) {
  let [x, y, width, height] = [0, 0, 0, 0];
  for (const box of boxes) {
    if (x > 0 && x + box.width > limit) [x, y] = [0, height + GAP];
    [box.x, box.y] = [x, y];
    [width, height] = [Math.max(width, x + box.width), Math.max(height, y + box.height)];
    x += box.width + GAP;
  }
  return { width, height };
}

/** A group with only its shown nodes, which are placed from the frame's corner. @param {Placed} frame @param {Placed[]} nodes @param {number} limit */
function shrink(frame, nodes, limit) {
  const hubs = nodes.filter((node) => node.part.matches(".hub"));
  const shown = [...hubs, ...nodes.filter((node) => !hubs.includes(node))].filter((node) => isShown(node.part));
  const isWhole = nodes.every((node) => node.part.matches(".match, .hub"));
  if (isWhole && frame.width <= limit) {
    for (const node of shown) [node.x, node.y] = [node.x - frame.x, node.y - frame.y];
    return { ...frame, nodes: shown };
  }
  const tallest = Math.max(...shown.map((node) => node.height));
  const cells = shown.map((node) => ({ ...node, height: tallest, node }));
  const rows = flow(cells, limit - 2 * GAP);
  for (const { node, x, y } of cells) [node.x, node.y] = [GAP + x, TITLE + y + (tallest - node.height) / 2];
  const width = Math.max(rows.width, Number(frame.part.dataset.title)) + 2 * GAP;
  return { ...frame, width, height: TITLE + rows.height + GAP, nodes: shown };
}

/** Closes the gaps between what is shown. @param {Placed[]} frames @param {Placed[]} nodes @param {number} limit */
function gather(frames, nodes, limit) {
  const pinned = pinnedNode();
  /** The top holds a pin that does not match, then the matches, then the pin's neighbours. @param {Placed} node */
  function rank({ part }) {
    if (part.matches(".match")) return 1;
    return part === pinned ? 0 : 2;
  }
  const skillOf = new Map(all("line.reference", canvas()).map((line) => [line.dataset.to, line.dataset.from]));
  /** A file follows its skill. @param {Placed} node */
  const place = ({ part }) => Number(skillOf.get(part.dataset.node) ?? part.dataset.node);
  /** @type {Map<string | undefined, Placed[]>} */
  const members = new Map();
  for (const node of nodes.toSorted((a, b) => rank(a) - rank(b) || place(a) - place(b))) {
    const group = members.get(node.part.dataset.group) ?? [];
    group.push(node);
    members.set(node.part.dataset.group, group);
  }
  const frameOf = new Map(frames.map((frame) => [frame.part.dataset.group, frame]));
  const groups = [...members].flatMap(([group, its]) => {
    const frame = frameOf.get(group);
    return frame && isShown(frame.part) ? [shrink(frame, its, limit - 2 * GAP)] : [];
  });
  const size = flow(groups, limit - 2 * GAP);
  for (const group of groups) {
    [group.x, group.y] = [group.x + GAP, group.y + GAP];
    for (const node of group.nodes) [node.x, node.y] = [node.x + group.x, node.y + group.y];
  }
  return { frames: groups, width: size.width + 2 * GAP, height: size.height + 2 * GAP };
}

/** Where the line between two centres leaves the first box, so that no arrowhead is covered. @param {Box} box @param {Box} other */
function border(box, other) {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const [dx, dy] = [other.x + other.width / 2 - x, other.y + other.height / 2 - y];
  const share = Math.min(box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy), 1);
  return { x: x + dx * share, y: y + dy * share };
}

/** @param {Element | null} element @param {Record<string, string | number>} attributes */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element?.setAttribute(name, String(value));
}

/** Places the frames, nodes and lines of this view. @param {number} limit The width that matches are gathered into. */
export function arrange(limit) {
  const svg = canvas().querySelector("svg");
  if (!svg) return;
  const nodes = all(".node", svg).map(home);
  const frames = all(".frame", svg).map(home);
  const gathers = canvas().matches(".narrowed") || (canvas().matches(".wrapped") && home(svg).width > limit);
  const picture = gathers ? gather(frames, nodes, limit) : { ...home(svg), frames };
  set(svg, { viewBox: `0 0 ${picture.width} ${picture.height}` });
  for (const { part, x, y, width, height } of picture.frames) {
    set(part, { transform: `translate(${x} ${y})` });
    set(part.querySelector("rect"), { width, height });
  }
  for (const { part, x, y, width, height } of nodes) set(part, { transform: `translate(${x + width / 2} ${y + height / 2})` });
  const boxes = new Map(nodes.map((node) => [node.part.dataset.node, node]));
  for (const line of all("line:not([hidden])", svg)) {
    const [from, to] = [boxes.get(line.dataset.from), boxes.get(line.dataset.to)];
    if (!from || !to) continue;
    const [start, end] = [border(from, to), border(to, from)];
    set(line, { x1: start.x, y1: start.y, x2: end.x, y2: end.y });
  }
}
