// The composer's fields, and how a draft is drawn in them.

import { fileName } from '../address.js';
import { draftAddress } from '../app/whereabouts.js';
import { find, say } from '../dom.js';
import { HOW_TO_PICK } from '../surface.js';
import { isAdrift } from '../threads/facts.js';
import { tracked } from '../threads/tracked.js';
import { excerpt } from '../words.js';
import { canReword, isInsertion, suggestionOf, whereOf } from './draft.js';
import { growWithText } from './grow.js';
import { TextField } from './text-field.js';

/** @import { Draft } from './draft.js' */
/** @import { Where } from '../wire.js' */

// How much of a text that has changed under a draft is quoted.
const NEW_TEXT = 160;

const PLACEHOLDERS = {
  comment: 'Comment, or @ to mention',
  text: 'Why? (optional)',
  remove: 'Why? (optional)',
  point: 'What goes here?',
};

export const form = find('#composer', document, HTMLFormElement);
export const wording = find('#wording', document, HTMLTextAreaElement);
export const field = new TextField(find('textarea', form, HTMLTextAreaElement));
export const fitWording = growWithText(wording);

/** @param {Where} where */
const changedText = ({ wording }) =>
  `The text has changed since you began${wording ? `, and now reads ${excerpt(wording, NEW_TEXT)}` : ''}.`;

/** @param {Draft} draft */
function drawWording({ type, after, base, source, carried, pick, target }) {
  if (wording.value !== after) {
    wording.value = after;
    fitWording();
  }
  // What is typed before the server has said how the text reads would be a change to something else.
  wording.readOnly = Boolean(carried) || !(pick.plain || target.anchor || target.app);
  wording.classList.toggle('source', Boolean(source));
  wording.classList.toggle('verbatim', Boolean(pick.verbatim));
  wording.spellcheck = !pick.verbatim;
  const changes = find('.tracked', form);
  changes.hidden = type !== 'text' || after === base || Boolean(source);
  if (!changes.hidden) changes.replaceChildren(...tracked(base, after));
}

/** @param {Draft} draft */
function addressOfDraft(draft) {
  const where = whereOf(draft);
  if (where.app) return draftAddress(where.app, draft.type);
  return where.line && !isAdrift(where) ? `${fileName}:${where.line}${where.old ? ' (old)' : ''}` : '';
}

/** @param {Draft | undefined} draft Nothing hides the composer. */
export function drawDraft(draft) {
  form.hidden = !draft;
  wording.hidden = draft?.type !== 'text';
  if (!draft) return;
  const { pick, type } = draft;
  const where = whereOf(draft);
  find('.name', form).textContent = type === 'point' ? 'Here' : pick.name;
  say(find('.line', form), addressOfDraft(draft));
  const overtaken = where.state === 'changed' && Boolean(suggestionOf(draft));
  const gone = `This text is gone from the document. ${HOW_TO_PICK} another place for your comment.`;
  say(find('.note', form), isAdrift(where) ? gone : overtaken ? changedText(where) : '');
  find('[data-action=renew]', form).hidden = !overtaken;
  find('[data-action=widen]', form, HTMLButtonElement).disabled = !pick.canWiden;
  find('[data-action=narrow]', form, HTMLButtonElement).disabled = !pick.canNarrow;
  find('[value=text]', form, HTMLInputElement).disabled = !canReword(draft);
  for (const type of ['remove', 'point'])
    find(`[value=${type}]`, form, HTMLInputElement).disabled = Boolean(draft.target.old);
  field.input.placeholder = isInsertion(draft) ? 'The text to insert' : PLACEHOLDERS[type];
  drawWording(draft);
}
