// Describes an element that has no source, and finds it again. When in doubt it finds nothing.

import { describeAgain, findAgain } from './app/finder.js';

/** @import { Locator } from './protocol.js' */

// Enough text to tell list entries apart, and little enough to store with every comment.
const TEXT_LENGTH = 200;

// Joins the selectors on either side of a shadow root.
const INTO_SHADOW = ' >>> ';

/** @param {Element} element */
const textOf = (element) => element.textContent.replace(/\s+/g, ' ').trim().slice(0, TEXT_LENGTH);

/**
 * @param {Element} element
 * @returns {string}
 */
function selectorOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const steps = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    const id = at.id && `#${CSS.escape(at.id)}`;
    if (id && root.querySelectorAll(id).length === 1) {
      steps.unshift(id);
      break;
    }
    const tag = at.localName;
    const alike = [...(at.parentNode?.children ?? [])].filter((sibling) => sibling.localName === tag);
    steps.unshift(CSS.escape(tag) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(at) + 1})` : ''));
    if (at === document.body) break;
  }
  return (root instanceof ShadowRoot ? selectorOf(root.host) + INTO_SHADOW : '') + steps.join(' > ');
}

/**
 * @param {Element} element
 * @returns {Locator}
 */
export function locatorOf(element) {
  // Without text, it takes all that an app's element has to tell it from its look-alikes.
  if (!textOf(element)) return describeAgain(element);
  return { selector: selectorOf(element), element: element.localName, text: textOf(element) };
}

/** @param {string} selector */
function select(selector) {
  /** @type {Element[]} */
  let found = [];
  /** @type {ParentNode[]} */
  let roots = [document];
  try {
    for (const part of selector.split(INTO_SHADOW)) {
      found = roots.flatMap((root) => [...root.querySelectorAll(part)]);
      roots = found.flatMap((element) => element.shadowRoot ?? []);
    }
  } catch {
    return []; // A queue can hold any string as a selector.
  }
  return found;
}

/**
 * An id names an element whatever it says. A position among siblings does so only while the text agrees; failing that,
 * the one sibling that has the text is taken to have moved.
 * @param {Locator} locator
 */
export function locate(locator) {
  if (locator.evidence) return findAgain(locator, () => {});
  const { selector, element, text } = locator;
  const found = select(selector).filter((candidate) => candidate.localName === element);
  if (found.length === 1 && (textOf(found[0]) === text || /^#\S+$/.test(selector))) return found[0];
  if (!text) return undefined;
  const moved = select(selector.replace(/:nth-of-type\(\d+\)/g, '')).filter((other) => textOf(other) === text);
  return moved.length === 1 ? moved[0] : undefined;
}
