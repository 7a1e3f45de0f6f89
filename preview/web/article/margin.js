// Places each card in the margin level with its text.
//
// One card, the pivot, sits exactly beside its target; the others are pushed up and down from it as far as they must.
// The pivot is the composer, else the active thread, else the first thread whose text is on screen.

import { find, oncePerFrame, onScrollEnd, say } from '../dom.js';
import { boxOf, targetOf } from '../picker/marks.js';
import { shownThreads, state, update, watch } from '../store.js';
import { cardOf } from '../threads/list.js';
import { showThread } from '../threads/marking.js';
import { slotAt, stack } from './stack.js';

/** @import { Chunks } from './chunks.js' */
/** @import { Place } from '../wire.js' */

// Must agree with the media query in styles/threads.css.
const WIDE = '(min-width: 980px)';

/**
 * Returns a function to call when the document's layout has changed.
 * @param {Chunks} chunks
 */
export function startMargin(chunks) {
  const list = find('#threads');
  const earlier = find('#earlier');
  /** @type {string | undefined} */
  let pivotId;
  /** @type {WeakMap<HTMLElement, number>} */
  const placed = new WeakMap();
  /** @type {WeakMap<Element, number>} As last observed. */
  const heights = new WeakMap();

  /**
   * @param {Place} place
   * @param {(id: number) => number} estimate
   */
  function topOf({ spot, near = 0 }, estimate) {
    const id = spot?.from.element ?? near;
    const target =
      chunks.isNear(id) && (spot ? targetOf(chunks, { key: 0, type: 'comment', spot }) : chunks.elementOf(id));
    return target ? boxOf(target).top : estimate(id);
  }

  /** @param {boolean} [scrolled] The reader has moved on, so the pivot may too. */
  function arrangeNow(scrolled) {
    if (!state.margin || state.revision !== chunks.revision()) return;
    const origin = list.getBoundingClientRect().top;
    const [estimate, viewport] = [chunks.estimator(), innerHeight];
    const inView = (/** @type {number} */ top) => top + origin >= 0 && top + origin < viewport;
    /** @type {{ id?: string, node?: HTMLElement, want: number, height: number }[]} */
    const cards = shownThreads().flatMap(({ place }) => {
      const node = cardOf(place.id)?.node;
      if (!node) return [];
      const want = Math.max(0, topOf(place, estimate) - origin - 10);
      return { id: place.id, node, want, height: (inView(want) ? 0 : heights.get(node)) || node.offsetHeight };
    });

    let pivot = cards.findIndex((card) => card.id === state.active);
    if (state.composerSpan) {
      const want = state.composerSpan.top - scrollY - origin;
      pivot = slotAt(cards, want);
      cards.splice(pivot, 0, { want, height: state.composerSpan.height });
    } else if (pivot < 0 || (scrolled && !inView(cards[pivot].want))) {
      const first = cards.findIndex((card) => inView(card.want));
      const drift = first < 0 ? 0 : Math.abs((placed.get(cards[first].node ?? list) ?? 0) - cards[first].want);
      if (scrollY === 0) pivotId = undefined;
      else if (scrolled && drift > innerHeight / 3) pivotId = cards[first].id;
      pivot = Math.max(
        0,
        cards.findIndex((card) => card.id === pivotId),
      );
    }

    const tops = stack(cards, pivot, state.composerSpan ? 0 : viewport - origin - scrollY).map(Math.round);
    const above = tops.filter((top) => top < 0).length;
    say(earlier, above && !state.composerSpan ? `↑ ${above} more` : '');
    for (const [index, { node }] of cards.entries()) {
      const [from, to] = [node && placed.get(node), tops[index]];
      if (!node || from === to) continue;
      // Only moves that can be seen are animated: each costs the browser a layer.
      node.classList.toggle('gliding', from !== undefined && inView(from) && inView(to));
      node.style.translate = `0 ${to}px`;
      placed.set(node, to);
      if (from === undefined) sizes.observe(node);
    }
    list.style.minHeight = `${(tops.at(-1) ?? 0) + (cards.at(-1)?.height ?? 0)}px`;
  }

  const arrange = oncePerFrame(arrangeNow);
  const sizes = new ResizeObserver((entries) => {
    for (const { target, borderBoxSize } of entries) heights.set(target, borderBoxSize[0].blockSize);
    arrange();
  });
  sizes.observe(chunks.root);
  // Someone scrolling with the pointer on the cards is reading them, and they must hold still.
  onScrollEnd(() => arrangeNow(!list.matches(':hover') || scrollY === 0));
  earlier.addEventListener('click', () => showThread(shownThreads()[0].thread.id));

  const wide = matchMedia(document.documentElement.matches('.no-margin') ? 'not all' : WIDE);
  wide.addEventListener('change', () => update({ margin: wide.matches }));
  update({ margin: wide.matches });
  watch(['places', 'filter', 'active', 'margin', 'composerSpan', 'typingIn', 'unread'], arrange);
  return arrange;
}
