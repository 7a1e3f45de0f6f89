// Where a pin belongs now. Its fractions are of a whole picture, in which the part that was clicked can move.

import { isRedrawn } from '../app/finder.js';
import { contains, padded } from '../boxes.js';
import { partNamed } from './diagram.js';
import { surfaceOf } from './look.js';

/** @import { Box, Fraction, Mark } from '../protocol.js' */

/** The shapes whose middle is on them. */
const SOLID = 'rect, circle, ellipse, line, text, tspan, image';
/** Clear of a node's words. */
const NODE_CORNER = { x: 1, y: 0 };

/** @type {(box: Box, at: Fraction) => Fraction} */
const pointOn = ({ left, top, width, height }, { x, y }) => ({ x: left + x * width, y: top + y * height });

/**
 * @param {Element} element
 * @param {Mark} mark
 * @param {(element: Element) => Box} boxOf
 * @returns {Fraction | undefined} In the viewport. Nothing if the mark is on all of the element.
 */
export function pinOn(element, { at, node, locator }, boxOf) {
  const surface = surfaceOf(element);
  if (node) {
    const part = partNamed(surface, node);
    return part && pointOn(boxOf(part), NODE_CORNER);
  }
  if (!at || (locator && isRedrawn(locator, element))) return undefined;
  const point = pointOn(boxOf(surface), at);
  if (surface === element || !(element instanceof SVGElement)) return point;
  // A stroke reaches past the shape's box.
  const reach = 1 + (Number.parseFloat(getComputedStyle(element).strokeWidth) || 0);
  if (contains(padded(boxOf(element), reach), point)) return point;
  return element.matches(SOLID) ? pointOn(boxOf(element), { x: 0.5, y: 0.5 }) : undefined;
}
