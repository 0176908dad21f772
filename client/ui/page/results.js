// A job's tables, warnings, charts and notes.
import { drawCharts } from "./charts.js";
import { byId, make, typedById } from "./dom.js";
import { inPageWords } from "./wording.js";

/** The class of a column's cells, by its heading. That of remarks is empty. */
const CLASSES = new Map([
  ["estimate", "estimate"],
  ["first", "estimate"],
  ["total", "estimate"],
  ["method", "words"],
  ["", "words"],
]);

/** @type {View} */
const NOTHING = { status: "", progress: 0, tables: [], notes: [], warnings: [], charts: [] };

let frame = 0;

/** @param {Row[]} rows */
function tableOf([{ cells: headings }, ...rows]) {
  const width = Math.max(headings.length, ...rows.map(({ cells }) => cells.findLastIndex(Boolean) + 1));
  const columns = Array.from({ length: width }, (_, i) => headings[i] ?? "");
  const head = columns.map((heading) => make("th", { scope: "col" }, heading.replace("+/-", "±")));
  const body = rows.map(({ cells }) =>
    columns.map((heading, i) => make("td", { className: CLASSES.get(heading) ?? "" }, cells[i] ?? "")),
  );
  return make("table", {}, ...[head, ...body].map((cells) => make("tr", {}, ...cells)));
}

/**
 * Each keeps its scroller, and so its place.
 * @param {View["tables"]} tables
 */
function showTables(tables) {
  const holder = byId("tables");
  while (holder.children.length > tables.length) holder.lastChild?.remove();
  while (holder.children.length < tables.length) holder.append(make("div", { className: "scroller" }));
  tables.forEach(({ rows }, i) => holder.children[i].replaceChildren(tableOf(rows)));
}

/** @param {View} view */
export function show({ status, progress, tables, notes, warnings, charts }) {
  cancelAnimationFrame(frame);
  byId("status").textContent = status;
  typedById("progress", HTMLProgressElement).value = Number(progress) || 0;
  showTables(tables);
  byId("warnings").replaceChildren(...warnings.map((warning) => make("li", {}, inPageWords(warning))));
  drawCharts(charts);
  byId("notes").replaceChildren(
    ...notes.flatMap(({ cells: [name, text] }) => [make("dt", {}, name), make("dd", {}, inPageWords(text))]),
  );
}

/**
 * If views come faster than they can be drawn, only the newest is.
 * @param {View} view
 */
export function showSoon(view) {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => show(view));
}

/** @param {string} status */
export function clear(status) {
  show({ ...NOTHING, status });
}

/** In a narrow window they are below the form. It waits until they have their height. */
export function reveal() {
  const { top } = byId("results").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2)
    requestAnimationFrame(() => setTimeout(() => byId("results").scrollIntoView()));
}
