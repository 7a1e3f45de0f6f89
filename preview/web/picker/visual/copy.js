// Mends snapdom's copy of a page where it would be laid out unlike the page, and labels the surface in it.

import { SURFACE_LABEL } from '../protocol.js';

/** @typedef {{ element: Element, clone: HTMLElement, nodeMap: Map<Node, Node> }} Copy `nodeMap` leads back to the page. */

/**
 * Whether an element is drawn elsewhere than where it takes up room.
 * @param {Element | null} element
 */
function isDisplaced(element) {
  if (!element) return false;
  const { position, transform, translate, scale } = getComputedStyle(element);
  return position === 'sticky' || [transform, translate, scale].some((value) => value !== 'none');
}

/**
 * The empty boxes that stand for an element's children that are out of view. A scrolled element has them in a wrapper.
 * @param {Element} parent
 * @param {Copy['nodeMap']} nodeMap
 * @returns {HTMLElement[]}
 */
function spacersIn(parent, nodeMap) {
  return [...parent.children].flatMap((child) => {
    if (nodeMap.has(child) || !(child instanceof HTMLElement) || child.hasAttribute('data-snap-ph')) return [];
    return child.style.visibility === 'hidden' ? child : spacersIn(child, nodeMap);
  });
}

/**
 * A spacer's margins are the gaps to its neighbours as they are drawn. Beside a sticky header, that is the whole
 * distance scrolled.
 * @param {HTMLElement[]} spacers
 * @param {Element[]} omitted What they stand for, in order, among other elements that were left out.
 */
function mendSpacers(spacers, omitted) {
  let next = 0;
  for (const original of omitted) {
    const spacer = spacers[next];
    if (spacer?.localName !== original.localName || spacer.id !== original.id) continue;
    next++;
    const { marginTop, marginBottom } = getComputedStyle(original);
    if ([original, original.previousElementSibling].some(isDisplaced)) spacer.style.marginTop = marginTop;
    if ([original, original.nextElementSibling].some(isDisplaced)) spacer.style.marginBottom = marginBottom;
  }
}

/**
 * A snapdom plugin.
 * @param {Element} surface
 */
export const mendCopy = (surface) => ({
  name: 'sidenote',
  /** @param {Copy} copy */
  afterClone({ element, clone, nodeMap }) {
    // No margin escapes from a real <html>. One that escaped from its copy would push all fixed elements down.
    if (element === document.documentElement && getComputedStyle(element).display === 'block') {
      clone.style.display = 'flow-root';
    }
    const copied = new Set(nodeMap.values());
    for (const [copy, original] of nodeMap) {
      if (!(copy instanceof Element && original instanceof Element)) continue;
      if (original === surface) copy.setAttribute(SURFACE_LABEL, '');
      mendSpacers(
        spacersIn(copy, nodeMap),
        [...original.children].filter((child) => !copied.has(child)),
      );
    }
  },
});
