// Where things stand: at home, where the page drew them, or gathered into the shape of the screen.

import { all, canvas, isShown, pinnedNode } from "./page.js";
import { GAP, asAtHome, flow, inRing, inRows, moved } from "./shapes.js";

/** @typedef {import("./page.js").Part} Part */
/** @typedef {{ width: number, height: number }} Size */
/** @typedef {import("./shapes.js").Placed} Placed */
/** @typedef {import("./shapes.js").Group} Group */
/** @typedef {Size & { frames: Placed[], nodes: Placed[] }} Picture */

/** Below this scale a label is hard to read. */
export const READABLE = 0.85;
/** A few nodes are not blown up past this scale. */
export const LARGEST_FIT = 1.15;
/** The least distance between nodes at home, which is that between the rows of layout.rs. */
const HOME_GAP = 10;
/** Leaves more room for arrows, where the labels stay readable with it. */
const WIDE_GAP = 24;
const ARROWS = ".edge:not([hidden], .member)";

/** The scale at which all of a picture is in sight. @type {(picture: Size, room: Size) => number} */
export const scaleToFit = (picture, room) => Math.min(room.width / picture.width, room.height / picture.height);

/** The box that the page gave to a picture, a frame or a node. @param {Part} part @returns {Placed} */
function home(part) {
  const [x = 0, y = 0, width = 0, height = 0] = (part.dataset.box ?? "").split(" ").map(Number);
  return { part, x, y, width, height, gap: HOME_GAP };
}

/** The groups that have something shown, with the best matches first. @param {Placed[]} frames @param {Placed[]} nodes @returns {Group[]} */
function shownGroups(frames, nodes) {
  const pinned = pinnedNode();
  /** The top holds a pin that does not match, then the matches, then the pin's neighbours. @param {Placed} node */
  function rank({ part }) {
    if (part.matches(".match")) return Number(part.dataset.rank);
    return part === pinned ? -1 : Number.MAX_SAFE_INTEGER;
  }
  const skillOf = new Map(all(".edge.reference", canvas()).map((edge) => [edge.dataset.to, edge.dataset.from]));
  /** @param {Placed} node */
  const frameNumber = ({ part }) => Number(part.dataset.group);
  /** A file follows its skill. @param {Placed} node */
  const place = ({ part }) => Number(skillOf.get(part.dataset.node) ?? part.dataset.node);
  /** @type {Map<string | undefined, Placed[]>} */
  const members = new Map();
  for (const node of nodes.toSorted((a, b) => rank(a) - rank(b) || frameNumber(a) - frameNumber(b) || place(a) - place(b))) {
    const group = members.get(node.part.dataset.group) ?? [];
    if (node.part.matches(".hub")) group.unshift(node);
    else group.push(node);
    members.set(node.part.dataset.group, group);
  }
  const arrows = all(ARROWS, canvas()).map((edge) => edge.dataset);
  const frameOf = new Map(frames.map((frame) => [frame.part.dataset.group, frame]));
  return [...members].flatMap(([group, its]) => {
    const frame = frameOf.get(group);
    if (!frame || !isShown(frame.part)) return [];
    const isWhole = its.every((node) => node.part.matches(".match, .hub"));
    const shown = its.filter((node) => isShown(node.part));
    const ids = new Set(shown.map((node) => node.part.dataset.node));
    const links = arrows.filter(({ from, to }) => ids.has(from) && ids.has(to));
    return [{ frame, isWhole, nodes: shown, linked: new Set(links.flatMap(({ from, to }) => [from, to])) }];
  });
}

/**
 * Closes the gaps between what is shown.
 * @param {Group[]} groups @param {number} width @param {number} gap
 * @param {boolean} isRoomy Whether to use the shapes that show links better than rows, but take more room.
 * @returns {Picture}
 */
function gather(groups, width, gap, isRoomy) {
  const limit = width - 2 * GAP;
  const shaped = groups.map((group) => {
    if (isRoomy && group.isWhole && group.frame.width <= limit) return asAtHome(group);
    const ring = isRoomy && gap === WIDE_GAP ? inRing(group, limit, gap) : undefined;
    return ring ?? inRows(group, limit, gap);
  });
  const rows = flow(shaped, limit, GAP);
  return {
    frames: rows.placed.map((frame) => moved(frame, GAP, GAP)),
    nodes: rows.placed.flatMap((frame) => frame.nodes.map((node) => moved(node, frame.x + GAP, frame.y + GAP))),
    width: rows.width + 2 * GAP,
    height: rows.height + 2 * GAP,
  };
}

/**
 * The arrangement that fits the room at the largest scale. Home shows best what belongs together,
 * so it is kept for as long as it can be read.
 * @param {SVGSVGElement} svg @param {Size} room @returns {Picture}
 */
export function arrange(svg, room) {
  const atHome = { ...home(svg), frames: all(".frame", svg).map(home), nodes: all(".node", svg).map(home) };
  const groups = shownGroups(atHome.frames, atHome.nodes);
  const isNarrowed = canvas().matches(".narrowed");
  const hasArrows = svg.querySelector(ARROWS) !== null;
  for (let scale = isNarrowed ? LARGEST_FIT : READABLE; ; scale *= 0.97) {
    if (!isNarrowed && scaleToFit(atHome, room) >= scale) return atHome;
    const gap = hasArrows && scale >= READABLE ? WIDE_GAP : GAP;
    for (const isRoomy of [true, false]) {
      const picture = gather(groups, room.width / scale, gap, isRoomy);
      if (scaleToFit(picture, room) >= scale) return picture;
    }
  }
}
