// The form in which a comment is written.

import { file, kind } from '../address.js';
import { draftAddress } from '../app/whereabouts.js';
import { excerpt, find, onAction, oncePerFrame, say } from '../dom.js';
import { messageOf, toast } from '../notices.js';
import { state, update } from '../store.js';
import { Proofing } from '../suggestion/proofing.js';
import { fromPicker, HOW_TO_PICK, surface } from '../surface.js';
import { arrival } from '../threads/arrival.js';
import { tracked } from '../threads/tracked.js';
import { offerUndo } from '../undo.js';
import { unsaved } from '../unsaved.js';
import {
  adoptWording,
  isInsertion,
  locatorOf,
  markOf,
  newDraft,
  saysSomething,
  suggestionOf,
  whereOf,
} from './draft.js';
import { growWithText } from './grow.js';
import { startComposerLayout } from './layout.js';
import { attach, carryWording, relocate, save } from './saving.js';
import { isComposing, isSaveKey, TextField } from './text-field.js';

/** @import { Draft } from './draft.js' */
/** @import { MarkType, Pick } from '../picker/protocol.js' */
/** @import { Subject } from '../suggestion/proofing.js' */
/** @import { Where } from '../wire.js' */

// How much of a text that has changed under a draft is quoted.
const NEW_TEXT = 160;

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
const proofing = new Proofing((places) => {
  if (!draft) return;
  draft.places = places;
  render();
});
const layOut = startComposerLayout(form, wording);

/** @type {Draft | undefined} */
let draft;
/** @type {Draft | undefined} The draft as it was before it got its present target. */
let retargeted;
let saving = false;

/** @param {string} name */
const radios = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));

/** Whether there are words that leaving the page would hide. */
export const isWriting = () => Boolean(draft && saysSomething(draft));

/** @param {Where} where */
const changedText = ({ wording }) =>
  `The text has changed since you began${wording ? `, and now reads ${excerpt(wording, NEW_TEXT)}` : ''}.`;

/** @param {Draft} draft */
const canReword = ({ pick, target }) =>
  Boolean(pick.text || (target.markup && !pick.made)) && !target.tooLong && !target.old;

/** @param {Draft} draft */
function renderWording({ type, after, base, source, carried, pick, target }) {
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

/**
 * What the server can try out: a suggestion whose target it has found.
 * @param {Draft} draft
 * @returns {Subject | undefined}
 */
function subjectOf(draft) {
  const [suggestion, where] = [suggestionOf(draft), whereOf(draft)];
  if (!suggestion || !(where.state === 'exact' || where.app?.located)) return undefined;
  const changes =
    draft.type === 'text' ? draft.after !== draft.base : Boolean(suggestion.after) || draft.type === 'remove';
  const locator = locatorOf(draft);
  const words = locator || suggestion.source ? '' : (where.wording ?? '');
  return { on: { where, locator }, suggestion, changes, words, written: !locator, revision: where.revision };
}

const keep = () => draft && unsaved.keep('comment', draft.id, saysSomething(draft) ? draft : null);

// Text that is put in at once can come as an event for each of its lines.
const renderSoon = oncePerFrame(render);

function render() {
  keep();
  form.hidden = !draft;
  wording.hidden = draft?.type !== 'text';
  if (draft) {
    const { pick, type } = draft;
    const where = whereOf(draft);
    const lost = where.state === 'detached' || where.state === 'ambiguous';
    find('.name', form).textContent = type === 'point' ? 'Here' : pick.name;
    say(
      find('.line', form),
      where.line && !lost ? `${file.split('/').at(-1)}:${where.line}${where.old ? ' (old)' : ''}` : '',
    );
    if (where.app) say(find('.line', form), draftAddress(where.app, type));
    const overtaken = where.state === 'changed' && Boolean(suggestionOf(draft));
    const gone = `This text is gone from the document. ${HOW_TO_PICK} another place for your comment.`;
    say(find('.note', form), lost ? gone : overtaken ? changedText(where) : '');
    find('[data-action=renew]', form).hidden = !overtaken;
    find('[data-action=widen]', form, HTMLButtonElement).disabled = !pick.canWiden;
    find('[data-action=narrow]', form, HTMLButtonElement).disabled = !pick.canNarrow;
    find('[value=text]', form, HTMLInputElement).disabled = !canReword(draft);
    for (const type of ['remove', 'point'])
      find(`[value=${type}]`, form, HTMLInputElement).disabled = Boolean(draft.target.old);
    field.input.placeholder = isInsertion(draft) ? 'The text to insert' : PLACEHOLDERS[type];
    renderWording(draft);
  }
  proofing.show(draft && subjectOf(draft));
  surface.tell({ type: 'draft', mark: draft ? markOf(draft, surface.revision(), kind !== 'markdown') : null });
}

function focus() {
  (draft?.type === 'text' ? wording : field.input).focus({ preventScroll: true });
}

async function follow() {
  const followed = draft;
  if (!followed) return;
  await relocate(followed);
  if (!(await carryWording(followed)) && retargeted) {
    const earlier = retargeted;
    offerUndo('Your wording was for other text, so it starts again', () => show(earlier));
  }
  if (followed !== draft) return;
  if (followed.target.old || (followed.type === 'text' && !canReword(followed))) {
    const wasInWording = document.activeElement === wording;
    followed.type = radios('type').value = 'comment';
    if (wasInWording) focus();
  }
  render();
}

/** @param {Draft | undefined} next */
function show(next) {
  draft = next;
  if (next) {
    field.value = next.comment;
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
  show(unsaved.comment());
  // A hidden field can keep the focus, and would swallow the page's keys.
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && focused.closest('#composer, #wording')) focused.blur();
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
 * Gives the draft another target. Its comment stays. So does a change to a word, when the target grows around it.
 * @param {Pick} pick
 */
function retarget(pick) {
  if (!draft) return;
  const { id, type, comment, source, target, base, after } = draft;
  const carried = draft.carried ?? (after === base ? undefined : { from: target, base, after });
  if (!draft.carried) retargeted = draft;
  show({ ...newDraft(pick, type), id, comment, for: draft.for, source, carried });
}

/** Makes a suggestion whose text has changed underneath it one on the text as it is now. */
function renew() {
  if (!draft) return;
  const { target, gap, base, after, source } = draft;
  const [now, gapNow] = [target, gap].map((where) => where && { revision: where.revision, spot: where.spot });
  const text = (source ? target.markup : target.wording) ?? '';
  const carried = after === base ? undefined : { from: target, base, after };
  retargeted = draft;
  show({ ...draft, target: now ?? target, gap: gapNow, base: text, after: text, carried });
  focus();
}

async function submit() {
  if (!draft || saving || draft.carried) return;
  if (whereOf(draft).state === 'changed' && suggestionOf(draft)) return say(problem, 'Look at the new text first.');
  if (draft.type === 'text' ? draft.after === draft.base : draft.type !== 'remove' && !draft.comment.trim()) {
    say(problem, draft.type === 'text' ? 'Change the wording first.' : 'Write a comment first.');
    return focus();
  }
  saving = true;
  const saved = draft;
  try {
    const id = await save(saved);
    await arrival(id);
    const filter = state.filter === 'agent' && saved.for === 'agent' ? 'agent' : 'all';
    update({ filter, active: draft && draft !== saved ? null : id });
    finish(saved);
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
  if (retyped) adoptWording(draft);
  say(problem, '');
  keep();
  if (!retyped) return renderSoon();
  render();
  layOut();
}

export function startComposer() {
  fromPicker.on('pick', ({ pick, as, how }) => {
    const lost = draft && /detached|ambiguous/.test(whereOf(draft).state ?? '');
    const { attaching } = state;
    if (attaching) {
      update({ attaching: null, active: attaching.id });
      attach(attaching, newDraft(pick, attaching.type)).catch((error) => toast(messageOf(error)));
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
  field.input.before(proofing.node);
  proofing.onSwitch((source, written) => {
    if (!draft) return;
    const base = (source ? draft.target.markup : draft.target.wording) ?? '';
    const isEdited = draft.type === 'text' && written !== undefined;
    Object.assign(draft, { source, base, after: isEdited ? written : base });
    render();
    focus();
  });
  onAction(form, {
    cancel: discard,
    renew,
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
