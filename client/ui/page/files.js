// Files, in and out of the page.
import { make } from "./dom.js";

/**
 * @param {File} file
 * @param {number} most
 * @param {string} inWords
 */
function checkSize(file, most, inWords) {
  if (file.size > most) throw new Error(`${file.name} is larger than the limit of ${inWords}`);
}

/** @param {File} file */
export function readModelFile(file) {
  checkSize(file, 256 << 10, "256 KiB");
  return file.text();
}

/**
 * Its bytes as they are, for mcpi-client's own reader.
 * @param {File} file
 * @returns {Promise<DataFile>}
 */
export function readDataFile(file) {
  checkSize(file, 16 << 20, "16 MiB");
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`cannot read ${file.name}: ${reader.error?.message}`));
    reader.readAsDataURL(file);
  });
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * Hears of a file that is dropped anywhere on the page.
 * @param {(file: File, target: Node) => void} take
 */
export function onFileDropped(take) {
  /** @param {DragEvent} event */
  const follow = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer.files[0], /** @type {Node} */ (event.target));
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, follow);
}
