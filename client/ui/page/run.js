// One job at a time, from Run to its end.
import * as api from "./api.js";
import { byId } from "./dom.js";
import * as draft from "./draft.js";
import * as editor from "./editor.js";
import { fileName } from "./examples.js";
import { offerExports } from "./exports.js";
import { findPlace } from "./language.js";
import * as results from "./results.js";
import { blame } from "./settings.js";
import { inPageWords, messageOf } from "./wording.js";

let connection = new AbortController();

/** The job's id, while there is one to stop. */
let stoppable = "";

/** @param {string} id */
function setStoppable(id) {
  stoppable = id;
  byId("stop").ariaDisabled = String(!id);
  byId("progress").hidden = !id;
  byId("results").ariaBusy = String(Boolean(id));
}

/** @param {unknown} error */
export function showFailure(error) {
  const message = messageOf(error);
  byId("failure").textContent = inPageWords(message);
  byId("failure").scrollIntoView({ block: "nearest" });
  blame(message);
}

/**
 * @param {Update} last
 * @param {Draft} ran
 */
function conclude({ view, exports, failure }, ran) {
  if (view) results.show(view);
  offerExports(exports, fileName(ran));
  if (!failure) return;
  const place = failure.in_model && editor.text() === ran.model && findPlace(failure.message);
  if (!exports)
    byId("status").textContent = place ? `There is a mistake in line ${place.line} of the model.` : "";
  if (place) editor.showMistake(place, failure.message);
  else showFailure(failure.message);
}

/** @param {AbortSignal} signal */
async function follow(signal) {
  const ran = draft.current();
  const form = draft.toForm();
  const updates = await api.start(form, signal);
  setStoppable(form.id);
  let revealed = false;
  for await (const update of updates) {
    if (signal.aborted) return;
    if (!revealed && update.view?.tables.length) {
      revealed = true;
      results.reveal();
    }
    if (update.last) {
      byId("notice").textContent = "";
      conclude(update, ran);
      return;
    }
    if (update.notice) byId("notice").textContent = update.notice;
    if (update.view) results.showSoon(update.view);
  }
  throw new Error("mcpi-client ui ended during the run.");
}

/**
 * Cancels any job, and takes away what it showed.
 * @param {string} status
 */
export function reset(status) {
  connection.abort();
  setStoppable("");
  results.clear(status);
  offerExports(undefined, "");
  editor.clearMistake();
  blame("");
  byId("notice").textContent = byId("failure").textContent = "";
}

export async function run() {
  reset("Starting…");
  const { signal } = (connection = new AbortController());
  try {
    await follow(signal);
  } catch (error) {
    if (signal.aborted) return;
    byId("status").textContent = "";
    showFailure(error);
  }
  if (!signal.aborted) setStoppable("");
}

export function stop() {
  if (stoppable) api.stop(stoppable).catch(showFailure);
}
