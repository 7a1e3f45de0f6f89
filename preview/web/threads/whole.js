// The form for a comment on the document as a whole.

import { file } from '../address.js';
import { onSubmit } from '../composer/submit.js';
import { TextField } from '../composer/text-field.js';
import { find } from '../dom.js';
import { drafts } from '../drafts.js';
import { request } from '../server.js';

export function startWholeComments() {
  const dialog = find('#whole', document, HTMLDialogElement);
  const form = find('form.writing', dialog, HTMLFormElement);
  const field = new TextField(find('textarea', form, HTMLTextAreaElement));
  find('#comment-on-file').hidden = !file;
  find('#comment-on-file').addEventListener('click', () => {
    field.value = drafts.recall('whole', '') ?? '';
    dialog.showModal();
  });
  form.addEventListener('input', () => drafts.keep('whole', '', field.value.trim() ? field.value : null));
  onSubmit(form, async () => {
    await request('whole', { comment: field.value.trim() });
    drafts.keep('whole', '', null);
    dialog.close();
    scrollTo(0, 0);
  });
}
