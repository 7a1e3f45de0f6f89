// One thread's card. The controls for answering and changing it are only made once it is taken in hand.

import { explainInApp, isElsewhere, whereabouts } from '../app/whereabouts.js';
import { isComposing, isSaveKey, TextField } from '../composer/text-field.js';
import { element, find, fromTemplate, onAction, say } from '../dom.js';
import { tab } from '../memory.js';
import { messageOf } from '../notices.js';
import { request } from '../server.js';
import { isPlaced, state, update } from '../store.js';
import { THREAD_ACTIONS } from './actions.js';
import { commentView, nameOf, replyViews } from './view.js';

/** @import { Place, Thread } from '../wire.js' */
/** @typedef {keyof typeof THREAD_ACTIONS} Action */

/**
 * Why a thread is not on its text, or not on the text it was written for.
 * @param {Thread} thread
 * @param {Place} place
 */
function explain(thread, place) {
  const { state: placed, line, candidates = [] } = place;
  if (thread.resolved) return '';
  if (thread.applied) return 'Applied in the editor. Saving the file resolves it.';
  if (thread.app) return explainInApp(thread, thread.app, place);
  if (placed === 'detached') return `Detached: this text is no longer in the document. It was near line ${line}.`;
  if (placed === 'ambiguous') return `Ambiguous: this text could be at line ${candidates.join(' or ')}.`;
  if (state.missing.has(thread.id)) return 'Detached: the page does not show this element now.';
  if (place.redrawn) return 'The picture has changed since this was written.';
  return placed === 'changed' && !thread.locator ? 'The text has changed since this was written.' : '';
}

/**
 * @param {Thread} thread
 * @param {boolean} sent
 */
function standing(thread, sent) {
  if (thread.resolved) return thread.resolvedBy ? `Resolved by ${nameOf(thread.resolvedBy)}` : 'Resolved';
  const deferred = thread.seen && !sent && thread.replies?.at(-1)?.author.kind === 'agent';
  if (deferred && thread.for === 'agent') return 'Seen by the agent · Waiting for an answer';
  const progress = thread.seen ? ' · Seen by the agent' : sent ? ' · Sent' : '';
  return (thread.for === 'agent' ? 'For the agent' : 'For a person') + progress;
}

export class ThreadCard {
  node = fromTemplate('card');
  #look = '';
  /** @type {HTMLElement | undefined} */
  #controls;
  #thread;

  /** @param {Thread} thread */
  constructor(thread) {
    this.#thread = thread;
    this.node.dataset.id = thread.id;
    const actions = Object.keys(THREAD_ACTIONS).map((name) => [name, () => this.act(/** @type {Action} */ (name))]);
    onAction(this.node, { ...Object.fromEntries(actions), edit: () => this.edit() });
  }

  /**
   * @param {Thread} thread
   * @param {Place} place
   * @param {boolean} sent It is in a batch that the agent has not finished.
   */
  show(thread, place, sent) {
    const why = explain(thread, place);
    const quoted = Boolean(why) || thread.resolved || !state.margin;
    const active = state.active === thread.id;
    const look = `${why} ${sent} ${quoted} ${active} ${isElsewhere(thread)}`;
    const { node } = this;
    const rewritten = thread !== this.#thread || node.dataset.quoted !== String(quoted);
    if (!rewritten && look === this.#look) return;
    [this.#thread, this.#look] = [thread, look];

    if (rewritten) {
      find('.said', node).replaceChildren(...commentView(thread, quoted));
      find('.replies', node).replaceChildren(...replyViews(thread));
      node.ariaLabel = `Thread by ${nameOf(thread.author)}`;
    }
    const gone = state.missing.has(thread.id) && !isElsewhere(thread);
    const lost = gone || !isPlaced(thread, place) || /detached|ambiguous/.test(place.state);
    if (thread.app) find('.whereabouts', node).replaceChildren(...whereabouts(thread, thread.app));
    Object.assign(node.dataset, { type: thread.type, for: thread.for, quoted });
    node.classList.toggle('active', active);
    node.classList.toggle('lost', lost && Boolean(why) && !thread.applied);
    say(find('.note', node), why);
    say(find('.standing', node), standing(thread, sent));
    this.#offer({
      resolve: !thread.resolved,
      reopen: thread.resolved,
      accept: thread.hasEdit && !thread.resolved && !thread.applied && place.state === 'exact' && !thread.app?.refusal,
      reject: thread.hasEdit && !thread.resolved && !thread.applied,
      attach: lost && !thread.resolved && !thread.applied,
    });
    if (active || this.#controls) this.#showControls();
  }

  /** @param {Record<string, boolean>} offered */
  #offer(offered) {
    for (const button of this.node.querySelectorAll('button')) {
      const offer = offered[button.dataset.action ?? ''];
      if (offer !== undefined) button.hidden = !offer;
    }
  }

  #showControls() {
    if (!this.#controls) {
      this.#controls = this.node.appendChild(fromTemplate('card-controls'));
      this.#wireReply(find('form', this.#controls, HTMLFormElement));
      if (tab.recall(`edit:${this.#thread.id}`)) this.edit();
    }
    const { resolved, for: party } = this.#thread;
    find('[data-action=hand]', this.node).textContent = party === 'agent' ? 'Hand to a person' : 'Hand to the agent';
    const replying = resolved ? 'Reply and reopen' : 'Reply';
    find('.answer textarea', this.node, HTMLTextAreaElement).placeholder = replying;
    find('.answer button', this.node).textContent = replying;
    this.#offer({ hand: !resolved, reveal: Boolean(state.welcome?.editor) });
  }

  /** @param {HTMLFormElement} form */
  #wireReply(form) {
    const { id } = this.#thread;
    const field = new TextField(find('textarea', form, HTMLTextAreaElement));
    field.value = tab.recall(`reply:${id}`) ?? '';
    form.addEventListener('input', () => tab.keep(`reply:${id}`, field.value || null));
    onSubmit(form, async () => {
      const text = field.value;
      if (!text.trim()) return;
      // Reopening must not take the card away from under the Resolved filter.
      update({ typingIn: id });
      await request('reply', { id, comment: text.trim() });
      if (field.value !== text) return;
      field.value = '';
      tab.keep(`reply:${id}`, null);
    });
  }

  /** @param {Action} action */
  act(action) {
    update({ typingIn: null });
    THREAD_ACTIONS[action](this.#thread);
  }

  reply() {
    this.#showControls();
    find('.answer textarea', this.node).focus();
  }

  edit() {
    if (this.node.querySelector('.editing')) return;
    const { id, type, comment, after } = this.#thread;
    const form = /** @type {HTMLFormElement} */ (fromTemplate('card-editor'));
    const wording = find('[name=after]', form, HTMLTextAreaElement);
    const field = new TextField(find('[name=comment]', form, HTMLTextAreaElement));
    const start = tab.recall(`edit:${id}`) ?? { comment, after };
    [field.value, wording.value, wording.hidden] = [start.comment, start.after, type !== 'text'];
    const values = () => ({ comment: field.value.trim(), after: type === 'text' ? wording.value : undefined });
    const close = () => {
      tab.keep(`edit:${id}`, null);
      form.remove();
      this.node.focus({ preventScroll: true });
    };

    form.addEventListener('input', () => tab.keep(`edit:${id}`, { comment: field.value, after: wording.value }));
    form.addEventListener('keydown', (event) => {
      if (isSaveKey(event)) form.requestSubmit();
      if (event.key !== 'Escape' || isComposing(event)) return;
      event.stopPropagation();
      close();
    });
    onAction(form, { cancel: close });
    onSubmit(form, () => request('edit', { id, ...values() }).then(close));
    find('.said', this.node).after(form);
    (type === 'text' ? wording : field.input).focus();
  }
}

/**
 * Saves a form once at a time. If that fails, its words stay and it says why.
 * @param {HTMLFormElement} form
 * @param {() => Promise<unknown>} save
 */
function onSubmit(form, save) {
  const problem = Object.assign(element('p', 'problem'), { role: 'alert', hidden: true });
  form.append(problem);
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
