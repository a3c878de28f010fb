// Brings part of the page into line with new markup. What is the same stays as it is, so the focus,
// the scroll position, a running camera and a half-made signature are not disturbed.

/**
 * @typedef {object} Edits
 * @property {Element} [sent] The question whose edit the markup answers.
 * @property {(element: Element) => boolean} isUnsaved Whether an element has changed again since.
 */

/** @type {(node: Node) => string} */
function keyOf(node) {
  if (!(node instanceof HTMLElement)) return node.nodeName;
  return [node.tagName, node.className, node.dataset.field, node.dataset.key, node.dataset.attach].join(" ");
}

/** @type {(old: Element, fresh: Element) => void} */
function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    // Whether a hint is folded out is the person's choice.
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of Array.from(fresh.attributes)) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

/** @type {(old: Node, fresh: Node, edits: Edits) => void} */
function update(old, fresh, edits) {
  if (!(old instanceof HTMLElement && fresh instanceof HTMLElement)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if ("keep" in old.dataset || edits.isUnsaved(old)) return;
  // Only in the question that was edited can the controls differ from their markup.
  const isEdited = edits.sent && (old.contains(edits.sent) || edits.sent.contains(old));
  if (!isEdited && old.isEqualNode(fresh)) return;
  const [control, { value, checked }] = /** @type {HTMLInputElement[]} */ ([old, fresh]);
  const isTypedIn = old === document.activeElement && old.matches("textarea, input:not([type=radio]):not([type=checkbox])");
  if (isTypedIn || old.matches("[data-search]")) return;
  copyAttributes(old, fresh);
  redraw(old, fresh, edits);
  if (old.matches("input, textarea, select") && control.value !== value) control.value = value;
  if (old.matches("input")) control.checked = checked;
}

/**
 * @param {Node} parent
 * @param {Node} fresh Has the children that `parent` is to have.
 * @param {Edits} edits
 */
export function redraw(parent, fresh, edits) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of Array.from(parent.childNodes)) {
    const alike = spare.get(keyOf(node)) || [];
    alike.push(node);
    spare.set(keyOf(node), alike);
  }
  const wanted = Array.from(fresh.childNodes).map((node) => {
    const old = (spare.get(keyOf(node)) || []).shift();
    if (old) update(old, node, edits);
    return old || node;
  });
  spare.forEach((nodes) => nodes.forEach((node) => node.remove()));
  wanted.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] || null);
  });
}
