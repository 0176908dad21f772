// All that the user has entered, as one value that can be kept and put back.
import * as editor from "./editor.js";
import * as params from "./params.js";
import * as settings from "./settings.js";
import { recall, remember } from "./storage.js";

// A browser stores about five million characters, and two drafts are kept.
const MOST_KEPT_DATA = 2_000_000;

let name = "model";

/** @returns {Draft} */
export function current() {
  const pi = document.body.classList.contains("pi");
  return { name, pi, model: editor.text(), params: params.entries(), settings: settings.values() };
}

/** @param {Draft} draft */
export function restore(draft) {
  name = draft.name;
  document.body.classList.toggle("pi", draft.pi);
  editor.setText(draft.model);
  editor.refresh();
  params.restore(draft.model, draft.params);
  settings.restore(draft.settings);
  document.forms[0].dispatchEvent(new Event("input"));
}

/**
 * Large files are left out, so that there is always room for what was typed.
 * @param {string} key
 * @param {Draft} draft
 */
export function keep(key, draft) {
  const entries = Object.entries(draft.params);
  const fits = entries.reduce((sum, [, { file }]) => sum + (file?.content.length ?? 0), 0) <= MOST_KEPT_DATA;
  const typed = Object.fromEntries(entries.map(([field, entry]) => [field, { ...entry, file: undefined }]));
  remember(key, fits ? draft : { ...draft, params: typed });
}

/**
 * @param {string} key
 * @returns {Draft | null}
 */
export function kept(key) {
  return recall(key);
}

/** Throws an Error if a field is still to be filled. */
export function toForm() {
  const { pi, model } = current();
  /** @type {Form} */
  const form = { id: crypto.randomUUID(), pi, model, flags: [], uploads: [] };
  if (!pi) params.addTo(form);
  settings.addTo(form);
  return form;
}
