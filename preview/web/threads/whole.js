// The form for a comment on the document as a whole.

import { file } from '../address.js';
import { find, say } from '../dom.js';
import { tab } from '../memory.js';
import { messageOf, sentence } from '../notices.js';
import { request } from '../server.js';

export function startWholeComments() {
  const dialog = find('#whole', document, HTMLDialogElement);
  const form = find('form.writing', dialog, HTMLFormElement);
  const field = find('textarea', form, HTMLTextAreaElement);
  const save = find('[type=submit]', form, HTMLButtonElement);
  find('#comment-on-file').hidden = !file;
  find('#comment-on-file').addEventListener('click', () => {
    field.value = tab.recall('whole') ?? '';
    say(find('.problem', form), '');
    dialog.showModal();
  });
  field.addEventListener('input', () => tab.keep('whole', field.value));
  field.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
    if (key === 'Enter' && (ctrlKey || metaKey)) save.click();
  });
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    save.disabled = true;
    try {
      await request('whole', { comment: field.value });
      tab.keep('whole', undefined);
      dialog.close();
      scrollTo(0, 0);
    } catch (error) {
      say(find('.problem', form), sentence(messageOf(error)));
    }
    save.disabled = false;
  });
}
