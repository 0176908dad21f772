// What can be taken away from a run that has ended.
import { byId, make } from "./dom.js";
import { save } from "./files.js";

const COPIED_MILLISECONDS = 1500;

/** @type {Exports} */
const NOTHING = { csv: "", command: "", python: "", caveats: [] };

let offered = NOTHING;
let name = "";

/**
 * @param {Exports | undefined} exports
 * @param {string} modelName
 */
export function offerExports(exports, modelName) {
  offered = exports ?? NOTHING;
  name = modelName;
  byId("exports").hidden = byId("repeat").hidden = !exports;
  byId("command").textContent = offered.command;
  byId("python").textContent = offered.python;
  byId("caveats").replaceChildren(...offered.caveats.map((caveat) => make("li", {}, caveat)));
}

byId("save-csv").addEventListener("click", () => save(`${name}-results.csv`, offered.csv));

for (const what of /** @type {const} */ (["command", "python"])) {
  const button = byId(`copy-${what}`);
  const label = button.textContent;
  button.addEventListener("click", async () => {
    const copied = await navigator.clipboard.writeText(offered[what]).then(
      () => true,
      () => false,
    );
    button.textContent = copied ? "Copied" : "Not allowed; copy it below";
    setTimeout(() => (button.textContent = label), COPIED_MILLISECONDS);
    if (!copied || offered.caveats.length > 0) byId("repeat").setAttribute("open", "");
  });
}
