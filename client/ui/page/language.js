// As much of the model language as the page must know. The server finds the mistakes.

/** For CodeMirror's simple mode. */
export const HIGHLIGHTS = [
  { regex: /#.*/, token: "comment" },
  {
    regex: /(?:over|param|const|out|report|for|in|and|or|not|while|limit|break|if|else|def)\b/,
    token: "keyword",
  },
  { regex: /[A-Za-z_]\w*(?=\s*\()/, token: "builtin" },
  { regex: /[A-Za-z_]\w*/, token: "variable" },
  { regex: /(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?/, token: "number" },
  { regex: /\{/, token: null, indent: true },
  { regex: /\}/, token: null, dedent: true },
];

/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {"number" | "table" | "matrix"} kind
 * @property {string} value As the model writes it.
 */

const DECLARATION = /\b(param|const)\s+([A-Za-z_]\w*)\s*(?:\[\s*(,?)\s*\]|=([^;\n]*))/g;

/**
 * What the user may set: data, params that are not lists, and consts that are plain numbers.
 * @param {string} model
 */
export function findDeclarations(model) {
  /** @type {Map<string, Declaration>} */
  const found = new Map();
  for (const [, word, name, comma, value] of model.replace(/#.*/g, "").matchAll(DECLARATION)) {
    if (value === undefined) {
      found.set(name, { name, kind: comma ? "matrix" : "table", value: "" });
    } else if (word === "param" ? !/^\s*(\[|zeros\b)/.test(value) : /^\s*-?\d[\d_.e]*\s*$/.test(value)) {
      found.set(name, { name, kind: "number", value: value.trim() });
    }
  }
  return [...found.values()];
}

/**
 * The place that a message of the server's names, if any. Both count from 1.
 * @param {string} message
 */
export function findPlace(message) {
  const place = /\bline (\d+), column (\d+)/.exec(message);
  return place && { line: Number(place[1]), column: Number(place[2]) };
}
