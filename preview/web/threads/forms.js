// The two forms on a card: the reply, and the editor for the comment itself.

import { growWithText } from '../composer/grow.js';
import { isComposing, isSaveKey, TextField } from '../composer/text-field.js';
import { element, find, fromTemplate, onAction, say } from '../dom.js';
import { messageOf } from '../notices.js';
import { request } from '../server.js';
import { state, update } from '../store.js';
import { unsaved } from '../unsaved.js';

/** @import { Thread } from '../wire.js' */
/** @typedef {{ comment: string, after: string }} Words */

/** @type {(a: Words, b: Words) => boolean} */
const same = (a, b) => a.comment === b.comment && a.after === b.after;

/** @type {(thread: Thread) => Words} */
const wordsOf = ({ comment, after }) => ({ comment, after });

/**
 * @param {HTMLElement} card
 * @param {string} id
 */
export function wireReply(card, id) {
  const form = find('.answer', card, HTMLFormElement);
  const field = new TextField(find('textarea', form, HTMLTextAreaElement));
  field.value = unsaved.recall('reply', id) ?? '';
  form.addEventListener('input', () => {
    unsaved.keep('reply', id, field.value.trim() ? field.value : null);
    update({ typingIn: field.value ? id : null });
  });
  onSubmit(form, async () => {
    const text = field.value;
    if (!text.trim()) return;
    await request('reply', { id, comment: text.trim() });
    if (field.value !== text) return;
    field.value = '';
    unsaved.keep('reply', id, null);
    if (form.contains(document.activeElement)) card.focus({ preventScroll: true });
    // A reply reopens its thread, which must not take the card away from under the Resolved filter.
    update({ typingIn: state.filter === 'resolved' ? id : null });
  });
}

/**
 * Opens the editor on a card. Each save names the words that it replaces, so that the server refuses one that would
 * overwrite an edit from elsewhere. The reviewer is then shown that edit, and may save again.
 * @param {HTMLElement} card
 * @param {() => Thread} current The card's thread as it is now.
 */
export function openEditor(card, current) {
  const { id, type } = current();
  const form = /** @type {HTMLFormElement} */ (fromTemplate('card-editor'));
  const wording = find('[name=after]', form, HTMLTextAreaElement);
  const field = new TextField(find('[name=comment]', form, HTMLTextAreaElement));
  /** @type {{ words: Words, was: Words }} */
  let { words, was } = unsaved.recall('edit', id) ?? { words: wordsOf(current()), was: wordsOf(current()) };
  [field.value, wording.value, wording.hidden] = [words.comment, words.after, type !== 'text'];
  growWithText(wording);

  function close() {
    unsaved.keep('edit', id, null);
    form.remove();
    card.focus({ preventScroll: true });
    update({ typingIn: null });
  }

  async function save() {
    const edited = { ...words, comment: words.comment.trim() };
    if (same(edited, was) || same(edited, current())) return close();
    if (same(was, current())) {
      await request('edit', { id, comment: edited.comment, after: type === 'text' ? edited.after : undefined, was });
      return close();
    }
    was = wordsOf(current());
    form.classList.add('overtaken');
    throw new Error('this was edited elsewhere, and now reads as above. Save again to replace it.');
  }

  form.addEventListener('input', () => {
    words = { comment: field.value, after: wording.value };
    unsaved.keep('edit', id, same(words, was) ? null : { words, was });
    update({ typingIn: id });
  });
  form.addEventListener('keydown', (event) => {
    if (isSaveKey(event)) form.requestSubmit();
    if (event.key !== 'Escape' || isComposing(event)) return;
    event.stopPropagation();
    close();
  });
  onAction(form, { cancel: close });
  onSubmit(form, save);
  find('.said', card).after(form);
  (type === 'text' ? wording : field.input).focus();
}

/**
 * Saves a form once at a time. If that fails, its words stay and it says why. As it grows, its button stays on screen.
 * @param {HTMLFormElement} form
 * @param {() => Promise<unknown>} save
 */
function onSubmit(form, save) {
  const problem = Object.assign(element('p', 'problem'), { role: 'alert', hidden: true });
  form.append(problem);
  new ResizeObserver(() => form.matches(':focus-within') && form.scrollIntoView({ block: 'nearest' })).observe(form);
  let saving = false;
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (saving) return;
    saving = true;
    say(problem, '');
    await save().catch((error) => say(problem, `Not saved: ${messageOf(error)}`));
    saving = false;
  });
}
