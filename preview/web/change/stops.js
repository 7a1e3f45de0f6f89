// Going from one difference to the next, and suggesting that one be put back.

import { revealAtTop } from '../article/jump.js';
import { element } from '../dom.js';
import { ceiling } from '../picker/pointer.js';
import { attempt } from '../server.js';
import { update } from '../store.js';
import { arrival } from '../threads/arrival.js';
import { offerUndo } from '../undo.js';

/** @import { Chunks } from '../article/chunks.js' */

const DIFFERENCE = '[data-diff][data-sn]';

// How far below the toolbar a difference is put, so that what leads up to it can be read.
const LEAD = 110;

/**
 * The first element of each difference. Changed lines that follow each other are one, and so are a row's cells.
 * @param {HTMLElement} main
 */
function stopsIn(main) {
  /** @type {(node: Element) => Element | null | undefined} */
  const unit = (node) => (node.matches('.line') ? node.closest('.chunk') : (node.closest('tr') ?? node));
  return [...main.querySelectorAll(`${DIFFERENCE}:not([data-diff=moved-from])`)].filter((node, index, all) => {
    const before = all[index - 1];
    const isInside = node.parentElement?.closest('[data-diff]');
    return !isInside && !(before && (unit(before) === unit(node) || follows(before, node)));
  });
}

/**
 * Whether a block goes on with a run that came, went or moved as a whole.
 * @param {Element} before
 * @param {Element} node
 */
function follows(before, node) {
  const kind = node.getAttribute('data-diff');
  const chunk = node.closest('.chunk');
  const previous = chunk?.previousElementSibling ?? chunk?.parentElement?.previousElementSibling?.lastElementChild;
  const isTop = (/** @type {Element} */ one) => one.matches('.chunk > *, .line');
  const isNext = node.previousElementSibling === before || (isTop(node) && isTop(before) && previous?.contains(before));
  return isNext && (node.matches('.line') || (kind !== 'edited' && kind === before.getAttribute('data-diff')));
}

export class Stops {
  /** @type {Element | undefined} The difference that the pointer or the keys were last on. */
  #current;
  /** @type {{ node: Element, at: number } | undefined} Where the keys left the page. */
  #visited;
  #button = Object.assign(element('button', 'icon put-back'), { hidden: true, tabIndex: -1, ariaLabel: 'Put back' });
  #main;
  #chunks;

  /**
   * @param {HTMLElement} main
   * @param {Chunks} chunks
   */
  constructor(main, chunks) {
    this.#main = main;
    this.#chunks = chunks;
    this.#button.title = 'Suggest putting this back as it was (z)';
    this.#button.addEventListener('click', () => this.putBack());
    main.after(this.#button);
    main.addEventListener('pointerover', ({ target, buttons }) => {
      const node = target instanceof Element && !buttons ? target.closest(DIFFERENCE) : null;
      if (node) this.#hold(node.matches('[data-diff=moved-from]') ? undefined : node);
    });
    new ResizeObserver(() => this.#hold(this.#current)).observe(main);
  }

  /** @param {Element | undefined} node */
  #hold(node) {
    this.#current = node?.isConnected ? node : undefined;
    this.#button.hidden = !this.#current;
    if (!this.#current) return;
    const first = this.#current.matches('.line') ? (this.#current.closest('.lines') ?? this.#current) : this.#current;
    const top = Math.max(
      first.getBoundingClientRect().top,
      Math.min(ceiling(), this.#current.getBoundingClientRect().top),
    );
    const edge = (this.#current.closest('.chunk') ?? this.#main).getBoundingClientRect().right;
    const left = Math.min(edge + 2, document.documentElement.clientWidth - this.#button.offsetWidth);
    this.#button.style.translate = `${left + scrollX}px ${top + scrollY}px`;
  }

  /**
   * Goes to the next or the previous difference, and tells whether there was one.
   * @param {1 | -1} by
   */
  step(by) {
    const stops = stopsIn(this.#main);
    const last = this.#visited?.at === scrollY ? stops.indexOf(this.#visited.node) : -1;
    // A part that is far away is not laid out, and is measured as a whole.
    const topOf = (/** @type {Element} */ node) =>
      (node.closest('.part:not(.near, .light)') ?? node).getBoundingClientRect().top;
    const nearest = () =>
      by > 0 ? stops.find((node) => topOf(node) >= ceiling() - 20) : stops.findLast((node) => topOf(node) < ceiling());
    return this.show(last >= 0 ? stops[last + by] : nearest());
  }

  /** Goes to the first difference, if the page is at its top and shows none. */
  lead() {
    const first = this.#main.querySelector(DIFFERENCE);
    if (!scrollY && first && first.getBoundingClientRect().top > innerHeight - LEAD) this.showEnd('first');
  }

  /** @param {'first' | 'last'} which */
  showEnd(which) {
    this.show(stopsIn(this.#main).at(which === 'first' ? 0 : -1));
  }

  /** @param {Element | undefined} node */
  show(node) {
    if (!node) return false;
    revealAtTop(node);
    scrollBy(0, node.getBoundingClientRect().top - ceiling() - LEAD);
    this.#visited = { node, at: scrollY };
    this.#hold(node);
    const outline = ['2px solid var(--accent)', '2px solid transparent'];
    (node.closest('.lines') ?? node).animate(
      { outline, outlineOffset: ['3px', '3px'] },
      { duration: 1200, easing: 'ease-in' },
    );
    return true;
  }

  async putBack() {
    const id = this.#current?.isConnected ? this.#chunks.idOf(this.#current) : undefined;
    if (id === undefined) return;
    this.#hold(undefined);
    /** @type {{ id: string } | undefined} */
    const added = await attempt('putback', { revision: this.#chunks.revision(), element: id });
    if (!added) return;
    await arrival(added.id);
    update({ filter: 'all', active: added.id });
    offerUndo('Suggested putting it back', () => attempt('delete', added));
  }
}
