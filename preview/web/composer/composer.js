// The form in which a comment is written.

import { file, kind } from '../address.js';
import { draftAddress } from '../app/whereabouts.js';
import { find, onAction, say } from '../dom.js';
import { messageOf, toast } from '../notices.js';
import { state, update } from '../store.js';
import { fromPicker, HOW_TO_PICK, surface } from '../surface.js';
import { arrival } from '../threads/arrival.js';
import { tracked } from '../threads/tracked.js';
import { offerUndo } from '../undo.js';
import { unsaved } from '../unsaved.js';
import { markOf, newDraft, saysSomething, whereOf } from './draft.js';
import { growWithText } from './grow.js';
import { startComposerLayout } from './layout.js';
import { attach, relocate, save } from './saving.js';
import { isComposing, isSaveKey, TextField } from './text-field.js';

/** @import { Draft } from './draft.js' */
/** @import { MarkType, Pick } from '../picker/protocol.js' */

const PLACEHOLDERS = {
  comment: 'Comment, or @ to mention',
  text: 'Why? (optional)',
  remove: 'Why? (optional)',
  point: 'What goes here?',
};

const form = find('#composer', document, HTMLFormElement);
const wording = find('#wording', document, HTMLTextAreaElement);
const field = new TextField(find('textarea', form, HTMLTextAreaElement));
const problem = find('.problem', form);
const fitWording = growWithText(wording);
const layOut = startComposerLayout(form, wording);

/** @type {Draft | undefined} */
let draft;
let saving = false;

/** @param {string} name */
const radios = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));

/** Whether there are words that leaving the page would hide. */
export const isWriting = () => Boolean(draft && saysSomething(draft));

function render() {
  if (draft) unsaved.keep('comment', draft.id, saysSomething(draft) ? draft : null);
  form.hidden = !draft;
  wording.hidden = draft?.type !== 'text';
  if (draft) {
    const { pick, type } = draft;
    const where = whereOf(draft);
    const lost = where.state === 'detached' || where.state === 'ambiguous';
    find('.name', form).textContent = type === 'point' ? 'Here' : pick.name;
    say(find('.line', form), where.line && !lost ? `${file.split('/').at(-1)}:${where.line}` : '');
    if (where.app) say(find('.line', form), draftAddress(where.app, type));
    say(
      find('.note', form),
      lost ? `This text is gone from the document. ${HOW_TO_PICK} another place for your comment.` : '',
    );
    find('[data-action=widen]', form, HTMLButtonElement).disabled = !pick.canWiden;
    find('[data-action=narrow]', form, HTMLButtonElement).disabled = !pick.canNarrow;
    find('[value=text]', form, HTMLInputElement).disabled = !pick.text;
    field.input.placeholder = PLACEHOLDERS[type];
    const changes = find('.tracked', form);
    changes.hidden = type !== 'text' || draft.after === pick.text;
    if (!changes.hidden) changes.replaceChildren(...tracked(pick.text, draft.after));
  }
  surface.tell({ type: 'draft', mark: draft ? markOf(draft, surface.revision(), kind !== 'markdown') : null });
}

function focus() {
  (draft?.type === 'text' ? wording : field.input).focus({ preventScroll: true });
}

async function follow() {
  const followed = draft;
  if (followed) await relocate(followed);
  if (followed && followed === draft) render();
}

/** @param {Draft | undefined} next */
function show(next) {
  draft = next;
  if (next) {
    if (!next.pick.text && next.type === 'text') next.type = 'comment';
    field.value = next.comment;
    wording.value = next.after;
    radios('type').value = next.type;
    radios('for').value = next.for;
    update({ active: null });
  }
  say(problem, '');
  render();
  fitWording();
  layOut();
  follow();
}

/**
 * Forgets a draft that has been saved or discarded. If another was put aside for it, that one comes back.
 * @param {Draft} finished
 */
function finish(finished) {
  unsaved.keep('comment', finished.id, null);
  if (draft !== finished) return;
  // A hidden field can keep the focus, and would swallow the page's keys.
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && focused.closest('#composer, #wording')) focused.blur();
  show(unsaved.comment());
}

/** @param {Draft} discarded */
function restore(discarded) {
  if (isWriting()) toast('Your other draft comes back after this one');
  show(discarded);
  focus();
}

function discard() {
  const discarded = draft;
  if (!discarded) return;
  finish(discarded);
  if (saysSomething(discarded)) offerUndo('Draft discarded', () => restore(discarded));
}

/**
 * Gives the draft another target. Its words stay, but for a wording that was not touched.
 * @param {Pick} pick
 */
function retarget(pick) {
  if (!draft) return;
  const after = draft.after === draft.pick.text ? pick.text : draft.after;
  show({ ...newDraft(pick, draft.type), id: draft.id, comment: draft.comment, for: draft.for, after });
}

async function submit() {
  if (!draft || saving) return;
  if (draft.type === 'text' ? draft.after === draft.pick.text : draft.type !== 'remove' && !draft.comment.trim()) {
    say(problem, draft.type === 'text' ? 'Change the wording first.' : 'Write a comment first.');
    return focus();
  }
  saving = true;
  const saved = draft;
  try {
    const id = await save(saved);
    await arrival(id);
    finish(saved);
    update({ filter: state.filter === 'agent' && saved.for === 'agent' ? 'agent' : 'all', active: draft ? null : id });
  } catch (error) {
    say(problem, `Not saved: ${messageOf(error)}`);
  } finally {
    saving = false;
  }
}

/** @param {KeyboardEvent} event */
function press(event) {
  if (isComposing(event)) return;
  if (isSaveKey(event)) submit();
  else if (event.key === 'Escape') discard();
  else if (event.altKey && /^Arrow(Up|Down)$/.test(event.key))
    surface.tell({ type: 'resize', wider: event.key === 'ArrowUp' });
  else return;
  event.preventDefault();
  event.stopPropagation();
}

function read() {
  if (!draft) return;
  const type = /** @type {MarkType} */ (radios('type').value);
  const retyped = type !== draft.type;
  Object.assign(draft, { type, comment: field.value, after: wording.value, for: radios('for').value });
  say(problem, '');
  render();
  if (retyped) layOut();
}

export function startComposer() {
  fromPicker.on('pick', ({ pick, as, how }) => {
    const lost = draft && /detached|ambiguous/.test(whereOf(draft).state ?? '');
    const attaching = state.attaching && state.threads.get(state.attaching);
    if (attaching) {
      update({ attaching: null, active: attaching.id });
      attach(attaching.id, newDraft(pick, attaching.type)).catch((error) => toast(messageOf(error)));
      return;
    }
    if (how === 'resize' || lost) retarget(pick);
    else if (!isWriting() || saving) show(newDraft(pick, as));
    else {
      toast('You have an unsaved comment elsewhere', { label: 'Move it here', run: () => retarget(pick) });
      layOut();
    }
    // On a touch screen the keyboard would cover the text, and end a selection that is still being made.
    if (how !== 'touch') focus();
  });
  fromPicker.on('activate', () => draft && !saysSomething(draft) && draft.type === 'comment' && discard());
  let revision = '';
  fromPicker.on('ready', (ready) => {
    if (!draft) return;
    render();
    if (ready.revision !== revision || !whereOf(draft).anchor) follow();
    revision = ready.revision;
  });

  for (const node of [form, wording]) {
    node.addEventListener('input', read);
    /** @type {HTMLElement} */ (node).addEventListener('keydown', press);
  }
  // A click on a type goes on to its field. Arrow keys, which also report a click, stay in the group.
  find('.types', form).addEventListener('click', (event) => event.detail && setTimeout(focus));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    submit();
  });
  onAction(form, {
    cancel: discard,
    widen: () => surface.tell({ type: 'resize', wider: true }),
    narrow: () => surface.tell({ type: 'resize', wider: false }),
  });
  show(unsaved.comment());
  layOut(false);
}

/** Closes the composer if nothing has been written in it, and tells whether it did. */
export function closeEmptyComposer() {
  if (!draft || saysSomething(draft)) return false;
  discard();
  return true;
}
