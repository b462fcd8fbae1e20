// The ways to lay out one frame. Each gives the frame's size, and its nodes placed from its corner.

/** @typedef {import("./route.js").Box & { part: import("./page.js").Part }} Placed */
/**
 * @typedef {object} Group
 * @property {Placed} frame
 * @property {Placed[]} nodes Those that are shown.
 * @property {boolean} isWhole Whether all its nodes match.
 * @property {Set<string | undefined>} linked The ids of the nodes that an arrow joins to another in the group.
 */

export const GAP = 12;
/** The height of a frame's title. */
const TITLE = 14;
const RING_ROW = 56;
/** Two nodes need no ring, and with more than the most its arrows cannot be told apart. */
const RING_NODES = { least: 3, most: 18 };

/** @type {(box: Placed, x: number, y: number) => Placed} */
export const moved = (box, x, y) => ({ ...box, x: box.x + x, y: box.y + y });

/** Puts boxes into rows of at most this width. @template {Placed} T @param {T[]} boxes @param {number} limit @param {number} gap */
export function flow(boxes, limit, gap) {
  let [x, y, width, height] = [0, 0, 0, 0];
  const placed = [];
  for (const box of boxes) {
    if (x > 0 && x + box.width > limit) [x, y] = [0, height + gap];
    placed.push({ ...box, x, y, gap });
    [width, height] = [Math.max(width, x + box.width), Math.max(height, y + box.height)];
    x += box.width + gap;
  }
  return { placed, width, height };
}

/** Rows in which a file's dot is level with the labels. @param {Placed[]} nodes @param {number} limit @param {number} gap */
function rowsOf(nodes, limit, gap) {
  const tallest = Math.max(...nodes.map((node) => node.height));
  const cells = flow(nodes.map((node) => ({ ...node, height: tallest, own: node.height })), limit, gap);
  return cells.placed.map((cell) => ({ ...moved(cell, 0, (tallest - cell.own) / 2), height: cell.own }));
}

/** Puts a frame around nodes that start at 0, 0. @param {Placed} frame @param {Placed[]} nodes @param {number} gap */
function framed(frame, nodes, gap) {
  const width = Math.max(Number(frame.part.dataset.title), ...nodes.map((node) => node.x + node.width));
  const height = Math.max(...nodes.map((node) => node.y + node.height));
  return { ...frame, width: width + 2 * gap, height: TITLE + height + 2 * gap, nodes: nodes.map((node) => moved(node, gap, TITLE + gap)) };
}

/** @param {Group} group */
export function asAtHome({ frame, nodes }) {
  return { ...frame, nodes: nodes.map((node) => moved(node, -frame.x, -frame.y)) };
}

/** @param {Group} group @param {number} limit @param {number} gap */
export function inRows({ frame, nodes }, limit, gap) {
  return framed(frame, rowsOf(nodes, limit - 2 * gap, gap), gap);
}

/**
 * The linked nodes face each other across a ring, so that their arrows are apart and mostly
 * straight. The others follow in rows. Returns nothing if a ring does not suit or fit.
 * @param {Group} group @param {number} limit @param {number} gap
 */
export function inRing({ frame, nodes, linked }, limit, gap) {
  const members = nodes.filter((node) => linked.has(node.part.dataset.node));
  if (members.length < RING_NODES.least || members.length > RING_NODES.most) return undefined;
  const widest = Math.max(...members.map((node) => node.width));
  const lastRow = Math.ceil(members.length / 2);
  const radius = Math.min(widest / 2 + lastRow * RING_ROW, (limit - widest) / 2 - gap);
  if (radius < (widest + gap) / 2) return undefined;
  // The first is at the top. The others go down in pairs, one on each side.
  const ring = members.map((node, at) => {
    const row = Math.ceil(at / 2);
    const out = Math.max(radius * Math.sin((Math.PI * row) / lastRow), (node.width + gap) / 2);
    const isAlone = row === 0 || row === lastRow;
    const side = at % 2 === 1 ? -1 : 1;
    return { ...node, gap, x: (isAlone ? 0 : side * out) - node.width / 2, y: row * RING_ROW - node.height / 2 };
  });
  const [left, top] = [Math.min(...ring.map((node) => node.x)), Math.min(...ring.map((node) => node.y))];
  const placed = ring.map((node) => moved(node, -left, -top));
  const below = Math.max(...placed.map((node) => node.y + node.height)) + gap;
  const others = rowsOf(nodes.filter((node) => !members.includes(node)), limit - 2 * gap, gap);
  return framed(frame, [...placed, ...others.map((node) => moved(node, 0, below))], gap);
}
