// One thread's card. The controls for answering and changing it are only made once it is taken in hand.

import { explainInApp, isElsewhere, whereabouts } from '../app/whereabouts.js';
import { find, fromTemplate, onAction, say } from '../dom.js';
import { drafts } from '../drafts.js';
import { state, update } from '../store.js';
import { Acceptance } from '../suggestion/acceptance.js';
import { THREAD_ACTIONS } from './actions.js';
import { openEditor } from './editor.js';
import { hasOpenEdit, isAdrift, isPlaced } from './facts.js';
import { wireReply } from './reply.js';
import { mayEdit, standing } from './standing.js';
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
  if (thread.accepted) return 'The edit has been made.';
  if (thread.app) return explainInApp(thread, thread.app, place);
  if (thread.old)
    return place.spot || thread.whole ? '' : `On the text as it was before the change, near line ${line}.`;
  if (placed === 'detached') return `Detached: this text is no longer in the document. It was near line ${line}.`;
  if (placed === 'ambiguous') return `Ambiguous: this text could be at line ${candidates.join(' or ')}.`;
  if (state.missing.has(thread.id)) return 'Detached: the page does not show this element now.';
  if (place.redrawn) return 'The picture has changed since this was written.';
  return placed === 'changed' && !thread.locator ? 'The text has changed since this was written.' : '';
}

export class ThreadCard {
  node = fromTemplate('card');
  #look = '';
  /** @type {HTMLElement | undefined} */
  #controls;
  /** @type {Acceptance | undefined} Only while there is an edit to accept. */
  #acceptance;
  #refused = false;
  /** @type {HTMLButtonElement | undefined} */
  #acceptButton;
  #thread;
  #place;

  /**
   * @param {Thread} thread
   * @param {Place} place
   */
  constructor(thread, place) {
    this.#thread = thread;
    this.#place = place;
    this.node.dataset.id = thread.id;
    const actions = Object.keys(THREAD_ACTIONS).map((name) => [name, () => this.act(/** @type {Action} */ (name))]);
    onAction(this.node, { ...Object.fromEntries(actions), edit: () => this.edit(), accept: () => this.accept() });
  }

  /**
   * @param {Thread} thread
   * @param {Place} place
   */
  show(thread, place) {
    this.#place = place;
    const why = explain(thread, place);
    this.#showAcceptance(thread, place, why);
    const quoted = Boolean(why) || thread.resolved || !state.margin;
    const active = state.active === thread.id;
    const stands = standing(thread);
    const look = `${why} ${stands} ${mayEdit(thread)} ${quoted} ${active} ${isElsewhere(thread)}`;
    const { node } = this;
    const rewritten = thread !== this.#thread || node.dataset.quoted !== String(quoted);
    if (!rewritten && look === this.#look) return;
    [this.#thread, this.#look] = [thread, look];

    if (rewritten) {
      find('.said', node).replaceChildren(...commentView(thread, quoted));
      find('.replies', node).replaceChildren(...replyViews(thread));
      node.ariaLabel = `Thread by ${nameOf(thread.author)}`;
    }
    const gone = state.missing.has(thread.id) && !state.closed.has(thread.id) && !isElsewhere(thread);
    const lost =
      !thread.accepted && (gone || !(thread.whole || thread.old || isPlaced(thread, place)) || isAdrift(place));
    if (thread.app) find('.whereabouts', node).replaceChildren(...whereabouts(thread, thread.app));
    Object.assign(node.dataset, { type: thread.type, for: thread.for, quoted });
    node.classList.toggle('active', active);
    node.classList.toggle('unread', state.unread.has(thread.id));
    node.classList.toggle('lost', lost && Boolean(why) && !thread.applied);
    say(find('.note', node), why);
    say(find('.standing', node), stands);
    this.#offer({
      resolve: !thread.resolved,
      reopen: thread.resolved,
      undo: thread.accepted,
      reject: hasOpenEdit(thread),
      attach: lost && !thread.resolved && !thread.applied,
    });
    const begun = rewritten && (drafts.recall('reply', thread.id) || drafts.recall('edit', thread.id));
    if (active || begun || this.#controls) this.#showControls();
  }

  /** Draws what the page's state means for the same thread. */
  refresh() {
    this.show(this.#thread, this.#place);
  }

  /** Whether removing the card would take the focus, or an open editor, with it. */
  get isInUse() {
    return this.node.contains(document.activeElement) || Boolean(this.node.querySelector('.editing'));
  }

  remove() {
    this.#dropAcceptance();
    this.node.remove();
  }

  /**
   * @param {Thread} thread
   * @param {Place} place
   * @param {string} why What the card says of its place already.
   */
  #showAcceptance(thread, place, why) {
    this.#refused = Boolean(place.refusal);
    if (hasOpenEdit(thread) && !(this.#refused && why)) {
      if (!this.#acceptance) {
        this.#acceptance = new Acceptance(() => this.#offerAccept());
        find('.replies', this.node).before(this.#acceptance.node);
      }
      this.#acceptance.show(thread, place.refusal ?? '');
    } else this.#dropAcceptance();
    this.#offerAccept();
  }

  #offerAccept() {
    this.#acceptButton ??= find('[data-action=accept]', this.node, HTMLButtonElement);
    const hidden = !this.#acceptance || this.#refused || Boolean(this.#acceptance.trial?.refusal);
    this.#acceptButton.toggleAttribute('hidden', hidden);
    this.#acceptButton.toggleAttribute('disabled', Boolean(this.#acceptance?.pending));
  }

  accept() {
    update({ typingIn: null });
    this.#acceptance?.accept();
  }

  #dropAcceptance() {
    this.#acceptance?.close();
    this.#acceptance?.node.remove();
    this.#acceptance = undefined;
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
      wireReply(this.node, this.#thread.id);
      if (drafts.recall('edit', this.#thread.id)) this.edit();
    }
    const { resolved, for: party } = this.#thread;
    find('[data-action=hand]', this.node).textContent = party === 'agent' ? 'Hand to a person' : 'Hand to the agent';
    const replying = resolved ? 'Reply and reopen' : 'Reply';
    find('.answer textarea', this.node, HTMLTextAreaElement).placeholder = replying;
    find('.answer button', this.node).textContent = replying;
    this.#offer({
      edit: mayEdit(this.#thread),
      delete: mayEdit(this.#thread),
      hand: !resolved,
      reveal: Boolean(state.welcome?.editor),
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
    if (!mayEdit(this.#thread) || this.node.querySelector('.editing')) return;
    openEditor(this.node, () => this.#thread);
  }
}
