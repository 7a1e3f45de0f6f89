// Finds an element of an HTML file that has no source. When in doubt it finds nothing.

import { findAgain } from './app/finder.js';
import { loosened, select } from './app/selectors.js';

/** @import { Locator } from './protocol.js' */

// Enough text to tell list entries apart, and little enough to store with every comment.
const TEXT_LENGTH = 200;

/** @param {Element} element */
const textOf = (element) => element.textContent.replace(/\s+/g, ' ').trim().slice(0, TEXT_LENGTH);

/**
 * A locator with evidence is found as an app's is. One from format version 1 may have only a selector and a text.
 * Then an id names an element whatever it says. A position among siblings does so only while the text agrees; failing that,
 * the one sibling that has the text is taken to have moved.
 * @param {Locator} locator
 * @param {Element} [anchored] The source element that the mark is anchored on. A script may only have written its text.
 */
export function locate(locator, anchored) {
  if (anchored && select(locator.selector).includes(anchored)) return anchored;
  if (locator.evidence) return findAgain(locator, () => {});
  const { selector, element, text } = locator;
  const found = select(selector).filter((candidate) => candidate.localName === element);
  if (found.length === 1 && (textOf(found[0]) === text || /^#\S+$/.test(selector))) return found[0];
  if (!text) return undefined;
  const moved = select(loosened(selector)).filter((other) => textOf(other) === text);
  return moved.length === 1 ? moved[0] : undefined;
}
