// Someone who joins from another device is asked for their name, once. The menu lets them change it.

import { find, say } from './dom.js';
import { device } from './memory.js';
import { identity, request } from './server.js';
import { state, update } from './store.js';
import { messageOf, sentence } from './words.js';

/** @import { Welcome } from './wire.js' */

const dialog = find('#guest', document, HTMLDialogElement);
const input = find('input', dialog, HTMLInputElement);

function ask(problem = '') {
  say(find('.problem', dialog), problem);
  if (dialog.open) return;
  input.value = identity.name;
  dialog.showModal();
}

/** @param {string} name */
async function join(name) {
  const before = device.recall('name') ?? '';
  identity.name = name;
  try {
    const user = await request('join');
    device.keep('name', name);
    if (state.welcome) update({ welcome: { ...state.welcome, user, address: user.email } });
    dialog.close();
  } catch (error) {
    ask(sentence(messageOf(error)));
    identity.name = before === name ? '' : before;
  }
}

/** @param {Welcome} welcome */
export function greet(welcome) {
  update({ welcome });
  find('#rename').hidden = !welcome.guest;
  if (!welcome.guest || dialog.open) return;
  if (identity.name) join(identity.name);
  else ask();
}

dialog.addEventListener('submit', (event) => {
  event.preventDefault();
  if (input.value.trim()) join(input.value.trim());
});
dialog.addEventListener('close', () => identity.name || ask());
find('#rename').addEventListener('click', () => ask());
