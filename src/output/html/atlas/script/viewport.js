// Which part of a picture is in sight, and how large. All of it is, until the reader zooms.

import { LARGEST_FIT, READABLE, arrange, scaleToFit } from "./arrange.js";
import { draw } from "./draw.js";
import { bestMatch } from "./find.js";
import { canvas, one, pinnedNode } from "./page.js";

const LARGEST = 2.5;

/** The scale that the reader chose, for each view that has one. @type {Map<HTMLElement, number>} */
const chosenScale = new Map();

/** The room for the picture, whether or not there are scrollbars. It is never empty. */
function room() {
  const { width, height } = canvas().getBoundingClientRect();
  return { width: Math.max(width, 1), height: Math.max(height, 1) };
}

/** @param {SVGSVGElement} svg */
function scales(svg) {
  const fitted = Math.min(scaleToFit(svg.viewBox.baseVal, room()), LARGEST_FIT);
  const least = Math.min(fitted, READABLE);
  return { fitted, least, now: Math.max(chosenScale.get(canvas()) ?? fitted, least) };
}

/** @param {SVGSVGElement} svg */
function applyScale(svg) {
  const { least, now } = scales(svg);
  canvas().classList.toggle("zoomed", chosenScale.has(canvas()));
  svg.style.width = `${Math.floor(svg.viewBox.baseVal.width * now)}px`;
  // A button that is `disabled` would drop the focus.
  one("#zoom-out").setAttribute("aria-disabled", String(now === least));
  one("#zoom-in").setAttribute("aria-disabled", String(now === LARGEST));
}

/** Centres a node, unless all of it is in sight. @param {Element | undefined} node */
function bringIntoSight(node) {
  if (!node) return;
  const view = canvas();
  const [box, port] = [node.getBoundingClientRect(), view.getBoundingClientRect()];
  const [x, y] = [box.x - port.x, box.y - port.y];
  if (x < 0 || x + box.width > view.clientWidth) view.scrollLeft += x + (box.width - view.clientWidth) / 2;
  if (y < 0 || y + box.height > view.clientHeight) view.scrollTop += y + (box.height - view.clientHeight) / 2;
}

/** Follows a change in what is shown or in the room for it. A scale that the reader chose is kept. */
export function refresh() {
  const svg = canvas().querySelector("svg");
  if (!svg) return;
  draw(svg, arrange(svg, room()));
  applyScale(svg);
  bringIntoSight(pinnedNode());
}

/** Follows Find or a filter. A view that is zoomed in moves to the best match. */
export function showMatches() {
  refresh();
  if (!pinnedNode() && canvas().matches(".narrowed")) bringIntoSight(bestMatch());
}

export function fit() {
  chosenScale.delete(canvas());
  refresh();
}

/** Zooms about the middle, and keeps the pinned node in sight. @param {number} factor */
export function zoom(factor) {
  const view = canvas();
  const svg = view.querySelector("svg");
  if (!svg) return;
  const [before, port] = [svg.getBoundingClientRect(), view.getBoundingClientRect()];
  const [x, y] = [port.x + view.clientWidth / 2, port.y + view.clientHeight / 2];
  const { fitted, least, now } = scales(svg);
  const scale = Math.min(Math.max(now * factor, least), LARGEST);
  // Zooming back to the fitted scale is as good as Fit.
  if (Math.abs(scale - fitted) < 0.001) chosenScale.delete(view);
  else chosenScale.set(view, scale);
  applyScale(svg);
  const after = svg.getBoundingClientRect();
  const growth = after.width / before.width;
  view.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
  bringIntoSight(pinnedNode());
}
