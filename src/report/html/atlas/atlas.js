// Shows, hides and scrolls what the page already holds.

/** @typedef {HTMLElement | SVGElement} Part */

/** @type {(selector: string, within?: ParentNode) => Part[]} */
const all = (selector, within = document) => /** @type {Part[]} */ ([...within.querySelectorAll(selector)]);
/** @type {(selector: string) => HTMLElement} */
const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/** @type {(event: Event, selector: string) => Part | null} */
const hit = (event, selector) => /** @type {Element} */ (event.target).closest(selector);

/** Below this scale a label cannot be read. */
const READABLE = 0.85;

const form = /** @type {HTMLFormElement} */ (one("#filters"));
const details = one("#details");
const prompt = [...details.childNodes];
const cards = all("#cards article");
const opensOnTable = one("main").dataset.opens === "table";
const state = { view: "scope", pinned: "" };

/** @type {(name: string) => HTMLInputElement} */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const canvas = () => one(`#${state.view}`);
/** @type {(id: string) => Part | undefined} */
const drawn = (id) => all(`.node[data-node="${id}"]`, canvas())[0];

/** A node and everything one edge away. @param {string} id */
function neighbourhood(id) {
  const lines = all(`line[data-from="${id}"], line[data-to="${id}"]`, canvas());
  return { lines, ids: new Set([id, ...lines.flatMap((line) => [line.dataset.from, line.dataset.to])]) };
}

/** @param {Part} card */
function passes(card) {
  const { scope = "", state: kind = "", owner, subagent, defective } = card.dataset;
  const words = `${card.querySelector("h2")?.textContent} ${card.querySelector(".description")?.textContent}`;
  return (
    field(scope).checked &&
    (kind === "lost" || field(kind).checked) &&
    (subagent === undefined || field("subagent").checked) &&
    (!field("defective").checked || defective !== undefined) &&
    ["", owner].includes(field("owner").value) &&
    words.toLowerCase().includes(field("words").value.trim().toLowerCase())
  );
}

function filter() {
  const kept = state.pinned ? neighbourhood(state.pinned).ids : new Set();
  const shown = cards.map(passes);
  /** A hub has no card, and always passes. @param {string | undefined} id */
  const isShown = (id) => kept.has(id) || (shown[Number(id)] ?? true);
  const groups = new Set();
  for (const part of all("[data-node]", canvas())) {
    if (!part.toggleAttribute("hidden", !isShown(part.dataset.node))) groups.add(part.dataset.group);
  }
  for (const frame of all(".frame", canvas())) frame.toggleAttribute("hidden", !groups.has(frame.dataset.group));
  for (const line of all("line", canvas())) {
    const isOff = line.matches(".mention:not(.broken)") && !field("mention").checked;
    line.toggleAttribute("hidden", isOff || !isShown(line.dataset.from) || !isShown(line.dataset.to));
  }
  const fields = /** @type {HTMLInputElement[]} */ (all("input:enabled, select", form));
  const active = fields.filter((each) => (each.type === "checkbox" ? each.checked !== each.defaultChecked : each.value));
  one("#active").textContent = active.length ? String(active.length) : "";
}

/** Lights a node's neighbourhood and shows its card; with no id, neither. @param {string} id */
function focus(id) {
  for (const part of all(".near")) part.classList.remove("near", "chosen");
  const { lines, ids } = neighbourhood(id);
  const nodes = all(".node", canvas()).filter((node) => ids.has(node.dataset.node));
  for (const part of [...lines, ...nodes]) part.classList.add("near");
  drawn(id)?.classList.add("chosen");
  canvas().classList.toggle("focused", nodes.length > 0);
  const card = id ? cards[Number(id)] : undefined;
  details.replaceChildren(...(card ? [card.cloneNode(true)] : prompt));
}

/** @param {string} id */
function pin(id) {
  state.pinned = id;
  details.classList.toggle("pinned", id !== "");
  filter();
  focus(id);
}

/** Goes from a list to the node in the picture. @param {string} id */
function reveal(id) {
  if (!drawn(id)) show("scope");
  if (opensOnTable) field("owner").value = cards[Number(id)]?.dataset.owner ?? "";
  pin(id);
  drawn(id)?.scrollIntoView({ block: "center", inline: "center" });
}

/** @param {string} view */
function show(view) {
  state.view = view;
  for (const tab of all("[role=tab]")) tab.setAttribute("aria-selected", String(tab.dataset.view === view));
  for (const section of all(".view")) section.toggleAttribute("hidden", section.id !== view);
  one("#structure").toggleAttribute("disabled", view !== "scope");
  one("#zoom").hidden = view === "table";
  if (!canvas().dataset.scale) zoom("open");
  pin(cards[Number(state.pinned)] ? state.pinned : "");
}

/** @param {string} how `open`, `fit`, or a factor. */
function zoom(how) {
  const view = canvas();
  const svg = view.querySelector("svg");
  if (!svg) return;
  const { width, height } = svg.viewBox.baseVal;
  const across = Math.min((view.offsetWidth - 16) / width, 1.15);
  const before = Number(view.dataset.scale ?? 1);
  const named = { open: Math.max(across, READABLE), fit: Math.min(across, view.clientHeight / height) };
  const scale = how === "open" || how === "fit" ? named[how] : before * Number(how);
  const [x, y] = [view.scrollLeft + view.clientWidth / 2, view.scrollTop + view.clientHeight / 2];
  view.dataset.scale = String(scale);
  svg.style.width = `${width * scale}px`;
  if (how !== "open") view.scrollTo((x * scale) / before - view.clientWidth / 2, (y * scale) / before - view.clientHeight / 2);
}

/** @param {Part} heading */
function sort(heading) {
  const column = all("th").indexOf(heading);
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of all("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const { compare } = new Intl.Collator("en", { numeric: true });
  /** @param {Part} row */
  const key = (row) => row.children[column]?.textContent ?? "";
  one("tbody").append(...all("tbody tr").toSorted((a, b) => sign * compare(key(a), key(b))));
}

let dragged = 0;

/** @type {[string, (part: Part) => void][]} */
const clicks = [
  ["[role=tab]", (tab) => show(tab.dataset.view ?? "")],
  ["[data-zoom]", (button) => zoom(button.dataset.zoom ?? "")],
  ["[data-pin]", (link) => reveal(link.dataset.pin ?? "")],
  ["th", sort],
  [".node", ({ dataset: { node = "" } }) => pin(node === state.pinned ? "" : node)],
  [".canvas", () => dragged < 5 && pin("")],
];

/** @param {Event} event */
function click(event) {
  if (!hit(event, "#filters")) one("#filters details").removeAttribute("open");
  for (const [selector, act] of clicks) {
    const part = hit(event, selector);
    if (part) return act(part);
  }
}

/** @param {Event} event */
function hover(event) {
  if (!state.pinned) focus(hit(event, "[data-node]")?.dataset.node ?? "");
}

document.addEventListener("click", click);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") pin("");
  if (event.key === "Enter" && hit(event, ".node")) click(event);
});
for (const name of ["mouseover", "focusin"]) one("main").addEventListener(name, hover);
one("main").addEventListener("mousedown", () => (dragged = 0));
one("main").addEventListener("mousemove", (event) => {
  if (event.buttons !== 1 || !hit(event, ".canvas")) return;
  dragged += Math.hypot(event.movementX, event.movementY);
  canvas().scrollBy(-event.movementX, -event.movementY);
});
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// The fields get their defaults back only after this event.
form.addEventListener("reset", () => setTimeout(filter));
show(opensOnTable ? "table" : "scope");
