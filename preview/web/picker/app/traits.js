// What tells apart elements that have no text, such as icons and a chart's bars.

import { checksum, parentOf } from '../text.js';

const NAMING = ['aria-label', 'title', 'href'];
const HTML_STYLING = /^(class|style|type|src|alt|title|href|aria-label)$/;
// These can differ between two drawings of the same thing.
const INCIDENTAL = /^(id|data-sn|data-v-.*|data-.*(source|insp|loc).*|aria-\w+by)$/;
const COUNTED_REFERENCE = /url\([^)]*#[^)]*\)/g;
// Enough of a large drawing to tell it from its neighbours, at a cost that every redraw can bear.
const MAX_PARTS = 30;
const MAX_NAME = 200;

/** @param {Element} element */
const titleOf = (element) => element.querySelector(':scope > title')?.textContent;

/**
 * The name of the control or the drawing that an element is part of.
 * @param {Element} element
 */
export function ownerOf(element) {
  const text = element.textContent.trim();
  for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
    const around = at;
    const name = NAMING.map((attribute) => around.getAttribute(attribute)).find(Boolean) ?? titleOf(at);
    if (name) return name.slice(0, MAX_NAME).replace(/\p{Surrogate}/gu, '');
    if (at.textContent.trim() !== text) break;
  }
  return '';
}

/**
 * The key that React or Vue has for an entry of a list.
 * @param {any} element
 */
export function keyOf(element) {
  let fiber = element[Object.keys(element).find((key) => key.startsWith('__reactFiber$')) ?? ''];
  while (fiber?.key === null && !(fiber.return?.stateNode instanceof Node)) fiber = fiber.return;
  const key = fiber?.key ?? element.__vnode?.key;
  return typeof key === 'string' || typeof key === 'number' ? String(key) : '';
}

/**
 * A checksum of how some elements are drawn, in their order, and of the words in their drawing.
 * @param {Element[]} elements
 * @param {Element} own Only its position counts.
 */
export function drawingOf(elements, own) {
  const words = own instanceof SVGElement ? own.ownerSVGElement?.textContent : '';
  return checksum([words, ...elements.map((element) => (element === own ? '\0' : shapeOf(element)))].join('\n'));
}

/**
 * A checksum of how an element is drawn.
 * @param {Element} element
 */
export function shapeOf(element) {
  const parts = [element, ...element.querySelectorAll('*')].slice(0, MAX_PARTS).map((part) =>
    [...part.attributes]
      .filter(
        ({ name, value }) => value && (part instanceof SVGElement ? !INCIDENTAL.test(name) : HTML_STYLING.test(name)),
      )
      .map(({ name, value }) => `${name}=${value.replace(COUNTED_REFERENCE, '')}`)
      .sort(),
  );
  return checksum(JSON.stringify([keyOf(element), ownerOf(element), parts]));
}
