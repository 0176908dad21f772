// Messages that were written for the command line, with the page's names for things.
import { labelOf } from "./settings.js";

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string} text */
export function inPageWords(text) {
  return text
    .replace(/--csv or --json prints|--json lists/g, "the CSV has")
    .replace(/^--set: /, "")
    .replace(/^--sweep\b/, "The sweep")
    .replace(/,? as FILE:COLUMN/g, " in the box beside the file")
    .replace(/\bFILE:(?=B2|")/g, "")
    .replace(/(?<=^|[ (])--([a-z-]+)/g, (flag, name) => (labelOf(name) ? `“${labelOf(name)}”` : flag));
}
