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

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

// Enough to tell one comment from another in a toast.
const EXCERPT = 24;

/**
 * The start of a text, in quotation marks.
 * @param {string} text
 */
export function excerpt(text, length = EXCERPT) {
  const letters = [...text.trim().replace(/\s+/g, ' ')];
  return letters.length ? `“${letters.slice(0, length).join('').trim()}${letters.length > length ? '…' : ''}”` : '';
}

/**
 * Returns a function that has `work` done once before the next paint, however often it is called.
 * @param {() => void} work
 */
export function oncePerFrame(work) {
  let frame = 0;
  return () => {
    if (frame) return;
    frame = requestAnimationFrame(() => {
      frame = 0;
      work();
    });
  };
}

// Longer than the gap between two scroll events of one gesture.
const SCROLL_PAUSE_MS = 120;

/**
 * Calls `listener` once the page has stopped scrolling. Safari before 26.2 has no `scrollend`.
 * @param {() => void} listener
 */
export function onScrollEnd(listener) {
  let timer = 0;
  addEventListener('scroll', () => {
    clearTimeout(timer);
    timer = setTimeout(listener, SCROLL_PAUSE_MS);
  });
}
