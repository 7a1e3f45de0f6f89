// The page's tie to an editor: following its cursor and document, and opening a place in it.

import { addressOf, file } from './address.js';
import { isWriting } from './composer/composer.js';
import { find } from './dom.js';
import { device } from './memory.js';
import { attempt, pushes } from './server.js';
import { state, watch } from './store.js';
import { surface } from './surface.js';
import { hovered, showThread } from './threads/marking.js';

/** Opens the thread in hand in the editor, else what the pointer is on. */
export function openInEditor() {
  if (!state.welcome?.editor) return;
  attempt('reveal', state.active ? { id: state.active } : { revision: surface.revision(), element: hovered ?? 0 });
}

export function startEditorLink() {
  const follow = find('#follow', document, HTMLInputElement);
  follow.checked = device.recall('follow') ?? true;
  follow.addEventListener('change', () => device.keep('follow', follow.checked));
  find('#open-in-editor').addEventListener('click', openInEditor);
  watch(['welcome'], () => {
    for (const node of document.querySelectorAll('.with-editor'))
      node.toggleAttribute('hidden', !state.welcome?.editor);
  });

  pushes.on('focus', ({ file: other, element, thread }) => {
    // Asking for a thread is deliberate. A moving cursor must not pull the page from under someone who is writing.
    if (!thread && (!follow.checked || isWriting())) return;
    if (other !== file) location.assign(addressOf(other, { thread }));
    else if (thread) showThread(thread);
    else if (element !== undefined && state.revision === surface.revision())
      surface.tell({ type: 'scroll-to', element });
  });
}
