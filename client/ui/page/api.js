// Calls to mcpi-client. Each throws an Error whose message is for the user.

const GONE = "mcpi-client ui does not answer. If it has ended, save your model and start it again.";

/** @param {string} name */
function fromAddress(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name);
}

/**
 * @param {string} call
 * @param {object} message
 * @param {{signal?: AbortSignal, secret?: string | null}} options
 */
async function post(call, message, { signal, secret = fromAddress("token") } = {}) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(secret ?? "")}` };
  const request = { method: "POST", headers, body: JSON.stringify(message), signal };
  const response = await fetch(`/api/${call}`, request).catch(() => Promise.reject(new Error(GONE)));
  if (!response.ok) throw new Error((await response.json()).failure.message);
  return response;
}

/**
 * The token stays in the address, so that a reload finds it.
 * @returns {Promise<About>}
 */
export async function enter() {
  const ticket = fromAddress("ticket");
  if (ticket) {
    const { token } = await (await post("enter", {}, { secret: ticket })).json();
    history.replaceState(null, "", `#token=${token}`);
  }
  return (await post("about", {})).json();
}

/**
 * @param {Upload} upload
 * @returns {Promise<Preview>}
 */
export async function preview(upload) {
  return (await post("preview", upload)).json();
}

/** @param {string} id */
export async function stop(id) {
  await post("stop", { id });
}

/**
 * Starts a job, which lasts no longer than its connection.
 * @param {Form} form
 * @param {AbortSignal} signal
 */
export async function start(form, signal) {
  return readUpdates(await post("run", form, { signal }));
}

/**
 * @param {Response} response
 * @returns {AsyncGenerator<Update>}
 */
async function* readUpdates(response) {
  const reader = /** @type {ReadableStream} */ (response.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch(() => Promise.reject(new Error(GONE)));
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}
