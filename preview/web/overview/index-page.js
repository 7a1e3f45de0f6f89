// The review as a whole: its documents, with how many comments each has, and all their threads.

import { addressOf } from '../address.js';
import { counted, find, fromTemplate, say } from '../dom.js';
import { state, watch } from '../store.js';
import { startAllThreads } from './all-threads.js';

export function startIndex() {
  const page = find('main').appendChild(fromTemplate('index'));
  startAllThreads(find('.threads', page));
  watch(['documents', 'counts'], () => {
    const documents = state.documents?.map((file) => ({ file, open: 0, resolved: 0, ...state.counts.get(file) }));
    if (!documents) return;
    const open = documents.reduce((sum, entry) => sum + entry.open, 0);
    find('h1', page).textContent = state.welcome?.workspace ?? '';
    find('p', page).textContent = documents.length
      ? `${counted(documents.length, 'document')}, ${counted(open, 'open comment')}`
      : 'There are no Markdown or HTML files here.';
    const rows = new DocumentFragment();
    for (const { file, open, resolved } of documents) {
      const row = rows.appendChild(fromTemplate('index-row'));
      const name = file.lastIndexOf('/') + 1;
      find('a', row, HTMLAnchorElement).href = addressOf(file);
      find('.folder', row).textContent = file.slice(0, name);
      find('b', row).textContent = file.slice(name);
      say(find('.open', row), open ? `${open} open` : '');
      say(find('.resolved', row), resolved ? `${resolved} resolved` : '');
    }
    find('ul', page).replaceChildren(rows);
  });
}
