// The field of a `param y[]` or `param m[,]`: a file, and a preview of what mcpi-client reads from it.
import { preview } from "./api.js";
import { make, onFileChosen } from "./dom.js";
import { readDataFile } from "./files.js";
import { inPageWords, messageOf } from "./wording.js";

export class DataField {
  #param;
  #matrix;
  /** @type {DataFile | undefined} */
  #file;
  #fileName = make("span", { className: "file-name" });
  #part = make("input");
  #preview = make("div", { className: "scroller" });
  #account = make("p", { className: "account", role: "status" });
  #doubt = make("p", { className: "warning" });
  #problem = make("p", { className: "problem", role: "alert" });
  #previews = 0;

  /**
   * @param {string} param
   * @param {boolean} matrix
   */
  constructor(param, matrix) {
    this.#param = param;
    this.#matrix = matrix;
    const chooser = make("input", { type: "file", ariaLabel: `Choose a file for ${param}` });
    onFileChosen(chooser, (file) => this.take(file));
    this.#part.placeholder = matrix ? "range, as B2:F6" : "column or range";
    this.#part.ariaLabel = `The column or range for ${param}`;
    this.#part.addEventListener("change", () => this.#show());
    const choice = make(
      "div",
      { className: "choice" },
      make("span", { className: "name" }, param + (matrix ? "[,]" : "[]")),
      this.#fileName,
      this.#part,
      make("label", { className: "button" }, "Choose…", chooser),
    );
    const findings = [this.#account, this.#preview, this.#doubt, this.#problem];
    this.element = make("div", { className: "data", id: `data-${param}` }, choice, ...findings);
    this.#show();
  }

  /** @returns {Entry} */
  get entry() {
    return { text: this.#part.value, file: this.#file };
  }

  set entry({ text, file }) {
    this.#part.value = text;
    this.#file = file;
    this.#show();
  }

  /** @param {File} file */
  async take(file) {
    try {
      this.entry = { text: this.#part.value, file: await readDataFile(file) };
      this.element.dispatchEvent(new Event("input", { bubbles: true }));
    } catch (error) {
      this.#problem.textContent = messageOf(error);
    }
  }

  /** @param {Form} form */
  addTo(form) {
    if (!this.#file) throw new Error(`${this.#param} has no data. Drop a CSV file on its field.`);
    form.uploads.push(this.#upload(this.#file));
  }

  /** @param {DataFile} file */
  #upload(file) {
    return { ...file, param: this.#param, matrix: this.#matrix, part: this.#part.value.trim() };
  }

  async #show() {
    const turn = ++this.#previews;
    this.#fileName.textContent = this.#file?.name ?? "Drop a CSV file here";
    this.#part.hidden = !this.#file;
    /** @type {Preview} */
    let found = { account: "", doubt: "", rows: [] };
    let problem = "";
    try {
      if (this.#file) found = await preview(this.#upload(this.#file));
    } catch (error) {
      problem = messageOf(error);
    }
    if (turn !== this.#previews) return;

    const rows = found.rows.map(({ cells }) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell))));
    this.#preview.replaceChildren(make("table", {}, ...rows));
    this.#preview.hidden = rows.length === 0;
    this.#account.textContent = found.account && `Read ${found.account}`;
    this.#doubt.textContent = inPageWords(found.doubt);
    this.#problem.textContent = inPageWords(problem);
  }
}
