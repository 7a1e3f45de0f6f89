// The two forms on a card: the reply, and the editor for the comment itself.

import { growWithText } from '../composer/grow.js';
import { isComposing, isSaveKey, TextField } from '../composer/text-field.js';
import { element, find, fromTemplate, onAction, say } from '../dom.js';
import { messageOf } from '../notices.js';
import { request } from '../server.js';
import { state, update } from '../store.js';
import { Proofing } from '../suggestion/proofing.js';
import { unsaved } from '../unsaved.js';

/** @import { Match, Thread } from '../wire.js' */
/**
 * @typedef {object} Words
 * @property {string} comment
 * @property {string} after
 * @property {boolean} suggests There is a wording, in `after`.
 * @property {boolean} source It is source.
 */

/** @type {(a: Words, b: Words) => boolean} */
const same = (a, b) => a.comment === b.comment && a.after === b.after && a.source === b.source;

/** @type {(thread: Thread) => Words} */
const wordsOf = ({ type, comment, after, markup }) => ({
  comment,
  after: markup?.source ?? after,
  suggests: type === 'text',
  source: Boolean(markup),
});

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
  field.value = words.comment;
  const fitWording = growWithText(wording);
  /** @type {{ wording: string, markup: string } | undefined} The thread's text as it stands, if it was found. */
  let text;
  /** @type {Match[] | undefined} The other places that it changes, once they have been looked for. */
  let places;
  const proofing = new Proofing((ticked) => {
    places = ticked;
    render();
  });
  const base = () => (words.source ? text?.markup : text?.wording);
  const suggestion = () => ({ type: /** @type {const} */ ('text'), after: words.after, source: words.source, places });

  function render() {
    if (wording.value !== words.after) wording.value = words.after;
    wording.hidden = !words.suggests;
    wording.classList.toggle('source', words.source);
    fitWording();
    find('[data-action=suggest]', form).hidden = words.suggests || type === 'remove' || !text;
    const subject = { on: { id }, suggestion: suggestion(), changes: words.after !== base(), revision: state.revision };
    proofing.show(
      words.suggests && text ? { ...subject, written: true, words: words.source ? '' : text.wording } : undefined,
    );
  }

  /** @param {Partial<Words>} changes */
  function change(changes) {
    words = { ...words, ...changes };
    unsaved.keep('edit', id, same(words, was) ? null : { words, was });
    update({ typingIn: id });
    render();
  }

  function suggest() {
    const source = !text?.wording && Boolean(text?.markup);
    change({ suggests: true, source, after: source ? text?.markup : text?.wording });
    wording.focus();
  }

  function close() {
    unsaved.keep('edit', id, null);
    form.remove();
    card.focus({ preventScroll: true });
    update({ typingIn: null });
  }

  async function save() {
    const isNew = words.suggests && !was.suggests;
    const edited = { ...(isNew && words.after === base() ? was : words), comment: words.comment.trim() };
    const samePlaces = !places || (places.length === (current().places ?? 0) && places.every(({ ticked }) => ticked));
    if (samePlaces && (same(edited, was) || same(edited, wordsOf(current())))) return close();
    if (same(was, wordsOf(current()))) {
      await request('edit', {
        id,
        comment: edited.comment,
        suggestion: edited.suggests ? suggestion() : undefined,
        was,
      });
      return close();
    }
    was = wordsOf(current());
    form.classList.add('overtaken');
    throw new Error('this was edited elsewhere, and now reads as above. Save again to replace it.');
  }

  form.addEventListener('input', () => change({ comment: field.value, after: wording.value }));
  proofing.onSwitch((source, written) => change({ source, after: written ?? (source ? text?.markup : text?.wording) }));
  form.addEventListener('keydown', (event) => {
    if (isSaveKey(event)) form.requestSubmit();
    if (event.key !== 'Escape' || isComposing(event)) return;
    event.stopPropagation();
    close();
  });
  onAction(form, { cancel: close, suggest });
  onSubmit(form, save);
  find('.said', card).after(form);
  wording.after(proofing.node);
  render();
  (words.suggests ? wording : field.input).focus();
  // Text that is gone, or that an app or a script shows, has no wording to start from.
  request('text', { id }).then(
    (answer) => {
      text = answer.wording === undefined ? undefined : answer;
      render();
    },
    () => {},
  );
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
