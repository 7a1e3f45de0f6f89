// The part of a card that says what Accept will do, and Accept itself.
//
// Accept names the wording and the revision that the card showed, and the server refuses it if either has moved on.

import { find, fromTemplate, say } from '../dom.js';
import { toast } from '../notices.js';
import { attempt, request } from '../server.js';
import { state, watch } from '../store.js';
import { offerUndo } from '../undo.js';
import { excerpt, messageOf } from '../words.js';
import { consequences, refusalText, sourceEdits } from './trial-view.js';

/** @import { Thread, Trial } from '../wire.js' */

// A trial parses the document. So beyond this many at a time, a card waits until it is scrolled to.
const MAX_EAGER = 20;
// While the author types in an editor, revisions come faster than they are worth trying.
const TYPING_MS = 250;
// How long an Accept waits for the page to show the one before it.
const PATIENCE_MS = 1000;

/** @type {WeakMap<Element, (inView: boolean) => void>} */
const watchers = new WeakMap();
const sight = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) watchers.get(target)?.(isIntersecting);
  },
  { rootMargin: '400px' },
);
let eager = 0;

/** Settles once the last Accept is over and the page shows its result. */
let previous = Promise.resolve();
let onRevision = () => {};
watch(['revision'], () => onRevision());

/** @param {Trial | undefined} trial */
const surprises = (trial) => JSON.stringify([trial?.warnings ?? [], trial?.links ?? []]);

export class Acceptance {
  node = fromTemplate('acceptance');
  /** @type {Trial | undefined} */
  trial;
  /** Whether the first trial of this wording is on its way. */
  pending = false;
  /** @type {Thread | undefined} */
  #thread;
  #details = find('details', this.node, HTMLDetailsElement);
  #tried = '';
  #inView = false;
  #timer = 0;
  #changed;

  /** @param {() => void} changed Hears that `trial` or `pending` is different. */
  constructor(changed) {
    this.#changed = changed;
    watchers.set(this.node, (inView) => {
      this.#inView = inView;
      if (inView) this.#load();
    });
    sight.observe(this.node);
    this.#details.addEventListener('toggle', () => this.#drawSource());
  }

  close() {
    sight.unobserve(this.node);
    this.#thread = undefined;
  }

  /**
   * @param {Thread} thread
   * @param {string} refusal What is known to stand in its way, if the card does not say so already.
   */
  show(thread, refusal) {
    const reworded = thread.wording !== this.#thread?.wording;
    this.#thread = thread;
    if (reworded) this.#draw(undefined);
    if (this.trial?.refusal) this.#tried = ''; // It may be about another file, or a file's mode.
    if (refusal || !this.trial) say(find('.refusal', this.node), refusal && refusalText(refusal));
    clearTimeout(this.#timer);
    if (reworded && (this.#inView || eager < MAX_EAGER)) this.#load();
    else if (this.#inView) this.#timer = setTimeout(() => this.#load(), TYPING_MS);
  }

  /** Makes a trial, unless there is one of this wording in this revision. */
  async #load(again = false) {
    const thread = this.#thread;
    const tried = `${thread?.wording} ${state.revision}`;
    if (!thread || (tried === this.#tried && !again)) return;
    this.#tried = tried;
    this.pending = !this.trial;
    eager++;
    const trial = await request('try', { id: thread.id }).catch(() => undefined);
    eager--;
    if (tried !== this.#tried) return;
    if (!trial) this.#tried = '';
    this.pending = false;
    this.#draw(trial ?? this.trial);
    this.#changed();
  }

  /** @param {Trial | undefined} trial */
  #draw(trial) {
    this.trial = trial;
    say(find('.refusal', this.node), trial?.refusal ? refusalText(trial.refusal) : '');
    find('.consequences', this.node).replaceChildren(...(trial ? consequences(trial) : []));
    this.#details.hidden = Boolean(trial?.refusal);
    this.#drawSource();
  }

  #drawSource() {
    find('.sites', this.node).replaceChildren(...(this.trial && this.#details.open ? sourceEdits(this.trial) : []));
  }

  accept() {
    const [thread, shown] = [this.#thread, surprises(this.trial)];
    if (thread) previous = previous.then(() => this.#accept(thread, shown)).catch((error) => toast(messageOf(error)));
  }

  /**
   * @param {Thread} thread As it was when Accept was pressed.
   * @param {string} shown What the card then said besides the wording.
   */
  async #accept({ id, wording, after, before, comment }, shown) {
    if (!this.#thread) return; // It was accepted while this waited.
    const { revision } = state;
    await this.#load(true);
    if (this.trial?.refusal) return toast(refusalText(this.trial.refusal));
    if (surprises(this.trial) !== shown) return toast('This edit does more than the card said. Look, and accept again');
    const redrawn = new Promise((resolve) => {
      onRevision = () => resolve(undefined);
      setTimeout(resolve, PATIENCE_MS);
    });
    await request('accept', { id, wording, revision, elsewhere: this.trial?.elsewhere });
    offerUndo(`Accepted ${excerpt(after || before || comment)}`, () => attempt('undo', { id }));
    await redrawn;
  }
}
