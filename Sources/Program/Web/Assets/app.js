// The server draws every page and applies every rule. The scripts save edits as they are made, and
// reach what only a script can: the camera, the position, files and progress.
import { isAllSaved, save } from "./answers.js";
import { all } from "./common.js";
import "./corrections.js";
import "./idle.js";
import "./jobs.js";
import "./lists.js";
import "./map.js";
import { saveDrawings } from "./photos.js";
import "./previews.js";

/** Goes to the question that the address names, once. */
function focusNamedField() {
  const address = new URL(location.href);
  const name = `${address.searchParams.get("field")}.`;
  const question = all("[data-field]").filter(({ dataset }) => name.startsWith(`${dataset.field}.`)).pop();
  if (!question) return;
  question.scrollIntoView();
  for (const control of all("input, textarea, select, button", question).slice(0, 1)) control.focus({ preventScroll: true });
  address.searchParams.delete("field");
  history.replaceState(null, "", address.href);
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if ("back" in target.dataset) history.back();
  if ("print" in target.dataset) print();
});
document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented) return;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  if (all("#answers").length === 0) return;
  // Nobody leaves a step with an edit that is not saved.
  event.preventDefault();
  await save();
  if ((await saveDrawings()) && isAllSaved()) form.submit();
});

document.addEventListener("change", ({ target }) => {
  const form = target instanceof HTMLElement && target.closest("form[data-submit]");
  if (form instanceof HTMLFormElement) form.requestSubmit();
});
focusNamedField();
