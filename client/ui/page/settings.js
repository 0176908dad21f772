// The fields that every model has. Each is named after its flag.
import { byId, make } from "./dom.js";

/** @type {(HTMLInputElement | HTMLSelectElement)[]} */
const fields = [
  ...byId("settings").querySelectorAll("input"),
  ...byId("settings").querySelectorAll("select"),
];

/**
 * @param {Element} field
 * @returns {field is HTMLInputElement & {type: "checkbox"}}
 */
const isSwitch = (field) => field instanceof HTMLInputElement && field.type === "checkbox";

/** @param {string} flag */
const fieldOf = (flag) => fields.find(({ name }) => name === flag);

/** @returns {Settings} */
export function values() {
  return Object.fromEntries(
    fields.map((field) => [field.name, isSwitch(field) ? field.checked : field.value]),
  );
}

const DEFAULTS = values();

/** @param {Settings} changes From the defaults. */
export function restore(changes) {
  for (const field of fields) {
    const value = changes[field.name] ?? DEFAULTS[field.name];
    if (isSwitch(field)) field.checked = Boolean(value);
    else field.value = String(value);
  }
}

/** @param {string[]} names */
export function offerSamplers(names) {
  byId("sampler").append(...names.map((name) => make("option", {}, name)));
}

/** @param {Form} form */
export function addTo(form) {
  for (const field of fields) {
    if (form.pi && field.closest(".model-only")) continue;
    const value = isSwitch(field) ? "" : field.value.trim();
    if (isSwitch(field) ? field.checked : value) form.flags.push({ name: field.name, value });
  }
}

/** @param {string} flag */
export function labelOf(flag) {
  const words = [...(fieldOf(flag)?.labels?.[0].childNodes ?? [])].filter((node) => node instanceof Text);
  return words
    .map((node) => node.data)
    .join("")
    .trim();
}

/**
 * Marks the field that a message starts with, and no other.
 * @param {string} message
 */
export function blame(message) {
  for (const field of fields) {
    const blamed = message.startsWith(`--${field.name}:`);
    field.ariaInvalid = String(blamed);
    if (blamed) field.focus();
  }
}
