// Measures the boxes that content takes on screen.

import { parentOf } from './text.js';

/** @import { Box } from './protocol.js' */

/** @param {Element} element */
export const isInline = (element) => /^(inline|contents)$/.test(getComputedStyle(element).display);

/**
 * What can be seen of a box, once the scrolling elements around its owner have clipped it.
 * @param {Box} box
 * @param {Element | null} owner
 * @returns {Box | undefined}
 */
export function visiblePart(box, owner) {
  let [left, top, bottom] = [Math.max(box.left, 0), box.top, box.top + box.height];
  let right = Math.min(box.left + box.width, document.documentElement.clientWidth);
  for (let at = owner; at && at !== document.body && at !== document.documentElement; at = parentOf(at)) {
    const { overflow, position } = getComputedStyle(at);
    if (overflow !== 'visible') {
      const clip = at.getBoundingClientRect();
      [left, right] = [Math.max(left, clip.left), Math.min(right, clip.right)];
      [top, bottom] = [Math.max(top, clip.top), Math.min(bottom, clip.bottom)];
    }
    if (position === 'fixed') break;
  }
  return right >= left && bottom > top ? { left, top, width: right - left, height: bottom - top } : undefined;
}

/**
 * @param {Box} box
 * @param {number} by
 * @returns {Box}
 */
export function padded(box, by) {
  return { left: box.left - by, top: box.top - by, width: box.width + 2 * by, height: box.height + 2 * by };
}

/** How far out a bullet is drawn, in ems. The width that the browser reports for one leaves out the gap beside it. */
const BULLET_REACH = 1.15;

/**
 * How far a list item's bullet, number or checkbox hangs out beside the item, or beside its first block.
 * @param {Element} element
 * @returns {{ left?: number, right?: number }}
 */
function overhangOf(element) {
  const item = element.closest('li');
  if (!item || isInline(element)) return {};
  const { display, direction, fontSize, listStylePosition, listStyleType } = getComputedStyle(item);
  const [side, outwards] = /** @type {['left' | 'right', number]} */ (
    direction === 'rtl' ? ['right', 1] : ['left', -1]
  );
  const [own, outer] = [element.getBoundingClientRect(), item.getBoundingClientRect()];
  if (own.top > outer.top + 2 || Math.abs(own[side] - outer[side]) > 1) return {};

  const reaches = [0];
  if (display === 'list-item' && listStylePosition === 'outside' && listStyleType !== 'none') {
    const { width } = getComputedStyle(item, '::marker');
    reaches.push(Number.parseFloat(width) || 0, BULLET_REACH * Number.parseFloat(fontSize));
  }
  const checkbox = item.querySelector(':scope > input, :scope > :first-child > input');
  if (checkbox?.checkVisibility()) reaches.push(outwards * (checkbox.getBoundingClientRect()[side] - own[side]));
  return { [side]: Math.max(...reaches) };
}

/**
 * Whether an element stands in a line with others, so that there is no room at its sides.
 * @param {Element} element
 */
export function sharesLine(element) {
  if (getComputedStyle(element).display.startsWith('inline')) return true;
  const around = getComputedStyle(parentOf(element) ?? element);
  return around.display.endsWith('flex') && around.flexDirection.startsWith('row');
}

/**
 * The box to draw around an element: clear of its text and its list marker, but inside a cell, whose neighbours touch it.
 * @param {Box} box
 * @param {Element | null | undefined} element
 * @returns {Box}
 */
export function frameOf(box, element) {
  if (element?.matches('td, th, tr, body')) return padded(box, -1);
  if (element && sharesLine(element)) return padded(box, 1);
  const { left = 0, right = 0 } = element ? overhangOf(element) : {};
  return { left: box.left - left - 6, top: box.top - 2, width: box.width + left + right + 12, height: box.height + 4 };
}

/**
 * @param {Box} box
 * @param {{ x: number, y: number }} point
 */
export function contains(box, { x, y }) {
  return x >= box.left && x <= box.left + box.width && y >= box.top && y <= box.top + box.height;
}
