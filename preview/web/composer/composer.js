// Writing a comment: takes a draft from the pick that begins it until it is saved or discarded.

import { kind } from '../address.js';
import { find, onAction, say } from '../dom.js';
import { drafts } from '../drafts.js';
import { toast } from '../notices.js';
import { state, update } from '../store.js';
import { Proofing } from '../suggestion/proofing.js';
import { fromPicker, surface } from '../surface.js';
import { arrival } from '../threads/arrival.js';
import { isAdrift } from '../threads/facts.js';
import { oncePerFrame } from '../timing.js';
import { offerUndo } from '../undo.js';
import { messageOf } from '../words.js';
import { adoptWording, canReword, locatorOf, markOf, newDraft, saysSomething, suggestionOf, whereOf } from './draft.js';
import { drawDraft, field, fitWording, form, wording } from './form.js';
import { startComposerLayout } from './layout.js';
import { attach, carryWording, relocate, save } from './saving.js';
import { isComposing, isSaveKey } from './text-field.js';

/** @import { Draft } from './draft.js' */
/** @import { MarkType, Pick } from '../picker/protocol.js' */
/** @import { Subject } from '../suggestion/proofing.js' */

const problem = find('.problem', form);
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

const keep = () => draft && drafts.keep('comment', draft.id, saysSomething(draft) ? draft : null);

// Text that is put in at once can come as an event for each of its lines.
const renderSoon = oncePerFrame(render);

function render() {
  keep();
  drawDraft(draft);
  proofing.show(draft && subjectOf(draft));
  surface.tell({ type: 'draft', mark: draft ? markOf(draft, surface.revision(), kind !== 'article') : null });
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
  drafts.keep('comment', finished.id, null);
  if (draft !== finished) return;
  show(drafts.comment());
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
    await save(saved);
    await arrival(saved.id);
    const filter = state.filter === 'agent' && saved.for === 'agent' ? 'agent' : 'all';
    update({ filter, active: draft && draft !== saved ? null : saved.id });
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
    const lost = draft && isAdrift(whereOf(draft));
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
  show(drafts.comment());
  layOut(false);
}

/** Closes the composer if nothing has been written in it, and tells whether it did. */
export function closeEmptyComposer() {
  if (!draft || saysSomething(draft)) return false;
  discard();
  return true;
}
