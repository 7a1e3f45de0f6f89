// The part of a form that tries a suggestion out while it is being written. It says what Accept would do or why it
// could not, switches between wording and source, and offers the other places that have the same words.

import { find, fromTemplate, say } from '../dom.js';
import { request } from '../server.js';
import { messageOf } from '../words.js';
import { PlaceList } from './places.js';
import { consequences, refusalText, result } from './trial-view.js';

/** @import { Locator } from '../picker/protocol.js' */
/** @import { Match, Suggestion, Trial, Where } from '../wire.js' */

/**
 * What a form holds now.
 * @typedef {object} Subject
 * @property {{ where: Where, locator?: Locator } | { id: string }} on A draft's target, or a thread.
 * @property {Suggestion} suggestion
 * @property {boolean} changes Whether it asks for anything yet.
 * @property {boolean} written Its text is written in the file, and so has source to edit.
 * @property {string} words The text to look for elsewhere; none if that makes no sense.
 * @property {string} revision Of the document. A trial is made again when it moves on.
 */

// Longer than the gap between two keys of a word, since each trial parses the document.
const TYPING_MS = 150;

export class Proofing {
  node = fromTemplate('proofing');
  #box = find('[name=source]', this.node, HTMLInputElement);
  #places = new PlaceList(find('.places', this.node));
  #timer = 0;
  #asked = '';
  #searched = '';
  /** @type {Subject | undefined} */
  #subject;
  #ticked;

  /** @param {(places: Match[]) => void} ticked Hears which other places are chosen. */
  constructor(ticked) {
    this.#ticked = ticked;
    find('.places', this.node).addEventListener('input', () => ticked(this.#places.ticked));
  }

  /**
   * @param {Subject | undefined} subject Nothing when the form holds no suggestion that can be tried.
   */
  show(subject) {
    this.#subject = subject;
    this.node.hidden = !subject;
    this.#box.checked = Boolean(subject?.suggestion.source);
    find('.mode', this.node).hidden = subject?.suggestion.type !== 'text' || !subject.written;
    this.#search(subject);
    const asked = subject?.changes ? JSON.stringify([subject.on, subject.suggestion, subject.revision]) : '';
    if (asked === this.#asked) return;
    this.#asked = asked;
    clearTimeout(this.#timer);
    if (!asked) return this.#draw(undefined);
    this.#timer = setTimeout(async () => {
      const trial = await this.#try().catch((error) => ({ refusal: messageOf(error) }));
      if (asked === this.#asked) this.#draw(trial);
    }, TYPING_MS);
  }

  /** @returns {Promise<Trial>} */
  #try = () => request('try', { ...this.#subject?.on, suggestion: this.#subject?.suggestion });

  /** @param {Trial | { refusal: string } | undefined} trial */
  #draw(trial) {
    say(find('.refusal', this.node), trial?.refusal ? refusalText(trial.refusal) : '');
    const made = trial && 'sites' in trial && !trial.refusal;
    const rendered = made && this.#subject?.suggestion.source ? [result(trial)] : [];
    find('.consequences', this.node).replaceChildren(...rendered, ...(made ? consequences(trial) : []));
  }

  /** @param {Subject | undefined} subject */
  async #search(subject) {
    const words = subject?.words ?? '';
    const searched = words && JSON.stringify([words, subject && 'where' in subject.on && subject.on.where.line]);
    if (searched === this.#searched) return;
    this.#searched = searched;
    this.#places.show([]);
    if (!words) return;
    const asked = { ...subject?.on, suggestion: subject?.suggestion };
    const answer = await request('matches', asked).catch(() => undefined);
    if (!answer || searched !== this.#searched) return;
    this.#places.show(answer.matches, answer.tooMany);
    this.#ticked(this.#places.ticked);
  }

  /**
   * Calls `switched` when the reviewer goes from wording to source or back. It gets what they wrote in the other form,
   * or nothing if they have changed nothing yet.
   * @param {(source: boolean, written: string | undefined) => void} switched
   */
  onSwitch(switched) {
    this.#box.addEventListener('input', async (event) => {
      event.stopPropagation();
      const [source, subject] = [this.#box.checked, this.#subject];
      if (!subject?.changes) return switched(source, undefined);
      const trial = await this.#try().catch(() => undefined);
      const converted = source ? trial?.asSource : trial?.asWording;
      switched(source, trial && !trial.refusal ? converted : subject.suggestion.after);
    });
  }
}
