// The form on a card in which the comment itself is edited.

import { growWithText } from '../composer/grow.js';
import { onSubmit } from '../composer/submit.js';
import { isComposing, isSaveKey, TextField } from '../composer/text-field.js';
import { find, fromTemplate, onAction } from '../dom.js';
import { drafts } from '../drafts.js';
import { request } from '../server.js';
import { state, update } from '../store.js';
import { Proofing } from '../suggestion/proofing.js';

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
  let { words, was } = drafts.recall('edit', id) ?? { words: wordsOf(current()), was: wordsOf(current()) };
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
    drafts.keep('edit', id, same(words, was) ? null : { words, was });
    update({ typingIn: id });
    render();
  }

  function suggest() {
    const source = !text?.wording && Boolean(text?.markup);
    change({ suggests: true, source, after: source ? text?.markup : text?.wording });
    wording.focus();
  }

  function close() {
    drafts.keep('edit', id, null);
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
