// Mends snapdom's copy of a page where it would be laid out unlike the page, and labels the surface in it.

import { SURFACE_LABEL } from '../protocol.js';

/** @typedef {{ element: Element, clone: HTMLElement, nodeMap: Map<Node, Node> }} Copy `nodeMap` leads back to the page. */

/** The properties that decide where a box's baseline is. */
const LAYOUT = (
  'display box-sizing width height margin padding border-width border-style font line-height white-space ' +
  'vertical-align overflow flex-flow align-items align-self gap grid-template-columns'
).split(' ');

/** @param {Element} element */
function takesRoom(element) {
  const { display, position } = getComputedStyle(element);
  return display !== 'none' && position !== 'absolute' && position !== 'fixed';
}

/**
 * Whether an element has its lines to itself, and is drawn where it takes up room.
 * @param {Element} element
 */
function isPlainBlock(element) {
  const { display, position, float, transform, translate, scale } = getComputedStyle(element);
  const isMoved = position === 'sticky' || [float, transform, translate, scale].some((value) => value !== 'none');
  return !isMoved && !/^(inline|contents)/.test(display);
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
 * Whether the gap between an element and its neighbour on one side is all margin. It is not where they share a line,
 * where text stands between them, or beside a sticky header, where it is the whole distance scrolled.
 * @param {Element} element
 * @param {'previousSibling' | 'nextSibling'} side
 */
function isStacked(element, side) {
  if (!isPlainBlock(element)) return false;
  for (let node = element[side]; node; node = node[side]) {
    if (node instanceof Text && node.data.trim()) return false;
    if (node instanceof Element && takesRoom(node)) return isPlainBlock(node);
  }
  return true;
}

/**
 * The bare boxes and text inside an element.
 * @param {Element} element
 * @returns {Node[]}
 */
function skeletonOf(element) {
  return [...element.childNodes].flatMap((node) => {
    if (node instanceof Text) return node.cloneNode();
    if (!(node instanceof Element) || !takesRoom(node)) return [];
    const style = getComputedStyle(node);
    const bone = document.createElement(node.matches('input, select, textarea') ? node.localName : 'span');
    if (node instanceof HTMLInputElement) bone.setAttribute('type', node.type);
    for (const name of LAYOUT) bone.style.setProperty(name, style.getPropertyValue(name));
    if (style.display === 'inline' && style.width !== 'auto') bone.style.display = 'inline-block'; // A picture.
    if (node instanceof HTMLElement) bone.append(...skeletonOf(node));
    return bone;
  });
}

/**
 * Makes spacers take the room of what they stand for. Snapdom takes the gaps above and below one for its margins, and
 * leaves it empty, so that in a line it has another baseline and makes the line taller.
 * @param {HTMLElement[]} spacers
 * @param {Element[]} omitted What they stand for, in order, among other elements that were left out.
 */
function mendSpacers(spacers, omitted) {
  let next = 0;
  for (const original of omitted) {
    const spacer = spacers[next];
    if (spacer?.localName !== original.localName || spacer.id !== original.id) continue;
    next++;
    const { marginTop, marginBottom, display } = getComputedStyle(original);
    if (!isStacked(original, 'previousSibling')) spacer.style.marginTop = marginTop;
    if (!isStacked(original, 'nextSibling')) spacer.style.marginBottom = marginBottom;
    if (display.startsWith('inline')) spacer.append(...skeletonOf(original));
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
