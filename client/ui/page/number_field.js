// The field of a param or a const: a value in place of the model's, or several to sweep.
import { make } from "./dom.js";

export class NumberField {
  #name;
  #value = make("input");
  #sweep = make("input", { type: "checkbox" });
  #inModel = "";

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
    this.#value.id = `param-${name}`;
    this.#sweep.ariaLabel = `Sweep ${name}`;
    this.#sweep.addEventListener("change", () => this.#hint());
    this.element = make(
      "div",
      { className: "param" },
      make("label", { className: "name", htmlFor: this.#value.id, title: name }, name),
      make("label", { className: "check" }, this.#sweep, "sweep"),
      this.#value,
    );
  }

  /** @param {string} value */
  set inModel(value) {
    this.#inModel = value;
    this.#hint();
  }

  /** @returns {Entry} */
  get entry() {
    return { text: this.#value.value, sweep: this.#sweep.checked };
  }

  set entry({ text, sweep = false }) {
    this.#value.value = text;
    this.#sweep.checked = sweep;
    this.#hint();
  }

  /** @param {Form} form */
  addTo(form) {
    const value = this.#value.value.trim();
    if (!value && this.#sweep.checked) {
      throw new Error(`Give the values of ${this.#name} to sweep, as FROM:TO:STEP or A,B,C.`);
    }
    if (value.includes(":") && !this.#sweep.checked) {
      throw new Error(`Tick “sweep” to give ${this.#name} several values.`);
    }
    if (value)
      form.flags.push({ name: this.#sweep.checked ? "sweep" : "set", value: `${this.#name}=${value}` });
  }

  #hint() {
    this.#value.placeholder = this.#sweep.checked ? "from:to:step" : this.#inModel;
  }
}
