// Follows syncs and imports.
import { all, post, showFailure, words } from "./common.js";

/** @typedef {{running: boolean, results: number, page: string, html: string}} JobState */

const isUnattended = "unattended" in document.body.dataset;
let shownResults = 0;

/** Draws those parts of the page again that a job can change. */
async function refresh() {
  if (all("[data-fresh]").length === 0) return;
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const fresh of all("[data-fresh]", page)) {
    for (const old of all(`[data-fresh="${fresh.dataset.fresh}"]`)) old.replaceWith(fresh);
  }
  await followIndexing();
}

/** Has the depot read the reports that its lists still lack. */
async function followIndexing() {
  const notice = all("[data-indexing]")[0];
  if (!notice) return;
  const bar = /** @type {HTMLProgressElement} */ (all("progress", notice)[0]);
  while (bar.value < bar.max) bar.value = bar.max - (await post("index")).left;
  // The person may be ticking or typing, so the page is not replaced under them.
  notice.replaceChildren(Object.assign(document.createElement("a"), { href: "", textContent: words.allRead }));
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
  const panel = all("#job")[0];
  const isOwn = job.running || (panel && panel.dataset.page === job.page);
  if (panel && !isOwn) panel.replaceChildren();
  const place = (isOwn && panel) || (isNew || (job.running && isUnattended) ? all("#news")[0] : null);
  if (place) place.innerHTML = job.html;
  if (job.running) return new Promise((resolve) => setTimeout(resolve, 300)).then(followJob);
  sessionStorage.setItem(key, String(job.results));
  const strip = await fetch("strip");
  if (strip.ok) all("#strip")[0].innerHTML = await strip.text();
  if (isNew) await refresh();
  shownResults = job.results;
}

/** A box starts on a stick with nobody pressing a button. */
async function awaitJob() {
  try {
    /** @type {JobState} */
    const job = await post("job");
    if (job.running || job.results !== shownResults) await followJob();
  } catch {
    // A phone drops off the Wi-Fi while it sleeps.
  }
  setTimeout(awaitJob, 1000);
}

const pickUpReceipts = () => post("pickup").then(followJob).catch(showFailure);

if (document.body.dataset.side) void followJob().catch(showFailure).then(() => (isUnattended ? awaitJob() : undefined));
if (document.body.dataset.side === "device") {
  document.addEventListener("visibilitychange", () => document.hidden || pickUpReceipts());
}
followIndexing().catch(showFailure);
