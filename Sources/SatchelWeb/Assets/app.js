// The server draws every page and applies every rule. This saves edits as they are made, and
// reaches what only a script can: the camera, the position, files and progress.

/** @typedef {{hidden: string[], faults: {field: string, reason: string}[]}} FormState */
/** @typedef {{running: boolean, results: number, html: string}} JobState */

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/** @type {(error: unknown) => string} */
const reasonOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} address
 * @param {BodyInit} [body]
 * @returns {Promise<any>}
 */
async function post(address, body) {
  const response = await fetch(address, { method: "POST", body, headers: { "X-Satchel": "1" } }).catch(() => {
    throw new Error("Satchel is not answering. Start it again.");
  });
  const text = await response.text();
  if (response.ok) return JSON.parse(text);
  const error = text.startsWith("{") ? JSON.parse(text).error : { message: text, hint: "" };
  throw new Error(`${error.message} ${error.hint}`);
}

// Saving answers

/**
 * The questions whose newest edit the server has not confirmed.
 * @type {Set<HTMLElement>}
 */
const unsaved = new Set();
let saving = Promise.resolve();

/** @type {(text: string, isBad?: boolean) => void} */
function saySaved(text, isBad = false) {
  for (const bar of all("#saved")) {
    bar.textContent = text;
    bar.className = isBad ? "bad" : "";
  }
}

/**
 * A time is stored with this device's offset from UTC.
 * @type {(input: HTMLInputElement) => string}
 */
function valueOf(input) {
  if (!input.value || !["time", "datetime-local"].includes(input.type)) return input.value;
  const offset = -(input.type === "time" ? new Date() : new Date(input.value)).getTimezoneOffset();
  const [hours, minutes] = [Math.floor(Math.abs(offset) / 60), Math.abs(offset) % 60].map((n) => String(n).padStart(2, "0"));
  return `${input.value}:00${offset < 0 ? "-" : "+"}${hours}:${minutes}`;
}

/** @type {(question: ParentNode) => HTMLInputElement[]} */
const inputsOf = (question) => /** @type {HTMLInputElement[]} */ (all("input, textarea", question));

/** @type {(state: FormState) => void} */
function showState(state) {
  for (const question of all(".question")) {
    const field = question.dataset.field || "";
    question.hidden = state.hidden.includes(field);
    const reasons = state.faults.filter((fault) => fault.field === field).map((fault) => `This ${fault.reason}.`);
    for (const line of all(":scope > .fault", question)) line.textContent = reasons.join(" ");
  }
}

/** Edits go one at a time, in order. One that failed is tried again until it is saved. */
function save() {
  saving = saving.then(async () => {
    for (const question of Array.from(unsaved)) {
      const body = new URLSearchParams({ path: question.dataset.path || "" });
      if (new URLSearchParams(location.search).has("check")) body.append("check", "1");
      for (const input of inputsOf(question)) {
        if (input.checked || !["radio", "checkbox"].includes(input.type)) body.append("value", valueOf(input));
      }
      unsaved.delete(question);
      try {
        showState(await post(all("#answers")[0].dataset.action || "", body));
      } catch (error) {
        unsaved.add(question);
        return saySaved(`! NOT SAVED. ${reasonOf(error)}`, true);
      }
    }
    if (unsaved.size === 0) saySaved("✓ Saved");
  });
  return saving;
}

/** @type {(element: Element) => void} */
function edited(element) {
  const question = element.closest(".question");
  if (!(question instanceof HTMLElement)) return;
  unsaved.add(question);
  saySaved("Saving…");
  save();
}

/** @type {(button: HTMLElement) => void} */
function locate(button) {
  const group = button.parentElement || document.body;
  const guidance = all(".guidance", group)[0];
  guidance.textContent = "";
  navigator.geolocation.getCurrentPosition(
    ({ coords }) => {
      for (const [name, degrees] of Object.entries({ lat: coords.latitude, lon: coords.longitude })) {
        const input = inputsOf(all(`[data-field$=".${name}"]`, group)[0])[0];
        input.value = degrees.toFixed(6);
        edited(input);
      }
    },
    () => (guidance.textContent = "Your position is not available. Allow location for this page, or type it in."),
    { enableHighAccuracy: true, timeout: 20000 }
  );
}

// Photos and other files

/** @type {(form: HTMLFormElement, file: File, extra?: string) => Promise<any>} */
function upload(form, file, extra = "") {
  const query = new URLSearchParams({ name: file.name });
  new FormData(form).forEach((value, name) => query.append(name, String(value)));
  return post(`${form.action}&${query}${extra}`, new Blob([file]));
}

/** @type {(form: HTMLFormElement, files: File[]) => Promise<void>} */
async function attach(form, files) {
  const notes = [];
  saySaved("Saving…");
  for (const file of files) {
    try {
      for (const warning of (await upload(form, file)).warnings) notes.push(warning.message);
    } catch (error) {
      notes.push(reasonOf(error));
    }
  }
  sessionStorage.setItem("guidance", notes.join(" "));
  location.reload();
}

/** @type {(form: HTMLFormElement) => void} */
function setUpPhotos(form) {
  const [guidance, camera, shutter] = [".guidance", "#camera", "#shutter"].map((selector) => all(selector, form)[0]);
  const video = /** @type {HTMLVideoElement} */ (all("video", form)[0]);
  const chooser = inputsOf(form).filter((input) => input.type === "file")[0];
  /** @type {(isOn: boolean) => void} */
  const show = (isOn) => {
    video.hidden = shutter.hidden = !isOn;
    camera.hidden = isOn;
    guidance.textContent = isOn ? "" : "The camera is not available. Allow it for this page, choose files, or go on without photos.";
  };
  guidance.textContent = sessionStorage.getItem("guidance");
  sessionStorage.removeItem("guidance");
  form.onsubmit = (event) => event.preventDefault();
  chooser.onchange = () => attach(form, Array.from(chooser.files || []));
  camera.onclick = async () => {
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: { ideal: 4096 } } });
      stream.getVideoTracks()[0].onended = () => show(false);
      video.onloadeddata = () => show(true);
      video.srcObject = stream;
    } catch (error) {
      show(false);
    }
  };
  shutter.onclick = () => {
    const canvas = Object.assign(document.createElement("canvas"), { width: video.videoWidth, height: video.videoHeight });
    const context = canvas.getContext("2d");
    if (context) context.drawImage(video, 0, 0);
    canvas.toBlob((blob) => (blob ? attach(form, [new File([blob], "camera.jpg")]) : show(false)), "image/jpeg", 0.92);
  };
}

/**
 * Shows what a file would change, and applies it on request.
 * @type {(form: HTMLFormElement) => void}
 */
function setUpPreview(form) {
  const [chooser, preview] = [inputsOf(form)[0], all(".preview", form)[0]];
  /** @type {(file: File, extra?: string) => Promise<void>} */
  const send = async (file, extra) => {
    try {
      const { html } = await upload(form, file, extra);
      if (extra) return location.reload();
      preview.className = "preview";
      preview.innerHTML = html;
      all("[data-apply]", preview)[0].onclick = () => send(file, "&apply=1");
    } catch (error) {
      preview.className = "preview notice bad text";
      preview.textContent = reasonOf(error);
    }
  };
  // So that choosing the same file again, once it is corrected, counts as a change.
  chooser.onclick = () => (chooser.value = "");
  form.onchange = () => chooser.files && chooser.files[0] && send(chooser.files[0]);
}

// Syncs and imports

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

document.addEventListener("input", ({ target }) => target instanceof Element && edited(target));
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if ("back" in target.dataset) history.back();
  if ("locate" in target.dataset) locate(target);
  if ("clear" in target.dataset && target.parentElement) {
    for (const input of inputsOf(target.parentElement)) input.checked = false;
    edited(target);
  }
});
document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented) return;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  if (all("#answers").length === 0) return;
  // Nobody leaves a step with an edit that is not saved.
  event.preventDefault();
  await save();
  if (unsaved.size === 0) form.submit();
});
window.addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
setInterval(() => unsaved.size > 0 && save(), 3000);

for (const form of Array.from(document.forms)) {
  if (form.id === "photos") setUpPhotos(form);
  if ("upload" in form.dataset) setUpPreview(form);
  if ("submit" in form.dataset) form.onchange = () => form.requestSubmit();
}
const faulty = new URLSearchParams(location.search).get("field");
const question = all(".question").filter(({ dataset }) => `${faulty}.`.startsWith(`${dataset.field}.`)).pop();
if (question) all("input, textarea, button", question)[0].focus();
if (document.body.dataset.side) followJob().catch(showFailure);
if (document.body.dataset.side === "device") {
  document.addEventListener("visibilitychange", () => document.hidden || pickUpReceipts());
}
