// Moves the frames, nodes and lines of a view to where a picture has them.

import { all } from "./page.js";
import { route } from "./route.js";

/** With more lines times nodes than this, routing would stall the page, and lines are straight. */
const MAX_ROUTING = 400_000;

/** What each view's lines were last routed for. @type {Map<SVGSVGElement, string>} */
const routedFor = new Map();

/** @param {Element | null} element @param {Record<string, string | number>} attributes */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element?.setAttribute(name, String(value));
}

/** @param {SVGSVGElement} svg @param {import("./arrange.js").Placed[]} nodes */
function drawEdges(svg, nodes) {
  const edges = all(".edge:not([hidden])", svg);
  const key = `${edges.length} ${nodes.map(({ part, x, y }) => [part.dataset.node, x, y])}`;
  if (routedFor.get(svg) === key) return;
  routedFor.set(svg, key);
  const boxes = new Map(nodes.map((node) => [node.part.dataset.node, node]));
  const obstacles = edges.length * nodes.length <= MAX_ROUTING ? nodes : [];
  for (const [number, edge] of edges.entries()) {
    const [from, to] = [boxes.get(edge.dataset.from), boxes.get(edge.dataset.to)];
    if (!from || !to) continue;
    // Every skill in a category's frame is joined to its hub, so such a line misleads nobody.
    const points = route(from, to, edge.matches(".member:not(.guest)") ? [] : obstacles, number);
    set(edge, { points: points.map(({ x, y }) => `${x},${y}`).join(" ") });
  }
}

/** @param {SVGSVGElement} svg @param {import("./arrange.js").Picture} picture */
export function draw(svg, picture) {
  set(svg, { viewBox: `0 0 ${picture.width} ${picture.height}` });
  for (const { part, x, y, width, height } of picture.frames) {
    set(part, { transform: `translate(${x} ${y})` });
    set(part.querySelector("rect"), { width, height });
  }
  for (const { part, x, y, width, height } of picture.nodes) set(part, { transform: `translate(${x + width / 2} ${y + height / 2})` });
  drawEdges(svg, picture.nodes);
}
