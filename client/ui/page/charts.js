// The charts, drawn by Chart.js. mcpi-client has chosen what they show.
import { scaleOf } from "./axes.js";
import { byId, make } from "./dom.js";
import { save } from "./files.js";
import { datasetsOf } from "./marks.js";

const SHORT_LEGEND = 4;

const dark = matchMedia("(prefers-color-scheme: dark)");

/** @returns {Theme} */
function currentTheme() {
  const style = getComputedStyle(document.body);
  const [paper, ink, faint, rule] = ["paper", "ink", "faint", "rule"].map((name) =>
    style.getPropertyValue(`--${name}`),
  );
  // The marks come in colours for white paper.
  const colours = dark.matches ? { "#222222": ink, "#0072b2": "#3d9fdb" } : { "#222222": ink };
  return { paper, ink, faint, rule, colours: /** @type {Record<string, string>} */ (colours) };
}

/** So that a saved image has a background. */
const PAPER = {
  id: "paper",
  /** @type {(chart: Chart, _arguments: unknown, options: {colour: string}) => void} */
  beforeDraw({ ctx, width, height }, _arguments, { colour }) {
    ctx.fillStyle = colour;
    ctx.fillRect(0, 0, width + 1, height + 1);
  },
};

/**
 * @param {Plot} plot
 * @param {Theme} theme
 */
function optionsOf(plot, theme) {
  /** @typedef {{text: string, datasetIndex: number}} LegendItem */
  /** @typedef {{dataset: {label: string, hasValues?: boolean}, parsed: {x: number, y: number}}} Tip */
  const rounded = (/** @type {number} */ value) => Number(value.toPrecision(7));
  const labels = {
    color: theme.ink,
    usePointStyle: true,
    boxHeight: 8,
    filter: (/** @type {LegendItem} */ { text }) => text !== "",
    sort: (/** @type {LegendItem} */ a, /** @type {LegendItem} */ b) => a.datasetIndex - b.datasetIndex,
  };
  return {
    animation: false,
    maintainAspectRatio: false,
    devicePixelRatio: Math.max(devicePixelRatio, 2), // Sharp enough for a slide.
    scales: { x: scaleOf(plot.x, theme), y: scaleOf(plot.y, theme) },
    plugins: {
      paper: { colour: theme.paper },
      title: {
        display: true,
        text: plot.title,
        align: "start",
        color: theme.ink,
        font: { size: 13 },
        padding: 7,
      },
      legend: { position: "bottom", labels, onClick: null },
      tooltip: {
        filter: (/** @type {Tip} */ { dataset }) => dataset.hasValues,
        callbacks: {
          label: (/** @type {Tip} */ { parsed }) =>
            `${plot.x.title} ${rounded(parsed.x)}: ${plot.y.title} ${rounded(parsed.y)}`,
        },
      },
    },
  };
}

class Figure {
  #canvas = make("canvas", { role: "img" });
  #button = make("button", { type: "button", className: "quiet" }, "Save image");
  #element = make("figure", {}, make("div", { className: "frame" }, this.#canvas), this.#button);
  #chart;
  #title = "";

  constructor() {
    byId("charts").append(this.#element);
    this.#chart = new Chart(this.#canvas, { type: "scatter", plugins: [PAPER] });
    this.#button.addEventListener("click", () => {
      this.#canvas.toBlob((image) => image && save(`${this.#title.replace(/\W+/g, " ").trim()}.png`, image));
    });
  }

  /**
   * @param {Plot} plot
   * @param {Theme} theme
   */
  draw(plot, theme) {
    this.#title = plot.title;
    this.#element.classList.toggle("square", plot.square);
    this.#element.classList.toggle("wide", plot.marks.filter(({ label }) => label).length > SHORT_LEGEND);
    this.#canvas.ariaLabel = `A chart: ${plot.title}`;
    this.#button.ariaLabel = `Save image of ${plot.title}`;
    this.#chart.data = { datasets: datasetsOf(plot, theme) };
    this.#chart.options = optionsOf(plot, theme);
    this.#chart.update();
  }

  remove() {
    this.#chart.destroy();
    this.#element.remove();
  }
}

/** @type {Figure[]} */
const figures = [];

/** @type {Plot[]} */
let shown = [];

/** @param {Plot[]} plots */
export function drawCharts(plots) {
  shown = plots;
  for (const figure of figures.splice(plots.length)) figure.remove();
  while (figures.length < plots.length) figures.push(new Figure());
  const theme = currentTheme();
  plots.forEach((plot, i) => figures[i].draw(plot, theme));
}

Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
dark.addEventListener("change", () => drawCharts(shown));
