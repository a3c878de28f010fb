// Ticking the rows of a list, and asking for a reason where a button needs one.
import { all } from "./common.js";

/** @type {(form: HTMLElement) => void} */
function setUpTicks(form) {
  const boxes = (/** @type {string} */ selector) => /** @type {HTMLInputElement[]} */ (all(selector, form));
  const rows = boxes("tbody input[type=checkbox]");
  const [tickAll] = boxes("[data-tick-all]");
  const [everyPage] = boxes("[name=all]");
  const [counter] = all("[data-ticked]", form);
  if (!counter) return;
  const unticked = counter.textContent;
  const count = () => {
    const ticked = rows.filter((box) => box.checked).length;
    const isAll = Boolean(everyPage && everyPage.checked);
    tickAll.checked = ticked === rows.length;
    counter.textContent = ticked > 0 && !isAll ? `${unticked} (${ticked})` : unticked;
    form.classList.toggle("ticked", ticked > 0);
  };
  form.onchange = ({ target }) => {
    const box = /** @type {HTMLInputElement} */ (target);
    if (box === tickAll || box === everyPage) rows.forEach((row) => (row.checked = box.checked));
    if (everyPage && rows.some((row) => !row.checked)) everyPage.checked = false;
    count();
  };
  count();
}

all("form[data-ticks]").forEach(setUpTicks);
for (const button of /** @type {HTMLButtonElement[]} */ (all("button[name=mark]"))) {
  const reason = /** @type {HTMLTextAreaElement} */ (button.form && button.form.elements.namedItem("reason"));
  button.onclick = () => void (reason.required = "needsReason" in button.dataset);
}
