// The other places that have a suggestion's words, to tick those that it should change too.

import { element, find } from '../dom.js';
import { counted } from '../words.js';
import { placeLink } from './trial-view.js';

/** @import { Match } from '../wire.js' */

export class PlaceList {
  /** @type {Match[]} */
  #matches = [];
  #node;

  /** @param {HTMLElement} node Its check boxes report changes as the form's `input` events. */
  constructor(node) {
    this.#node = node;
    const all = find('.all input', node, HTMLInputElement);
    node.addEventListener('input', ({ target }) => {
      if (target === all) for (const box of this.#boxes()) box.checked = all.checked;
      this.#sumUp();
    });
  }

  #boxes = () => [...find('ul', this.#node).querySelectorAll('input')];

  /**
   * @param {Match[]} matches
   * @param {number} [tooMany] How many there are, if that is more than one suggestion takes.
   */
  show(matches, tooMany = 0) {
    this.#matches = matches;
    const rows = matches.map((match) => {
      const box = Object.assign(element('input', ''), { type: 'checkbox', checked: Boolean(match.ticked) });
      const words = element('span', '', match.before, element('mark', '', match.text), match.after);
      return element('li', '', element('label', '', box, element('span', '', placeLink(match), words)));
    });
    find('ul', this.#node).replaceChildren(...rows);
    this.#sumUp();
    find('.all', this.#node).hidden = tooMany > 0;
    if (!tooMany) return;
    this.#node.hidden = false;
    find('summary', this.#node).textContent = `${tooMany} other places have the same words`;
    find('ul', this.#node).replaceChildren(element('li', '', 'That is more than one suggestion can change.'));
  }

  get ticked() {
    const boxes = this.#boxes();
    return this.#matches.filter((_, index) => boxes[index].checked);
  }

  #sumUp() {
    const [total, ticked] = [this.#matches.length, this.ticked.length];
    const places = counted(total, 'other place');
    this.#node.hidden = !total;
    find('summary', this.#node).textContent = ticked
      ? `Also changes ${ticked} of ${places}`
      : `${places} ${total === 1 ? 'has' : 'have'} the same words`;
    Object.assign(find('.all input', this.#node), { checked: ticked === total, indeterminate: ticked % total > 0 });
  }
}
