// Which part of a picture is in sight, and how large.

import { arrange } from "./arrange.js";
import { all, canvas, one, pinnedNode } from "./page.js";

/** Below this scale a label cannot be read. */
const READABLE = 0.85;
const LARGEST = 2.5;
/** Fit does not blow a few nodes up past this. */
const LARGEST_FIT = 1.15;
/** Room for a scrollbar, so that its coming and going changes nothing. */
const SCROLLBAR = 18;

const scaleNow = () => Number(canvas().dataset.scale ?? 1);

/** @param {number} wish */
function setScale(wish) {
  const scale = Math.min(Math.max(wish, READABLE), LARGEST);
  const svg = canvas().querySelector("svg");
  if (!svg) return;
  canvas().dataset.scale = String(scale);
  svg.style.width = `${svg.viewBox.baseVal.width * scale}px`;
  // A button that is `disabled` would drop the focus.
  one("#zoom-out").setAttribute("aria-disabled", String(scale === READABLE));
  one("#zoom-in").setAttribute("aria-disabled", String(scale === LARGEST));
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
  const view = canvas();
  const svg = view.querySelector("svg");
  if (!svg) return;
  const [across, down] = [view.offsetWidth - SCROLLBAR, view.offsetHeight - SCROLLBAR];
  arrange(across / READABLE);
  const { width, height } = svg.viewBox.baseVal;
  setScale(view.matches(".zoomed") ? scaleNow() : Math.min(across / width, down / height, LARGEST_FIT));
  bringIntoSight(pinnedNode());
}

/** Shows as many of the matches as can be read. @param {boolean} mayWrap Whether to gather even a whole picture that is too wide. */
export function fit(mayWrap) {
  const view = canvas();
  view.classList.toggle("wrapped", mayWrap);
  view.classList.remove("zoomed");
  view.scrollTo(0, 0);
  refresh();
  if (pinnedNode()) return;
  // The corner of a large picture may be empty.
  const matches = all(".node.match", view).map((node) => ({ node, box: node.getBoundingClientRect() }));
  bringIntoSight(matches.toSorted((a, b) => a.box.x + a.box.y - b.box.x - b.box.y)[0]?.node);
}

/** Zooms about the middle, and keeps the pinned node in sight. @param {number} factor */
export function zoom(factor) {
  const view = canvas();
  const svg = view.querySelector("svg");
  if (!svg) return;
  const [before, port] = [svg.getBoundingClientRect(), view.getBoundingClientRect()];
  const [x, y] = [port.x + view.clientWidth / 2, port.y + view.clientHeight / 2];
  view.classList.add("zoomed");
  setScale(scaleNow() * factor);
  const after = svg.getBoundingClientRect();
  const growth = after.width / before.width;
  view.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
  bringIntoSight(pinnedNode());
}
