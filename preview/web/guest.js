// Someone who joins from another device is asked for their name, once.

import { find } from './dom.js';
import { device } from './memory.js';
import { state, update } from './store.js';

/** @import { Welcome } from './wire.js' */

/** @param {Welcome} welcome */
export function greet(welcome) {
  const name = welcome.guest ? device.recall('name') : undefined;
  update({ welcome: name ? { ...welcome, user: { ...welcome.user, name } } : welcome });
  const dialog = find('#guest', document, HTMLDialogElement);
  if (!welcome.guest || name || dialog.open) return;
  dialog.showModal();
  dialog.addEventListener(
    'close',
    () => {
      device.keep('name', find('input', dialog, HTMLInputElement).value.trim() || null);
      greet(state.welcome ?? welcome);
    },
    { once: true },
  );
}
