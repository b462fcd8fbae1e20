// The way from one node to another that passes behind no third.

/** @typedef {{ x: number, y: number }} Point */
/** `gap` is the least distance to any other box. @typedef {Point & { width: number, height: number, gap: number }} Box */
/** @typedef {{ point: Point, length: number, estimate: number, previous?: Step }} Step */

/** The share of a box's gap that a line keeps clear. */
const CLEARANCE = 0.3;
/** Where in the gap a line turns. Lines take these in turn, so that fewer lie on each other. */
const LANES = [0.5, 0.35, 0.65];
/** A bend costs as much as this length. */
const BEND = 8;
/** Above 1, the search finds a good way quickly instead of the shortest. */
const HASTE = 2.5;
/** After this many corners the search gives up, and the line is straight. */
const MAX_STEPS = 300;

/** @type {(box: Box) => Point} */
const centre = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** Where the line from a box's centre to a point leaves it, so that no arrowhead is covered. @param {Box} box @param {Point} point */
function border(box, point) {
  const { x, y } = centre(box);
  const [dx, dy] = [point.x - x, point.y - y];
  const share = Math.min(box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy), 1);
  return { x: x + dx * share, y: y + dy * share };
}

/** The first box that a straight line meets. @param {Point} from @param {Point} to @param {Box[]} boxes */
function firstInTheWay(from, to, boxes) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  let first;
  let nearest = 1;
  for (const box of boxes) {
    const clear = box.gap * CLEARANCE;
    // The share of the line at which it crosses each of the box's four sides.
    const top = (box.y - clear - from.y) / dy;
    const bottom = (box.y + box.height + clear - from.y) / dy;
    if (Math.max(top, bottom) <= 0 || Math.min(top, bottom) >= nearest) continue;
    const left = (box.x - clear - from.x) / dx;
    const right = (box.x + box.width + clear - from.x) / dx;
    const enters = Math.max(Math.min(left, right), Math.min(top, bottom), 0);
    const leaves = Math.min(Math.max(left, right), Math.max(top, bottom), nearest);
    if (enters < leaves) [first, nearest] = [box, enters];
  }
  return first;
}

/** @param {Box} box @param {number} lane @returns {Point[]} */
function corners({ x, y, width, height, gap }, lane) {
  const away = gap * lane;
  return [x - away, x + width + away].flatMap((side) => [{ x: side, y: y - away }, { x: side, y: y + height + away }]);
}

/** The goal if it is in sight, or else the corners in sight of what hides it. @param {Point} from @param {Point} goal @param {Box[]} boxes @param {number} lane */
function nextPoints(from, goal, boxes, lane) {
  const [wanted, inSight, seen] = [[goal], /** @type {Point[]} */ ([]), new Set()];
  for (const point of wanted) {
    const box = firstInTheWay(from, point, boxes);
    if (!box) {
      inSight.push(point);
    } else if (!seen.has(box)) {
      seen.add(box);
      wanted.push(...corners(box, lane));
    }
  }
  return inSight;
}

/** An A* search over corners. Returns the points at which the line bends. @param {Point} start @param {Point} goal @param {Box[]} boxes @param {number} lane */
function bends(start, goal, boxes, lane) {
  /** @type {Step[]} */
  const open = [{ point: start, length: 0, estimate: 0 }];
  const done = new Set();
  while (done.size < MAX_STEPS) {
    const step = open.sort((a, b) => b.estimate - a.estimate).pop();
    if (!step) break;
    if (step.point === goal) {
      const points = [];
      for (let at = step.previous; at?.previous; at = at.previous) points.unshift(at.point);
      return points;
    }
    const key = `${step.point.x} ${step.point.y}`;
    if (done.has(key)) continue;
    done.add(key);
    for (const point of nextPoints(step.point, goal, boxes, lane)) {
      const length = step.length + distance(step.point, point) + BEND;
      open.push({ point, length, estimate: length + HASTE * distance(point, goal), previous: step });
    }
  }
  return [];
}

/** The points of a line, from border to border. @param {Box} from @param {Box} to @param {Box[]} obstacles @param {number} number Which line this is. */
export function route(from, to, obstacles, number) {
  const others = obstacles.filter((box) => box !== from && box !== to);
  const middle = bends(centre(from), centre(to), others, LANES[number % LANES.length] ?? 0.5);
  return [border(from, middle[0] ?? centre(to)), ...middle, border(to, middle.at(-1) ?? centre(from))];
}
