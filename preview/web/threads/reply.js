// The form on a card for a reply.

import { onSubmit } from '../composer/submit.js';
import { TextField } from '../composer/text-field.js';
import { find } from '../dom.js';
import { drafts } from '../drafts.js';
import { request } from '../server.js';
import { state, update } from '../store.js';

/**
 * @param {HTMLElement} card
 * @param {string} id
 */
export function wireReply(card, id) {
  const form = find('.answer', card, HTMLFormElement);
  const field = new TextField(find('textarea', form, HTMLTextAreaElement));
  field.value = drafts.recall('reply', id) ?? '';
  form.addEventListener('input', () => {
    drafts.keep('reply', id, field.value.trim() ? field.value : null);
    update({ typingIn: field.value ? id : null });
  });
  onSubmit(form, async () => {
    const text = field.value;
    if (!text.trim()) return;
    await request('reply', { id, comment: text.trim() });
    if (field.value !== text) return;
    field.value = '';
    drafts.keep('reply', id, null);
    if (form.contains(document.activeElement)) card.focus({ preventScroll: true });
    // A reply reopens its thread, which must not take the card away from under the Resolved filter.
    update({ typingIn: state.filter === 'resolved' ? id : null });
  });
}
