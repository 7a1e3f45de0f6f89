// The list of documents, with how many comments each has.

import { addressOf } from './address.js';
import { counted, find, fromTemplate, say } from './dom.js';
import { pushes } from './server.js';
import { state } from './store.js';

export function startIndex() {
  const page = find('main').appendChild(fromTemplate('index'));
  pushes.on('index', ({ documents }) => {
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
