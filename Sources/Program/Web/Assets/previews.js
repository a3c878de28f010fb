// Shows what a file would change at the depot, and applies it on request.
import { all, reasonOf, upload, words } from "./common.js";

/** @type {(form: HTMLFormElement) => void} */
function setUpPreview(form) {
  const choosers = /** @type {HTMLInputElement[]} */ (all("input[type=file]", form));
  const preview = all(".preview", form)[0];
  let newest = 0;

  /** @type {(isApplying: boolean) => Promise<void>} */
  const send = async (isApplying) => {
    const [forms, ...others] = choosers.map((chooser) => Array.from(chooser.files || []));
    const [file, media] = [forms[0], others.flat()];
    const turn = ++newest;
    const parts = new FormData();
    for (const part of file ? [file, ...media] : []) parts.append("file", part);
    const address = form.action + (isApplying ? "?apply=1" : "");
    // It reads the form's fields at once, those in the preview too.
    const reply = file && upload(address, form, file.name, media.length > 0 ? parts : new Blob([file]));
    preview.className = "preview";
    preview.textContent = file ? words.reading : media.length > 0 ? words.chooseForm : "";
    if (!reply) return;
    try {
      const { html } = await reply;
      if (isApplying && !html) return location.reload();
      if (turn !== newest && !isApplying) return;
      preview.innerHTML = html;
      for (const button of all("[data-apply]", preview)) button.onclick = () => form.reportValidity() && send(true);
      // What it then shows is shown only once, so nothing may replace it.
      if (isApplying) form.replaceWith(preview);
    } catch (error) {
      if (turn !== newest) return;
      preview.className = "preview notice bad text";
      preview.textContent = reasonOf(error);
    }
  };

  // So that choosing the same file again, once it is corrected, counts as a change.
  for (const chooser of choosers) chooser.onclick = () => (chooser.value = "");
  // What is ticked in a preview, and who signs, matter only when that is applied.
  form.onchange = ({ target }) => {
    if (!(target instanceof Element && target.closest(".preview, [data-signature]"))) void send(false);
  };
  form.onsubmit = (event) => event.preventDefault();
}

for (const form of Array.from(document.forms)) {
  if ("upload" in form.dataset) setUpPreview(form);
}
