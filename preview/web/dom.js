// Small helpers for finding and making elements.

/**
 * The element of the page's own markup that a selector names.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function find(selector, root = document, kind) {
  const found = root.querySelector(selector);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${selector}`);
  return /** @type {T} */ (found);
}

/** @param {string} id */
export function fromTemplate(id) {
  const { content } = /** @type {HTMLTemplateElement} */ (document.getElementById(id));
  return /** @type {HTMLElement} */ (document.importNode(content.children[0], true));
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children Strings become text.
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * Sets the text of an element, and hides it when there is none.
 * @param {HTMLElement} node
 * @param {string} text
 */
export function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
  node.hidden = !text;
}

/**
 * Calls `actions[name]` when a button with `data-action="name"` inside `root` is pressed.
 * @param {HTMLElement} root
 * @param {Record<string, (button: HTMLElement) => unknown>} actions
 */
export function onAction(root, actions) {
  root.addEventListener('click', (event) => {
    const button = event.target instanceof Element && event.target.closest('button[data-action]');
    if (button instanceof HTMLElement) actions[button.dataset.action ?? '']?.(button);
  });
}
