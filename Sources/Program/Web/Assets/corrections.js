// Corrects an answer where it stands, by showing the form of its own page over this one.
import { all, post, reasonOf } from "./common.js";

/** @type {(form: HTMLFormElement) => void} */
function setUp(form) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    const fields = new URLSearchParams();
    new FormData(form).forEach((value, name) => fields.append(name, String(value)));
    try {
      await post(form.action, fields);
      location.reload();
    } catch (error) {
      Object.assign(all("[role=alert]", form)[0], { className: "notice bad text", textContent: reasonOf(error) });
    }
  };
}

/** @type {(address: string) => Promise<void>} */
async function open(address) {
  const text = await fetch(address).then((response) => response.text(), () => "");
  const form = new DOMParser().parseFromString(text, "text/html").querySelector("form[data-correction]");
  // Its own page says why there is none.
  if (!(form instanceof HTMLFormElement)) return location.assign(address);
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.append(form);
  dialog.onclose = () => dialog.remove();
  all("[data-close]", form)[0].onclick = (event) => {
    event.preventDefault();
    dialog.close();
  };
  setUp(form);
  dialog.showModal();
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
}

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a.correctable");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  void open(link.href);
});
