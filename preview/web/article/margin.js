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

// Every frame costs the browser something for each card that is laid out. So with more than CROWD cards, only those
// within REACH windows of the screen are. The others come as the page scrolls, or when they are taken in hand.
const CROWD = 200;
const REACH = 2;
// That of a short card, until it has been laid out.
const USUAL_HEIGHT = 72;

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
  /** @type {{ node: HTMLElement, top: number }[]} */
  let arranged = [];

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

  /** @param {HTMLElement} [card] */
  const topNow = (card) => arranged.find(({ node }) => node === card)?.top;

  /** @param {boolean} [scrolled] The reader has moved on, so the pivot may too. */
  function arrangeNow(scrolled) {
    if (!state.margin || state.revision !== chunks.revision()) return;
    const origin = list.getBoundingClientRect().top;
    const [estimate, viewport] = [chunks.estimator(), innerHeight];
    const inView = (/** @type {number} */ top) => top + origin >= 0 && top + origin < viewport;
    const shown = shownThreads();
    /** @type {{ id?: string, node?: HTMLElement, want: number, height: number }[]} */
    const cards = shown.flatMap(({ place }) => {
      const node = cardOf(place.id)?.node;
      if (!node) return [];
      const want = Math.max(0, topOf(place, estimate) - origin - 10);
      const measured = inView(want) || (!heights.has(node) && shown.length <= CROWD) ? node.offsetHeight : 0;
      const height = measured || heights.get(node) || USUAL_HEIGHT;
      return { id: place.id, node, want, height };
    });

    let pivot = cards.findIndex((card) => card.id === state.active);
    if (state.composerSpan) {
      const want = state.composerSpan.top - scrollY - origin;
      pivot = slotAt(cards, want);
      cards.splice(pivot, 0, { want, height: state.composerSpan.height });
    } else if (pivot < 0 || (scrolled && !inView(cards[pivot].want))) {
      const first = cards.findIndex((card) => inView(card.want));
      const drift = first < 0 ? 0 : Math.abs((topNow(cards[first].node) ?? 0) - cards[first].want);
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
    arranged = cards.flatMap(({ node }, index) => (node ? { node, top: tops[index] } : []));
    moveCards(origin, viewport);
    list.style.minHeight = `${(tops.at(-1) ?? 0) + (cards.at(-1)?.height ?? 0)}px`;
  }

  /**
   * @param {number} origin Where the list starts in the window.
   * @param {number} viewport
   */
  function moveCards(origin, viewport) {
    const inReach = (/** @type {number} */ top, windows = 0) =>
      top + origin >= -windows * viewport && top + origin < (1 + windows) * viewport;
    for (const { node, top } of arranged) {
      const far = arranged.length > CROWD && !inReach(top, REACH) && node.dataset.id !== state.active;
      const from = placed.get(node);
      node.classList.toggle('far', far);
      if (far || from === top) continue;
      // Only moves that can be seen are animated: each costs the browser a layer.
      node.classList.toggle('gliding', from !== undefined && inReach(from) && inReach(top));
      node.style.translate = `0 ${top}px`;
      placed.set(node, top);
      if (from === undefined) sizes.observe(node);
    }
  }

  const arrange = oncePerFrame(arrangeNow);
  const sizes = new ResizeObserver((entries) => {
    for (const { target, borderBoxSize } of entries) {
      if (borderBoxSize[0].blockSize) heights.set(target, borderBoxSize[0].blockSize);
    }
    arrange();
  });
  sizes.observe(chunks.root);
  // Someone scrolling with the pointer on the cards is reading them, and they must hold still.
  onScrollEnd(() => arrangeNow(!list.matches(':hover') || scrollY === 0));
  addEventListener(
    'scroll',
    oncePerFrame(() => arranged.length > CROWD && moveCards(list.getBoundingClientRect().top, innerHeight)),
  );
  earlier.addEventListener('click', () => showThread(shownThreads()[0].thread.id));

  const wide = matchMedia(document.documentElement.matches('.no-margin') ? 'not all' : WIDE);
  wide.addEventListener('change', () => update({ margin: wide.matches }));
  update({ margin: wide.matches });
  watch(['places', 'filter', 'active', 'margin', 'composerSpan', 'typingIn', 'unread'], arrange);
  return arrange;
}
