// Saves each edit as it is made, and shows what the server makes of it.
import { all, post, reasonOf, saySaved, words } from "./common.js";
import { redraw } from "./redraw.js";

/** @typedef {{html?: string, hidden?: string[], alsoAnswered?: Record<string, string>, faults?: {field: string, reason: string}[]}} FormState */

/**
 * The questions whose newest edit the server has not confirmed, each with whether the person is
 * still typing it.
 * @type {Map<HTMLElement, boolean>}
 */
const unsaved = new Map();
let isSearchDue = false;
let saving = Promise.resolve();

/** The places whose position has been asked for in the background. */
const located = new Set();

export const isAllSaved = () => unsaved.size === 0;

/** The browser's own tells the country too, unless the person has chosen another language than that. */
function readersLanguage() {
  const { lang } = document.documentElement;
  return lang === "en" || navigator.language.startsWith(lang) ? navigator.language : lang;
}

/** How the reader's language writes numbers, by the server's name for it. */
function numberCustom() {
  const sample = (12345.5).toLocaleString(readersLanguage());
  if (!sample.endsWith(",5")) return "unknown";
  return sample.includes(".") ? "groupingPoint" : "decimalComma";
}

/** @type {(question: ParentNode) => HTMLInputElement[]} */
const inputsOf = (question) =>
  /** @type {HTMLInputElement[]} */ (all("input:not([data-search]), textarea, select", question));

/** @type {(state: FormState, sent?: Element) => void} */
function showState({ html, hidden = [], faults = [], alsoAnswered = {} }, sent = undefined) {
  if (html !== undefined) {
    const fresh = Object.assign(document.createElement("template"), { innerHTML: html });
    redraw(all("#answers")[0], fresh.content, { sent, isUnsaved: (element) => element instanceof HTMLElement && unsaved.has(element) });
    return locateInBackground();
  }
  for (const question of all(".question")) {
    const field = question.dataset.field || "";
    question.hidden = hidden.includes(field);
    for (const [name, text] of Object.entries(alsoAnswered)) {
      if (name === field) inputsOf(question)[0].value = text;
    }
    const reasons = faults.filter((fault) => fault.field === field).map((fault) => fault.reason);
    for (const line of all(":scope > .fault", question)) line.textContent = reasons.join(" ");
  }
}

/** @type {(fields: string[][], question?: Element) => Promise<void>} */
async function send(fields, question = undefined) {
  const body = new URLSearchParams(fields);
  body.append("numbers", numberCustom());
  for (const box of /** @type {HTMLInputElement[]} */ (all("[data-search]"))) {
    body.append("searched", box.dataset.search || "");
    body.append("search", box.value);
  }
  isSearchDue = false;
  showState(await post(all("#answers")[0].dataset.action || "", body), question);
}

/** Edits go one at a time, in order. One that failed is tried again until it is saved. */
export function save() {
  saving = saving.then(async () => {
    for (const question of Array.from(unsaved.keys())) {
      const given = inputsOf(question).filter((input) => input.checked || !["radio", "checkbox"].includes(input.type));
      const fields = [["path", question.dataset.path || ""], ...given.map((input) => ["value", input.value])];
      if (unsaved.get(question)) fields.push(["typing", "1"]);
      unsaved.delete(question);
      try {
        await send(fields, question);
      } catch (error) {
        unsaved.set(question, false);
        return saySaved(`! ${words.notSaved} ${reasonOf(error)}`, true);
      }
    }
    if (isSearchDue) await send([]).catch((error) => saySaved(`! ${reasonOf(error)}`, true));
    else if (isAllSaved()) saySaved();
  });
  return saving;
}

/** @type {(element: Element, isTyping?: boolean) => void} */
function edited(element, isTyping = false) {
  const question = element.closest(".question");
  if (!(question instanceof HTMLElement) || element.closest("[data-attach]")) return;
  if (element.matches("[data-search]")) {
    isSearchDue = true;
  } else {
    unsaved.set(question, isTyping);
    saySaved(words.saving);
  }
  save();
}

// Positions

/** @type {(found: (numbers: Record<string, string>) => void, failed: () => void) => void} */
function findPosition(found, failed) {
  /** @type {(number: number | null, places: number) => string} */
  const text = (number, places) => (number === null ? "" : number.toFixed(places));
  navigator.geolocation.getCurrentPosition(
    ({ coords: { latitude, longitude, altitude, accuracy } }) =>
      found({ lat: text(latitude, 6), lon: text(longitude, 6), altitude: text(altitude, 1), accuracy: text(accuracy, 1) }),
    failed,
    { enableHighAccuracy: true, timeout: 20000 }
  );
}

/** @type {(button: HTMLElement) => void} */
function locate(button) {
  const group = button.parentElement || document.body;
  const guidance = all(".guidance", group)[0];
  guidance.textContent = words.locating;
  findPosition(
    (numbers) => {
      guidance.textContent = "";
      for (const [name, number] of Object.entries(numbers)) {
        for (const input of /** @type {HTMLInputElement[]} */ (all(`[data-part="${name}"], [data-field$=".${name}"] input`, group))) {
          input.value = number;
          edited(input);
        }
      }
      // A line or a shape gains a point.
      for (const list of /** @type {HTMLTextAreaElement[]} */ (all(":scope > label > textarea", group))) {
        list.value = `${list.value.trim()}\n${numbers.lat} ${numbers.lon} ${numbers.altitude || 0} ${numbers.accuracy}`.trim();
        edited(list);
      }
    },
    () => (guidance.textContent = words.noPosition)
  );
}

/** A form can ask for a position that nobody is shown. It goes without if there is none. */
function locateInBackground() {
  for (const place of all("[data-positions]").flatMap((list) => JSON.parse(list.dataset.positions || "[]"))) {
    const path = JSON.stringify(place);
    if (located.has(path)) continue;
    located.add(path);
    const goWithout = () => {};
    findPosition((numbers) => {
      const values = Object.values(numbers).map((number) => ["value", number]);
      saving = saving.then(() => send([["path", path], ...values])).catch(goWithout);
    }, goWithout);
  }
}

// Buttons

/** @type {(button: HTMLElement) => void} */
function clear(button) {
  for (const input of inputsOf(button.parentElement || button)) input.checked = false;
  edited(button);
}

/** @type {(button: HTMLElement) => void} */
function moveInRanking(button) {
  const row = button.closest("li");
  const neighbour = row && (button.dataset.move === "up" ? row.previousElementSibling : row.nextElementSibling);
  if (row && neighbour) row.insertAdjacentElement(button.dataset.move === "up" ? "afterend" : "beforebegin", neighbour);
  edited(button);
}

const typed = "textarea, [type=text], [type=password], [type=date], [type=month], [type=time], [type=datetime-local]";
document.addEventListener("input", ({ target }) => target instanceof Element && edited(target, target.matches(typed)));
document.addEventListener("change", ({ target }) => target instanceof Element && target.matches(typed) && edited(target));
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if ("locate" in target.dataset) locate(target);
  if ("clear" in target.dataset) clear(target);
  if ("move" in target.dataset) moveInRanking(target);
});
window.addEventListener("beforeunload", (event) => isAllSaved() || event.preventDefault());
setInterval(() => isAllSaved() || save(), 3000);
locateInBackground();
