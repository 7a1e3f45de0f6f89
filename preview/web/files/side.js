// The panel that holds the file tree and the outline. Where there is no room to show it all the time, a button opens it.

import { find } from '../dom.js';

const toggle = find('#side-toggle');

/** @param {boolean} open */
export function showSide(open) {
  toggle.ariaExpanded = String(open);
  find('#side').classList.toggle('open', open);
}

toggle.addEventListener('click', () => showSide(toggle.ariaExpanded !== 'true'));
find('main').addEventListener('pointerdown', () => showSide(false));
