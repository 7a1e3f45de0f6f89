// Tells what is seen from what is read, and describes it: its kind, its name, and the spot on its surface.

import { labelsOf } from '../app/layers.js';
import { isGenerated } from '../app/selectors.js';
import { visiblePart } from '../boxes.js';
import { parentOf } from '../text.js';
import { nodeAt } from './diagram.js';

/** @import { Fraction, Look, Source } from '../protocol.js' */
/** @import { Click } from '../targets.js' */

/** @type {Record<string, Look['targetKind'] | undefined>} */
const PICTURES = { img: 'image', svg: 'svg', canvas: 'canvas', video: 'video' };

const CONTROLS = 'button, input, select, textarea, [role=button], [role^=menu], [role=option], [role=tab]';
const PROSE = 'p, h1, h2, h3, h4, h5, h6, li, dt, dd, td, th, pre, blockquote, figcaption';
const MAX_LABEL = 80;

/** @param {Element} element */
const diagramIn = (element) => element.querySelector(':scope.drawn > .picture')?.shadowRoot?.querySelector('svg');

/**
 * What a comment's coordinates are fractions of: the picture that an element draws, is part of or only wraps.
 * Otherwise it is the element itself.
 * @param {Element} element
 * @returns {Element}
 */
export function surfaceOf(element) {
  if (element instanceof SVGElement) return element.ownerSVGElement ? surfaceOf(element.ownerSVGElement) : element;
  let inner = element;
  while (inner.matches('p, a, picture, li, td, th') && inner.childElementCount === 1 && !inner.textContent.trim()) {
    inner = inner.children[0];
  }
  return diagramIn(element) ?? (PICTURES[inner.localName] ? inner : element);
}

/**
 * Where a click is on an element's surface. For a pick by keyboard, it is the middle of what can be seen.
 * @param {Element} element
 * @param {Click} [click]
 * @returns {Fraction}
 */
export function fractionOf(element, click) {
  const surface = surfaceOf(element);
  const box = surface.getBoundingClientRect();
  const part = surface.contains(element) ? element : surface;
  const seen = visiblePart(part.getBoundingClientRect(), parentOf(part)) ?? box;
  const { x, y } = click ?? {
    x: seen.left + seen.width / 2,
    y: (Math.max(seen.top, 0) + Math.min(seen.top + seen.height, innerHeight)) / 2,
  };
  /** @type {(offset: number, size: number) => number} */
  const share = (offset, size) => (size ? Math.min(1, Math.max(0, offset / size)) : 0.5);
  return { x: share(x - box.left, box.width), y: share(y - box.top, box.height) };
}

/**
 * @param {Element} element
 * @returns {string}
 */
function labelOf(element) {
  const control = element.parentElement?.closest(`${CONTROLS}, a, label`);
  const names = [
    element.ariaLabel,
    labelsOf(element)[0]?.textContent,
    element instanceof HTMLInputElement && element.labels?.[0]?.textContent,
    element.getAttribute('alt'),
    element.getAttribute('title'),
    element.querySelector(':scope > title')?.textContent,
    element.closest('figure')?.querySelector('figcaption')?.textContent,
    // biome-ignore lint/performance/useDomNodeTextContent: a label is the words that can be seen, with their gaps.
    element instanceof HTMLElement ? element.innerText : element.localName !== 'svg' && element.textContent,
    element.getAttribute('placeholder'),
    control && labelOf(control),
    !isGenerated(element.id) && element.id,
  ];
  return (names.find((name) => name && /\S/.test(name)) || '').replace(/\s+/g, ' ').trim().slice(0, MAX_LABEL);
}

/**
 * In an app that is every element. In an HTML file it is a control, a box without words, or a script's widget.
 * @param {Source} source
 * @param {Element} element
 */
function isSeen(source, element) {
  if (!source.scripted) return false;
  if (source.app || element.closest(CONTROLS) || !element.textContent.trim()) return true;
  return source.idOf(element) === undefined && !element.closest(PROSE);
}

/**
 * @param {Source} source
 * @param {Element} element
 * @param {Click} [click]
 * @returns {Look | undefined} Nothing for prose.
 */
export function lookOf(source, element, click) {
  const surface = surfaceOf(element);
  if (surface === diagramIn(element)) {
    const fence = element.querySelector('code')?.textContent ?? '';
    return { targetKind: 'diagram', label: labelOf(surface), fence, ...(click && nodeAt(surface, click, fence)) };
  }
  const targetKind = PICTURES[surface.localName];
  if (!targetKind) return isSeen(source, element) ? { targetKind: 'element', label: labelOf(element) } : undefined;
  return {
    targetKind,
    label: (surface.contains(element) && labelOf(element)) || labelOf(surface),
    alt: surface.getAttribute('alt') ?? undefined,
    // Enough for any address, and for the type of a data: URL.
    src: (surface.getAttribute('src') ?? Reflect.get(surface, 'currentSrc'))?.slice(0, 1000),
  };
}
