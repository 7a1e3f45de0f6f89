// The form in which a comment is written.

import { file, kind } from '../address.js';
import { draftAddress } from '../app/whereabouts.js';
import { find, onAction, say } from '../dom.js';
import { tab } from '../memory.js';
import { messageOf, toast } from '../notices.js';
import { state, update } from '../store.js';
import { fromPicker, surface } from '../surface.js';
import { arrival } from '../threads/arrival.js';
import { tracked } from '../threads/tracked.js';
import { hasWords, markOf, newDraft, whereOf } from './draft.js';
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
const layOut = startComposerLayout(form, wording);

/** @type {Draft | undefined} */
let draft;
let saving = false;

/** @param {string} name */
const radios = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));

/** Whether there are words that leaving the page would hide. */
export const isWriting = () => Boolean(draft && hasWords(draft));

function render() {
  tab.keep('draft', draft && hasWords(draft) ? draft : null);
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
      lost ? 'This text is gone from the document. Right-click another place for your comment.' : '',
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
  layOut();
  follow();
}

function discard() {
  const discarded = draft;
  show(undefined);
  if (discarded && hasWords(discarded)) toast('Draft discarded', { label: 'Undo', run: () => show(discarded) });
}

/**
 * Gives the draft another target. Its words stay, but for a wording that was not touched.
 * @param {Pick} pick
 */
function retarget(pick) {
  if (!draft) return;
  const after = draft.after === draft.pick.text ? pick.text : draft.after;
  show({ ...newDraft(pick, draft.type), comment: draft.comment, for: draft.for, after });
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
    if (draft === saved) show(undefined);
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
  fromPicker.on('activate', () => draft && !hasWords(draft) && draft.type === 'comment' && discard());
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
  show(tab.recall('draft'));
  layOut(false);
}

/** Closes the composer if nothing has been written in it, and tells whether it did. */
export function closeEmptyComposer() {
  if (!draft || hasWords(draft)) return false;
  discard();
  return true;
}
