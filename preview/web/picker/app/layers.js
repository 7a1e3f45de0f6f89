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

/** @param {Element} element */
function isBackdrop(element) {
  const { width, height } = element.getBoundingClientRect();
  const { clientWidth } = document.documentElement;
  return width >= clientWidth - 1 && height >= innerHeight - 1 && getComputedStyle(element).position === 'fixed';
}

/**
 * Whether a dialog keeps the page below it out of reach. `aria-modal` does not tell: some libraries leave it out, and
 * cookie banners have it.
 * @param {Element} dialog
 */
function isModal(dialog) {
  if (dialog.matches(':modal')) return true;
  if (!dialog.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
  if (getComputedStyle(document.body).pointerEvents === 'none') return true;
  const beside = document.elementFromPoint(1, 1);
  return dialog.ariaModal === 'true' && [beside, beside?.parentElement].some((over) => over && isBackdrop(over));
}

/**
 * Returns a test of whether a modal dialog now lies over an element.
 * @returns {(element: Element) => boolean}
 */
export function behindModal() {
  const modal = [...document.querySelectorAll(DIALOGS)].findLast(isModal);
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
