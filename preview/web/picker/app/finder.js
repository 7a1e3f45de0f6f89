// Finds an app's element again by its evidence. When in doubt it finds nothing.

import { contentsOf, piecesOf, positionIn } from '../text.js';
import { findInChart } from './chart.js';
import {
  agrees,
  attributesOf,
  entryOf,
  inContext,
  inLayer,
  keptText,
  othersOf,
  phrasesIn,
  ROWS,
  rowOf,
} from './evidence.js';
import { isOpen } from './layers.js';
import { loosened, select, stretched } from './selectors.js';
import { drawingOf, keyOf, shapeOf } from './traits.js';

/** @import { Evidence, Traits } from './evidence.js' */
/** @import { Locator } from '../protocol.js' */
/** @typedef {{ peers: Element[], agreeing: Element[], there?: Element, edited?: boolean }} Candidates */

/**
 * Whether an element's row has been edited where it stands: the other rows are as they were, and it has no new key.
 * @param {Element} element
 * @param {Element[]} peers
 * @param {Evidence} known
 */
function isRowEdited(element, peers, { row }) {
  if (!row || rowOf(element, peers)?.others !== row.others) return false;
  return !row.key || keyOf(entryOf(element)) === row.key;
}

/**
 * Whether two texts are one text at two times: they differ only in their numbers, or keep most of their words.
 * @param {string} before
 * @param {string} now
 */
function isRewording(before, now) {
  const [old, fresh] = [before, now].map((text) => text.replace(/\d+/g, '0').split(' '));
  return old.filter((word) => fresh.includes(word)).length > Math.max(old.length, fresh.length) / 2;
}

/**
 * Whether a field's label has changed only in its capitals and hyphens.
 * @param {Element} field
 * @param {Evidence} known
 */
function isRespelled(field, known) {
  const letters = (/** @type {string} */ text) => text.toLowerCase().replace(/(?<=\p{L})-(?=\p{L})/gu, '');
  const label = field.closest('label');
  if (!label || field.closest(ROWS) || !agrees(field, { ...known, context: undefined })) return false;
  return letters(keptText(label)) === letters(String(known.context?.text));
}

/**
 * Finds an element without text. It is followed only by a name, since a colour or a size can pass to its neighbour.
 * @param {Evidence} known
 * @param {Traits} traits
 * @param {Candidates} page
 */
function findTextless(known, traits, { peers, agreeing, there, edited }) {
  if (traits.key !== undefined || (known.twins === 1 && agreeing.length)) {
    const named = agreeing.filter((peer) => traits.key === undefined || keyOf(peer) === traits.key);
    return named.length === 1 ? named[0] : undefined;
  }
  if (!there) return undefined;
  const unchanged = agreeing.includes(there) && shapeOf(there) === traits.shape;
  if (unchanged && drawingOf(agreeing, there) === traits.twins) return there;
  const respelled = peers.filter((peer) => isRespelled(peer, known));
  if (respelled.length === 1 && respelled[0] === there && othersOf(peers, there) === known.others) return there;
  return edited && inContext(there, known) && drawingOf(peers, there) === traits.peers ? there : undefined;
}

/**
 * @param {Locator} locator
 * @param {Evidence} known
 * @param {(root: ShadowRoot) => void} entered
 */
function findElement({ selector, element, edited }, known, entered) {
  const peers = select(loosened(selector), entered).filter((peer) => peer.localName === element);
  const [there, ...more] = select(selector).filter((found) => peers.includes(found));
  const agreeing = peers.filter((peer) => agrees(peer, known));
  // It has a name of its own, whatever it says. In a row, the next row's may have taken that name.
  const named = !more.length && !known.context && /(^| >>> )[#[][^>]*$/.test(selector) ? there : undefined;
  const found = known.traits
    ? (named ?? findTextless(known, known.traits, { peers, agreeing, there, edited }))
    : findByText(known, { peers, agreeing, there: more.length ? undefined : there, edited }, named);
  if (found) return found;
  // A part that had a name is gone when its name is.
  if (known.chart) return known.traits?.key === undefined ? findInChart(known.chart, peers, there) : undefined;
  if (agreeing.length) return undefined;
  if (there && !more.length && inLayer(there, known) && isRowEdited(there, peers, known)) return there;
  const further = known.distinct ? CSS.escape(element) : known.alone && stretched(selector);
  const moved = further ? select(further).filter((other) => agrees(other, known)) : [];
  return moved.length === 1 ? moved[0] : undefined;
}

/**
 * @param {Evidence} known
 * @param {Candidates} page
 * @param {Element} [named] The element that has its id.
 */
function findByText(known, { peers, agreeing, there, edited }, named) {
  // Among twins only the position tells, and only while none has come or gone.
  if (known.twins > 1) return agreeing.length === known.twins && there && agreeing.includes(there) ? there : undefined;
  if (agreeing.length) return agreeing.length === 1 ? agreeing[0] : undefined;

  if (named || !there) return named;
  // Its text has changed where it stands. In a row, that is as likely to be another row's.
  const reworded = attributesOf(there) === known.look && isRewording(known.text, keptText(there));
  const plausible = edited || (reworded && inLayer(there, known) && !known.context && !there.matches(ROWS));
  return plausible && othersOf(peers, there) === known.others ? there : undefined;
}

/**
 * @param {Locator} locator
 * @param {(root: ShadowRoot) => void} entered Called for each shadow root that the element could be in.
 * @returns {Element | Range | undefined}
 */
export function findAgain(locator, entered) {
  const known = /** @type {Evidence | undefined} */ (locator.evidence);
  const element = typeof known?.text === 'string' ? findElement(locator, known, entered) : undefined;
  const match = element && known?.phrase && phrasesIn(element, String(known.phrase.text))[known.phrase.nth];
  if (!element || !match) return element;
  const pieces = piecesOf(contentsOf(element));
  const [from, to] = [positionIn(pieces, match.index, true), positionIn(pieces, match.index + match[0].length, false)];
  if (!from || !to) return element;
  const range = new Range();
  range.setStart(...from);
  range.setEnd(...to);
  return range;
}

/**
 * Whether a picture that was found again has another source or other shapes than it had.
 * @param {Locator} locator
 * @param {Element} picture
 */
export function isRedrawn(locator, picture) {
  if (picture.localName !== locator.element) return true; // A chart stands in for its part.
  const traits = /** @type {Evidence | undefined} */ (locator.evidence)?.traits;
  return Boolean(traits && picture.matches('img, svg') && shapeOf(picture) !== traits.shape);
}

/**
 * Whether an element was in a dialog, menu or tab that is not open now.
 * @param {Locator} locator
 */
export function isClosed(locator) {
  const layer = /** @type {Evidence | undefined} */ (locator.evidence)?.layer;
  return Boolean(layer && !isOpen(layer));
}

/**
 * Whether an element that was found again reads as it did, and so does its row.
 * @param {Locator} locator
 * @param {Element} element
 */
export const isUnchanged = (locator, element) => agrees(element, /** @type {Evidence} */ (locator.evidence));
