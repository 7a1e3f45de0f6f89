// The parts of a page that open and close: dialogs, menus and tabs.

import { parentOf } from '../text.js';

const DIALOGS = 'dialog, [role=dialog], [role=alertdialog]';
const POPUPS = `${DIALOGS}, [popover], [role=menu], [role=listbox], [role=tooltip]`;
const LAYERS = `${POPUPS}, [role=tabpanel]`;
const MAX_NAME = 80;

/**
 * The elements whose text names an element.
 * @param {Element} element
 */
export const labelsOf = (element) =>
  (element.getAttribute('aria-labelledby') ?? '').split(' ').flatMap((id) => document.getElementById(id) ?? []);

/** @param {Element} layer */
function nameOf(layer) {
  const name = layer.ariaLabel ?? labelsOf(layer)[0]?.textContent ?? '';
  // A count in it, as in "Cart (2)", does not make it another.
  const words = name.replace(/[\d\s]+/g, ' ').trim();
  return `${layer.role ?? layer.localName} ${[...words].slice(0, MAX_NAME).join('')}`;
}

/**
 * The kind and name of the layer that an element is in, such as "dialog Your order", or "" if it is in none.
 * @param {Element} element
 */
export function layerOf(element) {
  const layer = element.closest(LAYERS);
  return layer ? nameOf(layer) : '';
}

/** @param {string} name As `layerOf` gives it. */
export const isOpen = (name) =>
  [...document.querySelectorAll(LAYERS)].some((layer) => layer.checkVisibility() && nameOf(layer) === name);

/**
 * Returns a test of whether a modal dialog now lies over an element.
 * @returns {(element: Element) => boolean}
 */
export function behindModal() {
  // Some libraries do not say that a dialog is modal, and only take the pointer from the rest of the page.
  const blocked = document.body && getComputedStyle(document.body).pointerEvents === 'none';
  const modal = [...document.querySelectorAll(blocked ? DIALOGS : ':modal, [aria-modal=true]')].findLast((dialog) =>
    dialog.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
  );
  return (element) => {
    if (!modal) return false;
    for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
      // A menu that the dialog has opened is put after it.
      const isLater = modal.compareDocumentPosition(at) & Node.DOCUMENT_POSITION_FOLLOWING;
      if (at === modal || (isLater && at.matches(POPUPS))) return false;
    }
    return true;
  };
}
