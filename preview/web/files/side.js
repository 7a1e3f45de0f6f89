// The panel that holds the file tree and the outline. Where there is no room to show it all the time, a button opens it.

import { find } from '../dom.js';

const toggle = find('#side-toggle');

/** @param {boolean} open */
export function showSide(open) {
  toggle.ariaExpanded = String(open);
  find('#side').classList.toggle('open', open);
}

/**
 * Shows or hides a part of the panel. The button goes with the last one. A `:has()` rule on the root could do that too,
 * but the browser would then restyle the whole page whenever anything is hidden.
 * @param {HTMLElement} part
 * @param {boolean} wanted
 */
export function keepInSide(part, wanted) {
  part.hidden = !wanted;
  toggle.hidden = !find('#side').querySelector(':scope > :not([hidden])');
}

toggle.addEventListener('click', () => showSide(toggle.ariaExpanded !== 'true'));
find('main').addEventListener('pointerdown', () => showSide(false));
