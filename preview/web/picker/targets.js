// Targets: what can be picked, how a choice is reported, and where a mark's target is now.

import { describeElement } from './app/evidence.js';
import { locate } from './locator.js';
import { nameOf } from './names.js';
import {
  caretAt,
  checksum,
  contentsOf,
  elementAround,
  nearestGap,
  parentOf,
  pointAt,
  rangeOf,
  sourceAround,
  trimmed,
} from './text.js';
import { fractionOf, lookOf } from './visual/look.js';

/** @import { Box, Mark, Pick, Point, Source, Spot } from './protocol.js' */
/** @typedef {Element | Range} Target An element or a phrase. */
/** @typedef {{ x: number, y: number }} Click In the viewport. */

// Wrappers that look the same as their parent, so stopping at them would seem to do nothing.
const SKIPPED = 'html, thead, tbody, tfoot, pre > code, script, style, br';

// What an element's `textContent` says nothing of, or too much.
const STRUCTURE =
  'br, p, li, td, th, div, pre, h1, h2, h3, h4, h5, h6, script, style, svg, [href^="#fnref"], [class^=math], del.diff, .was, .skip';

// Enough to know a target by. A wording of any length comes from the server.
const MAX_TEXT = 20_000;

/** @param {Target} target */
export const elementOf = (target) => (target instanceof Range ? elementAround(target.commonAncestorContainer) : target);

/**
 * @param {Source} source
 * @param {Element} element
 */
function isPickable(source, element) {
  return !element.matches(SKIPPED) && (source.scripted || source.idOf(element) !== undefined);
}

/**
 * The element itself or the nearest one around it that can be picked.
 * @param {Source} source
 * @param {Element | null} element
 */
export function pickableAround(source, element) {
  for (let at = element; at; at = parentOf(at)) if (isPickable(source, at)) return at;
  return undefined;
}

/**
 * @param {Source} source
 * @param {Target} target
 */
export function wider(source, target) {
  return pickableAround(source, target instanceof Range ? elementOf(target) : parentOf(target));
}

/**
 * @param {Source} source
 * @param {Target} target
 */
export function narrower(source, target) {
  if (target instanceof Range) return undefined;
  for (const child of target.querySelectorAll('*')) {
    if (isPickable(source, child) && child.checkVisibility()) return child;
  }
  return undefined;
}

/**
 * The selected phrase, if it is in the content.
 * @param {Source} source
 */
export function selectedPhrase(source) {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return undefined;
  return trimmed(selection.getRangeAt(0), source.root);
}

/**
 * @param {Source} source
 * @param {Target} target
 * @param {Click} [click] Without it, the end of the target.
 * @returns {Point | undefined}
 */
function caretIn(source, target, click) {
  const text = target instanceof Range ? target : trimmed(contentsOf(target), source.root);
  if (!text || !elementAround(text.endContainer)?.checkVisibility()) return undefined;
  const clicked = click && target instanceof Element && caretAt(click.x, click.y);
  if (clicked && clicked.node instanceof Text && text.isPointInRange(clicked.node, clicked.offset)) {
    return pointAt(source, clicked.node, nearestGap(clicked.node, clicked.offset));
  }
  return pointAt(source, text.endContainer, text.endOffset);
}

/**
 * @param {Source} source
 * @param {Target} target
 * @returns {Spot | undefined}
 */
function spotOf(source, target) {
  if (target instanceof Range) {
    const from = pointAt(source, target.startContainer, target.startOffset);
    const to = pointAt(source, target.endContainer, target.endOffset);
    if (from && to) return { from, to };
  }
  const around = sourceAround(source, target instanceof Range ? target.commonAncestorContainer : target);
  const check = around && source.scripted ? checksum(around.element.textContent) : undefined;
  const point = around && { element: around.id, offset: 0, check };
  return point && { from: point, to: point, whole: true };
}

/**
 * @param {Source} source
 * @param {Target} target
 * @param {Click} [click]
 * @returns {Pick}
 */
export function describe(source, target, click) {
  const element = elementOf(target) ?? source.root;
  const made = source.scripted && source.idOf(element) === undefined;
  const text = target instanceof Range ? target.toString() : target.textContent;
  const flows = getComputedStyle(element).whiteSpaceCollapse === 'collapse';
  return {
    revision: source.revision(),
    name: nameOf(target),
    text: (flows ? text.replace(/[ \t\n]+/g, ' ') : text).trim().slice(0, MAX_TEXT),
    plain: flows && text.length < MAX_TEXT && !element.querySelector(STRUCTURE) && !element.closest('[class^=math]'),
    verbatim: !flows,
    spot: spotOf(source, made ? element : target),
    locator: source.scripted && !source.app ? describeElement(element) : undefined,
    made,
    viewport: source.scripted ? innerWidth : undefined,
    caret: made ? undefined : caretIn(source, target, click),
    at: fractionOf(element, click),
    look: target instanceof Range ? undefined : lookOf(source, target, click),
    canWiden: Boolean(wider(source, target)),
    canNarrow: Boolean(narrower(source, target)),
    ...source.describe?.(target),
  };
}

/**
 * Where a mark belongs now.
 * @param {Source} source
 * @param {Partial<Mark>} mark
 * @returns {Target | undefined}
 */
export function targetOf(source, { spot, locator }) {
  if (locator)
    return source.locate ? source.locate(locator) : locate(locator, spot && source.elementOf(spot.from.element));
  if (!spot) return undefined;
  return (spot.whole ? undefined : rangeOf(source, spot)) ?? source.elementOf(spot.from.element);
}

/**
 * The box of a target, or of what stands in for it while it is folded away or drawn as a picture.
 * @param {Target} target
 * @returns {Box}
 */
export function boxOf(target) {
  let shown = elementOf(target);
  const own = target.getBoundingClientRect();
  if (own.height && shown?.checkVisibility()) return own;
  for (; shown && !shown.checkVisibility(); shown = parentOf(shown)) {
    const title = shown.matches('.tab:not([open])') ? shown.firstElementChild : null;
    if (title?.checkVisibility()) return title.getBoundingClientRect();
  }
  return (shown ?? target).getBoundingClientRect();
}
