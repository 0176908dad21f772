// Ties the page's parts together.
import { enter } from "./api.js";
import { byId, onFileChosen, typedById } from "./dom.js";
import * as draft from "./draft.js";
import * as editor from "./editor.js";
import * as examples from "./examples.js";
import { onFileDropped, readModelFile, save } from "./files.js";
import * as params from "./params.js";
import { reset, run, showFailure, stop } from "./run.js";
import { offerSamplers } from "./settings.js";

const READY = "Press Run to estimate it.";

function noteChange() {
  draft.keep("draft", draft.current());
  examples.markCurrent();
}

/** @param {File} file */
async function openModel(file) {
  const name = file.name.replace(/\.\w+$/, "");
  examples.open({ ...draft.current(), name, pi: false, model: await readModelFile(file) });
  reset(READY);
}

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
  if (event.key === "Escape") stop();
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  run();
}

function listen() {
  editor.onChange(() => {
    params.follow(editor.text());
    noteChange();
  });
  byId("form").addEventListener("input", noteChange);
  byId("form").addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  byId("stop").addEventListener("click", stop);
  addEventListener("keydown", takeShortcut);
  addEventListener("hashchange", () => location.reload()); // A new token was pasted into this tab.

  byId("examples").addEventListener(
    "click",
    ({ target }) => target instanceof HTMLButtonElement && reset(READY),
  );
  byId("save-model").addEventListener("click", () =>
    save(`${examples.fileName(draft.current())}.mc`, editor.text()),
  );
  onFileChosen(typedById("open-model", HTMLInputElement), (file) => openModel(file).catch(showFailure));
  onFileDropped((file, target) => {
    byId("failure").textContent = "";
    (file.name.endsWith(".mc") ? openModel(file) : params.takeData(file, target)).catch(showFailure);
  });
}

let first = draft.kept("draft");
try {
  const about = await enter();
  byId("where").textContent = byId("where").title = `on ${about.where}`;
  offerSamplers(about.samplers);
  const example = examples.offer(about.examples);
  first ??= example;
} catch (error) {
  byId("status").textContent = "";
  showFailure(error);
}
if (first) draft.restore(first);
examples.markCurrent();
listen();
