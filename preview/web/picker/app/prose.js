// Where an element stands in a page of prose, by which a docs site's Markdown is found. See internal/address/site.go.

import { contentsOf } from '../text.js';

/** @import { Prose } from '../protocol.js' */

const HEADINGS = 'h1, h2, h3, h4, h5, h6';
const BLOCKS = `${HEADINGS}, p, li, td, th, dt, dd, pre, summary, figcaption`;
// A site repeats its headings here.
const CHROME = 'nav, [role=navigation], [role=banner], [role=search], body > header, body > footer';
// How many blocks on each side speak for a document, and the most of one that is sent.
const NEIGHBOURS = 4;
const MAX_TEXT = 20_000;

/** @param {Node | Range | undefined} node */
const textOf = (node) =>
  (node instanceof Range ? node.toString() : (node?.textContent ?? '')).replace(/\s+/g, ' ').trim().slice(0, MAX_TEXT);

/**
 * An element's block, the innermost blocks on each side of it, nearest first, and the headings above it.
 * @param {Element} element
 */
function surroundingsOf(element) {
  if (element.closest(CHROME)) return undefined;
  const block = element.matches('ul, ol, dl, table, blockquote') ? element : (element.closest(BLOCKS) ?? element);
  const others = [...(element.closest('main, [role=main]') ?? document.body).querySelectorAll(BLOCKS)].filter(
    (other) =>
      !other.contains(block) && !block.contains(other) && !other.closest(CHROME) && !other.querySelector(BLOCKS),
  );
  /** @param {number} side */
  const on = (side) => others.filter((other) => block.compareDocumentPosition(other) & side && textOf(other));
  const before = on(Node.DOCUMENT_POSITION_PRECEDING).reverse();
  const headings = before.filter((other) => other.matches(HEADINGS));
  return { block, before, after: on(Node.DOCUMENT_POSITION_FOLLOWING), headings };
}

/**
 * @param {Element} element
 * @param {Range} picked
 * @param {string} route
 * @returns {Prose | undefined}
 */
export function proseOf(element, picked, route) {
  const around = surroundingsOf(element);
  if (!around) return undefined;
  const { block, before, after, headings } = around;
  const [text, lead] = [textOf(block), contentsOf(block)];
  lead.setEnd(picked.startContainer, picked.startOffset);
  const twinsIn = (/** @type {Element[]} */ blocks) => blocks.filter((other) => textOf(other) === text).length;
  const near = [...before.slice(0, NEIGHBOURS), ...after.slice(0, NEIGHBOURS), ...headings.slice(0, NEIGHBOURS)];
  return {
    route,
    tag: block.localName,
    text,
    lead: textOf(lead),
    heading: textOf(headings[0]),
    near: near.map(textOf),
    twinsBefore: twinsIn(before),
    twinsAfter: twinsIn(after),
  };
}

/**
 * Where a block of a long text stands, for a reader: under “Install”, after “…with npm.”, before “Then run…”.
 * @param {Element} element
 */
export function toldSurroundings(element) {
  const around = element.closest(BLOCKS) && element.closest('article, main, [role=main]') && surroundingsOf(element);
  if (!around) return '';
  const { before, after, headings } = around;
  const [heading, last, next] = [headings[0], before[0], after[0]].map((block) =>
    textOf(block).replace(/\s*[¶#]$/, ''),
  );
  const [head, tail] = [
    (text = '') => text.replace(/^(.{28}).+/u, '$1…'),
    (text = '') => text.replace(/.+?(.{28})$/u, '…$1'),
  ];
  return [
    heading && `under “${head(heading)}”`,
    last && before[0] !== headings[0] && `after “${tail(last)}”`,
    next && `before “${head(next)}”`,
  ]
    .filter(Boolean)
    .join(', ');
}
