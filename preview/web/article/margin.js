// Places each card in the margin level with its text.
//
// One card, the pivot, sits exactly beside its target; the others are pushed up and down from it as far as they must.
// The pivot is the composer, else the active thread until the reader scrolls away from it, else a thread whose text is
// on screen.

import { find, say } from '../dom.js';
import { boxOf, targetOf } from '../picker/targets.js';
import { isCrowded, SHOWN, shownThreads, state, update, watch } from '../store.js';
import { cardOf } from '../threads/list.js';
import { showThread } from '../threads/marking.js';
import { afterPause, oncePerFrame } from '../timing.js';
import { slotAt, stack } from './stack.js';

/** @import { Chunks } from './chunks.js' */
/** @import { Place } from '../wire.js' */

// Must agree with the media query in styles/comments.css.
const WIDE = '(min-width: 980px)';

// In a crowded margin, only the threads within some windows of the screen have cards. When one within `least` has none,
// all within `most` get theirs, so a small move makes no card. More would cost every frame, and fewer show gaps in a
// fast scroll.
const REACH = { least: 0.75, most: 1.5 };
// That of a short card, until it has been laid out.
const USUAL_HEIGHT = 72;

// Longer than the gap between two scroll events of one gesture. Safari before 26.2 has no `scrollend`.
const SCROLL_PAUSE_MS = 120;
// A scroll of more windows than this is a jump, as with End or the scroll bar, and not someone reading the cards.
const JUMP = 2;
// How far above its text a card starts, so that their first lines are level.
const RISE = 10;

/**
 * A card's stretch of the margin, or with no id the composer's.
 * @typedef {{ id?: string, want: number, height: number }} Slot
 */

/**
 * Returns a function that tells how far down the viewport a thread's text is. It holds until the layout changes.
 * @param {Chunks} chunks
 */
function measurer(chunks) {
  const [isNear, estimate] = [chunks.nearTest(), chunks.estimator()];
  return (/** @type {Place} */ { spot, near = 0 }) => {
    const id = spot?.from.element ?? near;
    const target = isNear(id) && (spot ? targetOf(chunks, { spot }) : chunks.elementOf(id));
    return target ? boxOf(target).top : estimate(id);
  };
}

/**
 * Chooses the threads that have a card in a crowded margin.
 * @param {Slot[]} slots
 * @param {(index: number, windows: number) => boolean} isWithin
 */
function chooseCards(slots, isWithin) {
  const idsWithin = (/** @type {number} */ windows) =>
    slots.filter((_, index) => isWithin(index, windows)).flatMap(({ id }) => id ?? []);
  const isShort = !idsWithin(REACH.least).every(cardOf);
  const ids = idsWithin(REACH.most).filter((id) => isShort || cardOf(id));
  if (ids.length !== state.inReach.size || ids.some((id) => !state.inReach.has(id))) update({ inReach: new Set(ids) });
}

/**
 * Returns a function to call when the document's layout has changed.
 * @param {Chunks} chunks
 */
export function startMargin(chunks) {
  const list = find('#threads');
  const earlier = find('#earlier');
  /** @type {string | undefined} The pivot, when that is neither the composer nor the active thread. */
  let pivotId;
  /** Whether the reader has scrolled away from the active thread. */
  let leftActive = false;
  let lastScroll = scrollY;
  /** @type {Map<string, number>} By thread, as last observed. */
  const heights = new Map();
  /** @type {{ slots: Slot[], tops: number[] }} */
  let arranged = { slots: [], tops: [] };
  /** @type {Map<HTMLElement, number>} Each card's top. */
  let placed = new Map();

  /**
   * Moves the pivot to where the reader has scrolled, if the cards there have been pushed far from their text.
   * @param {Slot[]} slots
   * @param {(top: number) => boolean} inView
   */
  function followScroll(slots, inView) {
    const hasJumped = scrollY - lastScroll > JUMP * innerHeight;
    lastScroll = scrollY;
    leftActive = !slots.some(({ id, want }) => id === state.active && inView(want));
    const first = slots.find(({ want }) => inView(want));
    if (first) {
      const top = arranged.tops[arranged.slots.findIndex(({ id }) => id === first.id)] ?? 0;
      if (Math.abs(top - first.want) > innerHeight / 3) pivotId = first.id;
    } else if (hasJumped && chunks.end() < 0 && chunks.end() + scrollY > innerHeight) {
      // The cards ran on past the text, and End has led there. They go back up, so that the page ends with its text.
      pivotId = slots.at(-1)?.id;
    }
  }

  /** @param {boolean} [scrolled] The reader has moved on, so the pivot may too. */
  function arrangeNow(scrolled) {
    if (!state.margin || state.revision !== chunks.revision()) return;
    const origin = list.getBoundingClientRect().top;
    const [topOf, viewport] = [measurer(chunks), innerHeight];
    const inView = (/** @type {number} */ top) => top + origin >= 0 && top + origin < viewport;
    /** @type {Slot[]} */
    const slots = shownThreads().map(({ place }) => {
      const [want, known] = [Math.max(0, topOf(place) - origin - RISE), heights.get(place.id)];
      const measured = inView(want) || !known ? cardOf(place.id)?.node.offsetHeight : 0;
      return { id: place.id, want, height: measured || known || USUAL_HEIGHT };
    });

    if (scrolled) followScroll(slots, inView);
    const active = slots.findIndex(({ id, want }) => id === state.active && (!leftActive || inView(want)));
    if (active < 0 && scrollY === 0) pivotId = undefined;
    let pivot =
      active >= 0
        ? active
        : Math.max(
            0,
            slots.findIndex(({ id }) => id === pivotId),
          );
    const firstScreen = viewport - origin - scrollY;
    if (state.composerSpan) {
      const want = state.composerSpan.top - scrollY - origin;
      pivot = slotAt(slots, want, firstScreen);
      slots.splice(pivot, 0, { want, height: state.composerSpan.height });
    }

    const tops = stack(slots, pivot, state.composerSpan ? 0 : firstScreen).map(Math.round);
    const above = tops.filter((top) => top < 0).length;
    say(earlier, above && !state.composerSpan ? `↑ ${above} more` : '');
    arranged = { slots, tops };
    moveCards(origin, viewport);
    list.style.minHeight = `${(tops.at(-1) ?? 0) + (slots.at(-1)?.height ?? 0)}px`;
  }

  /**
   * @param {number} origin Where the list starts in the window.
   * @param {number} viewport
   */
  function moveCards(origin, viewport) {
    const inReach = (/** @type {number} */ top, windows = 0) =>
      top + origin >= -windows * viewport && top + origin < (1 + windows) * viewport;
    const { slots, tops } = arranged;
    if (isCrowded()) chooseCards(slots, (index, windows) => inReach(tops[index], windows));
    const before = placed;
    placed = new Map();
    slots.forEach(({ id }, index) => {
      const node = cardOf(id)?.node;
      if (!node) return;
      const [from, top] = [before.get(node), tops[index]];
      placed.set(node, top);
      if (from === top) return;
      // Only moves that can be seen are animated: each costs the browser a layer.
      node.classList.toggle('gliding', from !== undefined && inReach(from) && inReach(top));
      node.style.translate = `0 ${top}px`;
      if (from === undefined) sizes.observe(node);
    });
    for (const node of before.keys()) if (!placed.has(node)) sizes.unobserve(node);
  }

  const arrange = oncePerFrame(arrangeNow);
  const sizes = new ResizeObserver((entries) => {
    for (const { target, borderBoxSize } of entries) {
      const [id, height] = [target.getAttribute('data-id'), borderBoxSize[0].blockSize];
      if (id && height) heights.set(id, height);
    }
    arrange();
  });
  sizes.observe(chunks.root);
  // Someone scrolling with the pointer on the cards is reading them, and they must hold still.
  addEventListener(
    'scroll',
    afterPause(SCROLL_PAUSE_MS, () => arrangeNow(!list.matches(':hover') || scrollY === 0)),
  );
  addEventListener(
    'scroll',
    oncePerFrame(() => isCrowded() && moveCards(list.getBoundingClientRect().top, innerHeight)),
  );
  earlier.addEventListener('click', () => showThread(shownThreads()[0].thread.id));

  const wide = matchMedia(document.documentElement.matches('.no-margin') ? 'not all' : WIDE);
  wide.addEventListener('change', () => update({ margin: wide.matches }));
  update({ margin: wide.matches });
  watch(['active'], () => (leftActive = false));
  watch([...SHOWN, 'active', 'margin', 'composerSpan'], arrange);
  return arrange;
}
