// A button for each example, and one that brings back the model that an example replaced.
import { byId, make } from "./dom.js";
import * as draft from "./draft.js";

/**
 * What each example is there to show.
 * @type {Record<string, Settings>}
 */
const SETTINGS = {
  digital: { derivatives: "all" },
  failure: { adapt: true },
  ishigami: { sensitivity: true, samples: "2^22" },
  resonance: { adapt: true },
  sharp_peak: { adapt: true },
};

/** @type {Map<HTMLButtonElement, Draft>} */
const examples = new Map();

const ownButton = make("button", { type: "button", id: "own-model" }, "↩ my model");

/** @type {(shown: Draft, example: Draft) => boolean} */
const isExample = (shown, example) => shown.pi === example.pi && shown.model === example.model;

/**
 * Replaces the draft. One that the user wrote is set aside first.
 * @param {Draft} next
 */
export function open(next) {
  const shown = draft.current();
  const written = shown.model.trim() !== "" && ![...examples.values()].some((each) => isExample(shown, each));
  if (written) draft.keep("own", shown);
  draft.restore(next);
}

/**
 * What to call its files. An example that was changed no longer has its name.
 * @param {Draft} shown
 */
export function fileName(shown) {
  const example = [...examples.values()].find((each) => each.name === shown.name);
  return example && !isExample(shown, example) ? "model" : shown.name;
}

export function markCurrent() {
  const shown = draft.current();
  for (const [button, example] of examples) button.ariaCurrent = String(isExample(shown, example));
  const own = draft.kept("own");
  ownButton.hidden = !own || isExample(shown, own);
}

/**
 * @param {string} name
 * @param {Record<string, string>} files
 * @returns {Draft}
 */
function exampleDraft(name, files) {
  const model = files[`${name}.mc`];
  const example = { name, pi: false, model, params: {}, settings: SETTINGS[name] ?? {} };
  const data = /--data (\w+)=examples\/([\w.]+):(\w+)/.exec(model);
  if (!data) return example;
  const [, param, file, text] = data;
  return {
    ...example,
    params: { [`table ${param}`]: { text, file: { name: file, content: btoa(files[file]) } } },
  };
}

/**
 * Gives the one to start with.
 * @param {Record<string, string>} files
 */
export function offer(files) {
  const names = Object.keys(files)
    .filter((file) => file.endsWith(".mc"))
    .map((file) => file.slice(0, -3));
  const pi = { name: "pi", pi: true, model: "", params: {}, settings: { samples: "2^32" } };
  for (const example of [pi, ...names.sort().map((name) => exampleDraft(name, files))]) {
    const button = make("button", { type: "button" }, example.name.replaceAll("_", " "));
    button.title = /^# (.*)/.exec(example.model)?.[1] ?? "";
    button.addEventListener("click", () => open(example));
    examples.set(button, example);
  }
  ownButton.addEventListener("click", () => open(draft.kept("own") ?? draft.current()));
  byId("examples").append(...examples.keys(), ownButton);
  return exampleDraft("insurance", files);
}
