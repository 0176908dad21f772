// The model's text, and the mark on its mistake.
import { byId, make } from "./dom.js";
import { HIGHLIGHTS } from "./language.js";

CodeMirror.defineSimpleMode("mcpi", { start: HIGHLIGHTS, meta: { electricInput: /^\s*\}$/ } });

const editor = CodeMirror(byId("editor"), {
  mode: "mcpi",
  theme: "mcpi",
  lineNumbers: true,
  lineWrapping: true,
  matchBrackets: true,
  dragDrop: false,
  screenReaderLabel: "The model",
  extraKeys: { Tab: false, "Shift-Tab": false }, // They move the focus, as they do everywhere else.
});

let unmark = () => {};

export const text = () => editor.getValue();
export const refresh = () => editor.refresh();

/** @param {string} model */
export function setText(model) {
  editor.setValue(model);
}

/** @param {() => void} listener */
export function onChange(listener) {
  editor.on("changes", listener);
}

export function clearMistake() {
  unmark();
  unmark = () => {};
  byId("mistake").textContent = "";
}

/**
 * @param {{line: number, column: number}} place
 * @param {string} message
 */
export function showMistake({ line, column }, message) {
  clearMistake();
  const row = Math.min(line - 1, editor.lastLine());
  const characters = [...editor.getLine(row)]; // The server counts these, and CodeMirror counts UTF-16.
  const from = { line: row, ch: characters.slice(0, column - 1).join("").length };
  const word = /^(?:\w+|.)/u.exec(characters.slice(column - 1).join(""));
  const mark = word
    ? editor.markText(from, { line: row, ch: from.ch + word[0].length }, { className: "mistaken-word" })
    : editor.setBookmark(from, { widget: make("span", { className: "mistaken-gap" }) });
  const handle = editor.addLineClass(row, "background", "mistaken-line");
  unmark = () => {
    mark.clear();
    editor.removeLineClass(handle, "background", "mistaken-line");
  };

  byId("mistake").textContent = message.replace(/\n.*\n *\^$/, ""); // The mark stands in for the quoted line.
  byId("mistake").scrollIntoView({ block: "nearest" });
  editor.focus();
  editor.setCursor(from);
}

editor.on("changes", clearMistake);
