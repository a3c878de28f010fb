// What the other scripts share.

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/**
 * What the scripts say, in the reader's language. Frame.swift lists them.
 * @type {Record<string, string>}
 */
export const words = JSON.parse(document.body.dataset.words || "{}");

/** @type {(error: unknown) => string} */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} address
 * @param {BodyInit} [body]
 * @returns {Promise<any>}
 */
export async function post(address, body) {
  const response = await fetch(address, { method: "POST", body, headers: { "X-Satchel": "1" } }).catch(() => {
    throw new Error(words.noAnswer);
  });
  const text = await response.text();
  if (response.ok) return JSON.parse(text);
  const error = text.startsWith("{") ? JSON.parse(text).error : { message: text, hint: "" };
  throw new Error(`${error.message} ${error.hint}`);
}

/** @type {(address: string, query: URLSearchParams) => string} */
export const withQuery = (address, query) => `${address}${address.includes("?") ? "&" : "?"}${query}`;

/** @type {(error: unknown) => void} */
export function showFailure(error) {
  const notice = Object.assign(document.createElement("div"), { className: "notice bad", textContent: reasonOf(error) });
  all("#news")[0].replaceChildren(notice);
}

/**
 * Sends a file, with the fields of the form that it is in.
 * @type {(address: string, form: HTMLElement, name: string, body: BodyInit) => Promise<any>}
 */
export function upload(address, form, name, body) {
  const query = new URLSearchParams({ name });
  if (form instanceof HTMLFormElement) new FormData(form).forEach((value, key) => query.append(key, String(value)));
  return post(withQuery(address, query), body);
}

/**
 * With no text, it says that all is saved.
 * @type {(text?: string, isBad?: boolean) => void}
 */
export function saySaved(text = "", isBad = false) {
  for (const bar of all("#saved")) {
    bar.textContent = text || bar.dataset.saved || "";
    bar.className = isBad ? "bad" : "";
  }
}
