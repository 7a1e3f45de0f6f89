// The review as a whole: its documents, with how many comments each has, and all their threads.

import { addressOf } from '../address.js';
import { find, fromTemplate, say } from '../dom.js';
import { byName } from '../files/order.js';
import { state, watch } from '../store.js';
import { counted } from '../words.js';
import { startAllThreads } from './all-threads.js';

/** @param {string} file */
function rowOf(file) {
  const row = fromTemplate('index-row');
  const name = file.lastIndexOf('/') + 1;
  find('a', row, HTMLAnchorElement).href = addressOf(file);
  find('.folder', row).textContent = file.slice(0, name);
  find('b', row).textContent = file.slice(name);
  for (const count of ['.open', '.resolved']) find(count, row).hidden = true;
  return row;
}

export function startIndex() {
  const page = find('main').appendChild(fromTemplate('index'));
  startAllThreads(find('.threads', page));
  /** @type {Map<string, HTMLElement>} */
  const rows = new Map();
  /** @type {string[]} The files whose rows show a count. */
  let withCounts = [];

  watch(['documents'], () => {
    rows.clear();
    for (const file of byName(state.documents ?? [])) rows.set(file, rowOf(file));
    find('ul', page).replaceChildren(...rows.values());
  });
  watch(['documents', 'counts'], () => {
    if (!state.documents) return;
    let total = 0;
    for (const file of new Set([...withCounts, ...state.counts.keys()])) {
      const [row, { open = 0, resolved = 0 } = {}] = [rows.get(file), state.counts.get(file)];
      if (!row) continue;
      say(find('.open', row), open ? `${open} open` : '');
      say(find('.resolved', row), resolved ? `${resolved} resolved` : '');
      total += open;
    }
    withCounts = [...state.counts.keys()];
    find('h1', page).textContent = state.welcome?.workspace ?? '';
    find('p', page).textContent = rows.size
      ? `${counted(rows.size, 'document')}, ${counted(total, 'open comment')}`
      : 'There are no documents here.';
  });
}
