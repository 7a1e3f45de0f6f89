// Says whether the document's comments are private or shared through git, and shares them.

import { element, find, say } from '../dom.js';
import { toast } from '../notices.js';
import { attempt, pushes } from '../server.js';
import { sentence } from '../words.js';

const PRIVATE =
  'These comments are only in this clone: git does not see them, and no site publishes them. ' +
  'Sharing moves them to a file beside the document, for you to commit.';
const SHARED = 'These comments are in a file beside the document. Commit it to pass them on.';

export function startSharing() {
  const [badge, dialog] = [find('#visibility'), find('#sharing', document, HTMLDialogElement)];
  const form = find('.buttons', dialog);
  let now = { shared: false, private: 0 };

  pushes.on('sharing', (sharing) => {
    now = sharing;
    const partly = now.private > 0 ? 'Partly shared' : 'Shared';
    say(badge, now.shared ? partly : 'Private');
    badge.title = now.shared ? 'Git carries these comments' : 'These comments are only in this clone';
    badge.classList.toggle('shared', now.shared);
  });

  badge.addEventListener('click', async () => {
    /** @type {{ notice: string[], refused: boolean } | undefined} */
    const about = await attempt('sharing');
    if (!about) return;
    const left = now.shared && now.private > 0 ? [`Still private: ${now.private}.`] : [];
    const lines = [now.shared ? SHARED : PRIVATE, ...left, ...about.notice];
    find('h2', dialog).textContent = now.shared ? 'This review is shared' : 'This review is private';
    find('.about', dialog).replaceChildren(...lines.map((line) => element('p', '', sentence(line))));
    form.hidden = about.refused || (now.shared && now.private === 0);
    dialog.showModal();
  });

  form.addEventListener('submit', async () => {
    if (await attempt('share')) toast('Shared. Commit the feedback file beside the document to pass it on.');
  });
}
