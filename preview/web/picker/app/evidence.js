// Describes an app's element so that it can be found after a hot reload or a navigation, and told from its look-alikes.
// Apps are full of those: every row has the same button. finder.js reads what is noted here.

import { checksum, contentsOf, parentOf } from '../text.js';
import { chartOf } from './chart.js';
import { layerOf } from './layers.js';
import { toldSurroundings } from './prose.js';
import { loosened, select, selectorOf, stretched } from './selectors.js';
import { drawingOf, keyOf, ownerOf, shapeOf } from './traits.js';

/** @import { Chart } from './chart.js' */
/** @import { Locator } from '../protocol.js' */

/**
 * An element's peers are those that its selector matches without the positions.
 * @typedef {object} Evidence
 * @property {string} text
 * @property {string} look The attributes that say which one it is, where text does not.
 * @property {{ up: number, text: string }} [context] The row that it is in, or what else sets it apart from its twins.
 * @property {number} twins How many peers agree in all of that, itself included.
 * @property {number} others A checksum of the other peers' texts.
 * @property {boolean} distinct No other element on the page has its long text.
 * @property {{ text: string, nth: number }} [phrase]
 * @property {string} [owner] The name of what it is part of, where its text does not tell.
 * @property {Traits} [traits] For one without text.
 * @property {string} [layer] The dialog, menu or tab that it is in, or "".
 * @property {boolean} [alone] No other element that a new wrapper could bring into its place agrees with it.
 * @property {{ key: string, others: number }} [row] Its row's key, and a checksum of the other rows' texts.
 * @property {Chart} [chart]
 */

/**
 * @typedef {object} Traits
 * @property {string} [key] Its key in a list, if that is a word and no twin has it.
 * @property {number} shape How it is drawn.
 * @property {number} twins How its twins are.
 * @property {number} peers How all its peers are.
 */

export const ROWS = 'li, tr, article, [role=listitem], [role=row], [role=option]';
// More than this is no longer a wording that someone edits in a text field.
const MAX_TEXT = 20_000;
const KEPT_TEXT = 200;
const HALF_CHARACTER = /\p{Surrogate}/gu;
// A shorter text, such as "Save changes", is often another element's by chance.
const DISTINCT_TEXT = 20;
// Enough of a row for a reader to know which one it is.
const TOLD_CONTEXT = 120;

/** @param {Element | Range} target */
export const textOf = (target) =>
  (target instanceof Range ? target.toString() : target.textContent)
    .replace(/[ \t\r\n]+/g, ' ')
    .trim()
    .slice(0, MAX_TEXT);

/** @param {Element | null} element */
export const keptText = (element) => (element ? textOf(element).slice(0, KEPT_TEXT).replace(HALF_CHARACTER, '') : '');

/** @param {Element} element */
export const attributesOf = (element) =>
  ['href', 'alt', 'name', 'aria-label', ...(textOf(element) ? [] : ['src', 'placeholder'])]
    .map(
      (name) =>
        element
          .getAttribute(name)
          ?.replace(/[?&]t=\d+/, '')
          .slice(0, KEPT_TEXT) ?? '',
    )
    .join('|');

/**
 * @param {Element} element
 * @param {number} up
 */
function ancestor(element, up) {
  let at = /** @type {Element | null} */ (element);
  for (let i = 0; at && i < up; i++) at = parentOf(at);
  return at;
}

/** @type {(element: Element, known: Pick<Evidence, 'context'>) => boolean} */
export const inContext = (element, { context }) => !context || keptText(ancestor(element, context.up)) === context.text;

/** @type {(element: Element, known: Pick<Evidence, 'layer'>) => boolean} */
export const inLayer = (element, { layer }) => layer === undefined || layerOf(element) === layer;

/** @type {(element: Element, known: Pick<Evidence, 'text' | 'look' | 'owner' | 'context' | 'layer'>) => boolean} */
export const agrees = (element, known) =>
  keptText(element) === known.text &&
  attributesOf(element) === known.look &&
  (known.owner === undefined || ownerOf(element) === known.owner) &&
  inContext(element, known) &&
  inLayer(element, known);

/** @type {(peers: Element[], element: Element) => number} */
export const othersOf = (peers, element) =>
  checksum(peers.map((peer) => (peer === element ? '\0' : keptText(peer))).join('\n'));

/**
 * The entry of a list that an element is, or is in.
 * @param {Element} element
 */
export function entryOf(element) {
  let at = /** @type {Element | null} */ (element);
  while (at && !at.matches(ROWS) && !keyOf(at)) at = parentOf(at);
  return at;
}

/**
 * @param {Element} element
 * @param {Element[]} peers
 * @returns {Evidence['row']} Nothing unless it is in one of several rows.
 */
export function rowOf(element, peers) {
  const row = element instanceof HTMLElement ? entryOf(element) : null;
  const rows = row ? [...new Set(peers.flatMap((peer) => entryOf(peer) ?? []))] : [];
  if (!row || rows.length < 2) return undefined;
  // A key that is the row's own label changes with it.
  const key = keyOf(row);
  return { key: /\D/.test(key) && row.textContent.includes(key) ? '' : key, others: othersOf(rows, row) };
}

/**
 * @param {Element} element
 * @param {Element[]} twins
 */
function contextOf(element, twins) {
  const row = element.parentElement?.closest(ROWS);
  let context;
  for (let up = 1, at = parentOf(element); at; at = parentOf(at), up++) {
    const around = at;
    if (twins.some((twin) => twin !== element && ancestor(twin, up) === around)) break;
    const text = keptText(at);
    if (twins.length > 1 && twins.filter((twin) => keptText(ancestor(twin, up)) === text).length === 1)
      return { up, text };
    // One row's button is not the same as that of the row which replaces it.
    if (at === row && keptText(element).length < DISTINCT_TEXT && !row.matches('article')) context = { up, text };
  }
  return context;
}

/**
 * @param {Element} element
 * @param {Element[]} twins
 * @param {Element[]} peers
 * @returns {Traits}
 */
function traitsOf(element, twins, peers) {
  const key = keyOf(element);
  // A key with a digit in it may be a position, which the next entry takes over.
  const names = /^\D+$/.test(key) && !twins.some((twin) => twin !== element && keyOf(twin) === key);
  return {
    key: names ? key : undefined,
    shape: shapeOf(element),
    twins: drawingOf(twins, element),
    peers: drawingOf(peers, element),
  };
}

/**
 * What sets an element apart, for a reader.
 * @param {Element} element
 * @param {Evidence} evidence
 */
function toldContext(element, { context, owner, traits }) {
  const row = context ? ancestor(element, context.up) : element.parentElement?.closest(ROWS);
  // biome-ignore lint/performance/useDomNodeTextContent: it keeps the gaps between cells.
  const words = row instanceof HTMLElement ? row.innerText : row?.textContent;
  // The start of a whole article says nothing about a block in it.
  const isRow = words && (words.length <= TOLD_CONTEXT || row?.matches(':not(article, main, body, :has(h1, h2))'));
  const told = [traits?.key, owner, isRow ? words : toldSurroundings(element) || words]
    .filter((part) => part?.trim())
    .join(' · ');
  return told.replace(/\s+/g, ' ').trim().slice(0, TOLD_CONTEXT).replace(HALF_CHARACTER, '') || undefined;
}

/**
 * Where a phrase stands in an element, however its white space is written.
 * @param {Element} element
 * @param {string} phrase
 */
export function phrasesIn(element, phrase) {
  const pattern = phrase.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '\\s+');
  return [...element.textContent.matchAll(new RegExp(pattern, 'g'))];
}

/**
 * @param {Element} element
 * @param {Range} [range] The phrase in it that was selected.
 * @returns {Locator}
 */
export function describeElement(element, range) {
  const selector = selectorOf(element);
  const peers = select(loosened(selector));
  const seen = { text: keptText(element), look: attributesOf(element), layer: layerOf(element) };
  const isPlain = seen.text && !peers.some((peer) => agrees(peer, seen) && ownerOf(peer) !== ownerOf(element));
  const own = { ...seen, owner: isPlain ? undefined : ownerOf(element) };
  const context = contextOf(
    element,
    peers.filter((peer) => agrees(peer, own)),
  );
  const namesakes = select(CSS.escape(element.localName)).filter((other) => keptText(other) === own.text);
  const twins = peers.filter((peer) => agrees(peer, { ...own, context }));
  /** @type {Evidence} */
  const evidence = {
    ...own,
    context,
    twins: twins.length,
    traits: own.text ? undefined : traitsOf(element, twins, peers),
    others: othersOf(peers, element),
    alone: select(stretched(selector)).filter((other) => agrees(other, { ...own, context })).length === 1,
    row: rowOf(element, peers),
    chart: chartOf(element, peers),
    distinct: own.text.length >= DISTINCT_TEXT && namesakes.length === 1 && namesakes[0] === element,
  };
  if (range) {
    const before = contentsOf(element);
    before.setEnd(range.startContainer, range.startOffset);
    const [text, start] = [textOf(range), before.toString().length];
    evidence.phrase = { text, nth: phrasesIn(element, text).filter(({ index }) => index < start).length };
  }
  return { selector, element: element.localName, text: own.text, context: toldContext(element, evidence), evidence };
}
