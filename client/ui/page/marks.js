// A chart's marks, as the datasets of a Chart.js scatter chart.

/** @typedef {{x: number, y: number}} Place */

const GAP = { x: NaN, y: NaN };

/**
 * An infinite end stops at the chart's edge.
 * @param {number | string} coordinate
 * @param {Axis} axis
 */
function within(coordinate, { low, high }) {
  const value = Number(coordinate);
  return Math.abs(value) === Infinity ? (value > 0 ? high : low) : value;
}

/**
 * @param {Mark} mark
 * @param {Place[]} points
 * @param {Place[]} upper
 * @param {string} colour
 */
function shapeOf({ kind, width }, points, upper, colour) {
  const solid = { fill: "shape", borderWidth: 0 };
  switch (kind) {
    case "line":
      return { data: points, pointHitRadius: 6 };
    case "dots":
      return { data: points, showLine: false, pointRadius: width / 2, pointStyle: "circle", borderWidth: 0 };
    case "band":
      return {
        ...solid,
        data: [...points, ...upper.toReversed()],
        backgroundColor: `${colour}40`,
        pointStyle: "rect",
      };
    case "errorBars":
      return { data: points.flatMap((lower, i) => [lower, upper[i], GAP]) };
    case "bars": {
      const corners = points.flatMap(({ x, y }) => {
        const [below, above] = [y - width / 2, y + width / 2];
        return [{ x: 0, y: below }, { x, y: below }, { x, y: above }, { x: 0, y: above }, GAP];
      });
      return { ...solid, data: corners, pointStyle: "rect" };
    }
    case "note":
      return { data: [], borderWidth: 0, borderColor: "transparent" };
  }
}

/**
 * @param {Plot} plot
 * @param {Theme} theme
 */
export function datasetsOf(plot, theme) {
  /** @param {Point} point */
  const place = ({ x, y }) => ({ x: within(x, plot.x), y: within(y, plot.y) });

  const datasets = plot.marks.map((mark) => {
    const colour = theme.colours[mark.colour] ?? mark.colour;
    return {
      label: mark.label,
      showLine: true,
      pointRadius: 0,
      pointHoverRadius: 0,
      pointHitRadius: 0,
      pointStyle: "line",
      borderColor: colour,
      backgroundColor: colour,
      borderWidth: mark.width,
      borderDash: mark.dashed ? [5, 5] : [],
      hasValues: mark.kind === "line" || mark.kind === "dots",
      ...shapeOf(mark, mark.points.map(place), mark.upper.map(place), colour),
    };
  });

  const ends = plot.marks.flatMap((mark) => [...mark.points, ...mark.upper]);
  const open = ends.filter(({ x, y }) => [x, y].some((each) => Math.abs(Number(each)) === Infinity));
  const arrows = {
    label: "open interval",
    data: open.map(place),
    pointStyle: "triangle",
    pointRadius: 3,
    pointRotation: open.map(
      ({ x, y }) => ({ Infinity: 0, "-Infinity": 180 })[y] ?? 90 * Math.sign(Number(x)),
    ),
    backgroundColor: theme.faint,
    clip: false,
  };
  // Chart.js draws those of the least order last.
  return [...datasets, ...(open.length ? [arrows] : [])].map((dataset, i) => ({ ...dataset, order: -i }));
}
