// A field for each of the model's params.
import { DataField } from "./data_field.js";
import { byId } from "./dom.js";
import { findDeclarations } from "./language.js";
import { NumberField } from "./number_field.js";

/**
 * By kind and name. One outlives its declaration, which may be gone only while it is retyped.
 * @type {Map<string, NumberField | DataField>}
 */
const fields = new Map();

/** @type {string[]} */
let shownKeys = [];

const shownFields = () => [...fields].filter(([key]) => shownKeys.includes(key));

/** @param {string} model */
export function follow(model) {
  const elements = [];
  shownKeys = [];
  for (const { name, kind, value } of findDeclarations(model)) {
    const key = `${kind} ${name}`;
    const field =
      fields.get(key) ?? (kind === "number" ? new NumberField(name) : new DataField(name, kind === "matrix"));
    if (field instanceof NumberField) field.inModel = value;
    fields.set(key, field);
    shownKeys.push(key);
    elements.push(field.element);
  }
  byId("params").replaceChildren(...elements);
}

/** @returns {Record<string, Entry>} */
export function entries() {
  return Object.fromEntries(shownFields().map(([key, field]) => [key, field.entry]));
}

/**
 * @param {string} model
 * @param {Record<string, Entry>} saved
 */
export function restore(model, saved) {
  fields.clear();
  follow(model);
  for (const [key, field] of fields) field.entry = saved[key] ?? { text: "" };
}

/** @param {Form} form */
export function addTo(form) {
  for (const key of shownKeys) fields.get(key)?.addTo(form);
}

/**
 * It goes to the field that it fell on, or else to the first that is empty, or else to the only one.
 * @param {File} file
 * @param {Node} target
 */
export async function takeData(file, target) {
  const all = shownFields().flatMap(([, field]) => (field instanceof DataField ? [field] : []));
  if (all.length === 0) throw new Error(`To use ${file.name}, the model needs a line such as: param y[]`);
  const field = all.find((each) => each.element.contains(target)) ?? all.find((each) => !each.entry.file);
  if (!field && all.length > 1) throw new Error(`Drop ${file.name} on the field that it is for.`);
  await (field ?? all[0]).take(file);
}
