// A chart's axes, as the scales of Chart.js.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** @param {number} power */
function powerOfTen(power) {
  return `10${String(power)
    .replace("-", "⁻")
    .replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)])}`;
}

/**
 * With just the digits that tell it from its neighbours.
 * @param {number} value
 * @param {number} _index
 * @param {{value: number}[]} ticks
 */
function evenLabel(value, _index, ticks) {
  const step = ticks.length > 1 ? ticks[1].value - ticks[0].value : Math.abs(value) || 1;
  if (Math.abs(value) < step / 1000) return "0";
  const last = Math.floor(Math.log10(step * 1.01));
  const first = Math.floor(Math.log10(Math.max(...ticks.map((tick) => Math.abs(tick.value)))));
  if (first >= -4 && first < 6) return value.toFixed(Math.max(-last, 0));
  return value.toExponential(Math.max(first - last, 0)).replace("e+", "e");
}

/**
 * @param {{value: number, label: string}[]} ticks
 * @param {object} style
 */
function fixedTicks(ticks, style) {
  return {
    afterBuildTicks: (/** @type {{ticks: object[]}} */ scale) =>
      void (scale.ticks = ticks.map((tick) => ({ ...tick }))),
    ticks: {
      ...style,
      autoSkip: false,
      callback: (/** @type {number} */ at) => ticks.find(({ value }) => value === at)?.label,
    },
  };
}

/**
 * @param {Axis} axis
 * @param {Theme} theme
 */
export function scaleOf({ title, low, high, logarithmic, names }, theme) {
  const style = { color: theme.faint, maxRotation: 0 };
  const scale = {
    type: logarithmic ? "logarithmic" : "linear",
    min: low,
    max: high,
    title: { display: title !== "", text: title, color: theme.faint },
    grid: { display: names.length === 0, color: theme.rule, borderColor: theme.rule },
    ticks: { ...style, includeBounds: false, maxTicksLimit: 7, callback: evenLabel },
  };
  if (names.length > 0) {
    return {
      ...scale,
      ...fixedTicks(names.map((label, i) => ({ value: high - 0.5 - i, label })).reverse(), style),
    };
  }
  if (!logarithmic) return scale;
  const [first, last] = [low, high].map((end) => Math.round(Math.log10(end)));
  const powers = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  return {
    ...scale,
    ...fixedTicks(
      powers.map((power) => ({ value: 10 ** power, label: powerOfTen(power) })),
      style,
    ),
  };
}
