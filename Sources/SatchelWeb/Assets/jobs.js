// Follows syncs and imports.
import { all, post, reasonOf } from "./common.js";

/** @typedef {{running: boolean, results: number, html: string}} JobState */

/** @type {(error: unknown) => void} */
function showFailure(error) {
  const notice = Object.assign(document.createElement("div"), { className: "notice bad", textContent: reasonOf(error) });
  all("#news")[0].replaceChildren(notice);
}

/**
 * Shows the job on its own page, and elsewhere each result that this tab has not yet shown.
 * @returns {Promise<void>}
 */
async function followJob() {
  /** @type {JobState} */
  const job = await post("job");
  const key = `results in ${new URL(".", location.href).pathname}`;
  const isNew = !job.running && job.results > Number(sessionStorage.getItem(key));
  const place = all("#job")[0] || (isNew ? all("#news")[0] : null);
  if (place) place.innerHTML = job.html;
  if (job.running) return void setTimeout(() => followJob().catch(showFailure), 300);
  sessionStorage.setItem(key, String(job.results));
  const strip = await fetch("strip");
  if (strip.ok) all("#strip")[0].innerHTML = await strip.text();
}

const pickUpReceipts = () => post("pickup").then(followJob).catch(showFailure);

if (document.body.dataset.side) followJob().catch(showFailure);
if (document.body.dataset.side === "device") {
  document.addEventListener("visibilitychange", () => document.hidden || pickUpReceipts());
}
