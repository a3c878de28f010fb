// Takes photos, files and signatures. Each belongs to the nearest element with `data-attach`.
import { save } from "./answers.js";
import { all, reasonOf, saySaved, upload, words } from "./common.js";

/**
 * The pads that have been drawn on, and are not yet attached.
 * @type {Set<HTMLCanvasElement>}
 */
const drawn = new Set();

/** @type {(element: Element) => HTMLElement} */
const holderOf = (element) => element.closest("[data-attach]") || document.body;

/** @type {(holder: HTMLElement, text: string) => void} */
const advise = (holder, text) => void (all(".guidance", holder)[0].textContent = text);

/** @type {(canvas: HTMLCanvasElement, name: string, type: string) => Promise<File>} */
const fileOf = (canvas, name, type) =>
  new Promise((resolve) => canvas.toBlob((blob) => resolve(new File(blob ? [blob] : [], name)), type, 0.92));

/**
 * Attaches every drawing, so that none is lost with the page. Says whether all went well.
 * @returns {Promise<boolean>}
 */
export async function saveDrawings() {
  for (const pad of Array.from(drawn)) {
    const holder = holderOf(pad);
    try {
      const file = await fileOf(pad, "drawing.png", "image/png");
      if (pad.isConnected) await upload(holder.dataset.attach || "", holder, file.name, file);
      drawn.delete(pad);
    } catch (error) {
      advise(holder, `${reasonOf(error)} ${words.startAgain}`);
    }
  }
  return drawn.size === 0;
}

/** @type {(holder: HTMLElement, files: File[]) => Promise<void>} */
async function attach(holder, files) {
  const notes = [];
  await save();
  saySaved(words.saving);
  for (const file of files) {
    try {
      const { warnings } = await upload(holder.dataset.attach || "", holder, file.name, new Blob([file]));
      for (const warning of warnings) notes.push(warning.message);
    } catch (error) {
      notes.push(reasonOf(error));
    }
  }
  sessionStorage.setItem(`guidance for ${holder.dataset.attach}`, notes.join(" "));
  if (await saveDrawings()) location.reload();
  else saySaved();
}

// The camera

/** @type {(holder: HTMLElement, isOn: boolean) => void} */
function showCamera(holder, isOn) {
  for (const part of all("video, [data-shutter]", holder)) part.hidden = !isOn;
  all("[data-camera]", holder)[0].hidden = isOn;
  advise(holder, isOn ? "" : words.noCamera);
}

/** @type {(holder: HTMLElement) => HTMLVideoElement} */
const videoOf = (holder) => /** @type {HTMLVideoElement} */ (all("video", holder)[0]);

/** @type {(holder: HTMLElement) => Promise<void>} */
async function startCamera(holder) {
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: { ideal: 4096 } } });
    stream.getVideoTracks()[0].onended = () => showCamera(holder, false);
    videoOf(holder).onloadeddata = () => showCamera(holder, true);
    videoOf(holder).srcObject = stream;
  } catch (error) {
    showCamera(holder, false);
  }
}

/** @type {(holder: HTMLElement) => Promise<void>} */
async function takePhoto(holder) {
  const video = videoOf(holder);
  const canvas = Object.assign(document.createElement("canvas"), { width: video.videoWidth, height: video.videoHeight });
  const context = canvas.getContext("2d");
  if (context) context.drawImage(video, 0, 0);
  const file = await fileOf(canvas, "camera.jpg", "image/jpeg");
  return file.size > 0 ? attach(holder, [file]) : showCamera(holder, false);
}

// The pad

/** @type {(pad: HTMLCanvasElement, start: PointerEvent) => void} */
function draw(pad, start) {
  const pen = pad.getContext("2d");
  if (!pen) return;
  if (!drawn.has(pad)) {
    // Ink on nothing would be invisible on a dark background.
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, pad.width, pad.height);
  }
  drawn.add(pad);
  Object.assign(pen, { lineWidth: 5, lineCap: "round", lineJoin: "round" });
  /** @type {(event: PointerEvent) => void} */
  const lineTo = ({ offsetX, offsetY }) => {
    pen.lineTo((offsetX * pad.width) / pad.clientWidth, (offsetY * pad.height) / pad.clientHeight);
    pen.stroke();
  };
  pen.beginPath();
  lineTo(start);
  pad.setPointerCapture(start.pointerId);
  pad.onpointermove = lineTo;
  pad.onlostpointercapture = () => (pad.onpointermove = null);
}

/** @type {(holder: HTMLElement) => void} */
function wipe(holder) {
  const pad = /** @type {HTMLCanvasElement} */ (all("canvas", holder)[0]);
  const pen = pad.getContext("2d");
  if (pen) pen.clearRect(0, 0, pad.width, pad.height);
  drawn.delete(pad);
  advise(holder, "");
}

document.addEventListener("pointerdown", (event) => event.target instanceof HTMLCanvasElement && draw(event.target, event));
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if ("camera" in target.dataset) startCamera(holderOf(target));
  if ("shutter" in target.dataset) takePhoto(holderOf(target));
  if ("wipe" in target.dataset) wipe(holderOf(target));
  if ("drawn" in target.dataset) attach(holderOf(target), []);
});
document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.files && target.closest("[data-attach]")) {
    attach(holderOf(target), Array.from(target.files));
  }
});
window.addEventListener("beforeunload", (event) => Array.from(drawn).some((pad) => pad.isConnected) && event.preventDefault());

for (const holder of all("[data-attach]")) {
  const key = `guidance for ${holder.dataset.attach}`;
  advise(holder, sessionStorage.getItem(key) || "");
  sessionStorage.removeItem(key);
  holder.onsubmit = (event) => event.preventDefault();
}
