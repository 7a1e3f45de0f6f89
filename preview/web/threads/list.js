import { find } from '../dom.js';
import { isCrowded, SHOWN, shownThreads, state, update, watch } from '../store.js';
import { ThreadCard } from './card.js';
import { light, showThread } from './marking.js';

/** @import { Shown } from '../store.js' */

const list = find('#threads');

/** @type {Map<string, ThreadCard>} */
const cards = new Map();

/** @param {string | null | undefined} id */
export const cardOf = (id) => cards.get(id ?? '');

/** @type {readonly Shown[]} What the list has cards for. */
let listed = [];

/** @type {(a: Shown, b: Shown) => boolean} */
const isSame = (a, b) => a.thread === b.thread && a.place === b.place;

/** @param {Shown} shown */
const needsCard = ({ thread: { id } }) => state.inReach.has(id) || id === state.active || cards.get(id)?.isInUse;

/** Brings the list up to date. The cards before the first difference and after the last are not touched. */
function renderList() {
  const shown = isCrowded() ? shownThreads().filter(needsCard) : shownThreads();
  const most = Math.min(shown.length, listed.length);
  let [head, tail] = [0, 0];
  while (head < most && isSame(shown[head], listed[head])) head++;
  while (head + tail < most && isSame(shown[shown.length - 1 - tail], listed[listed.length - 1 - tail])) tail++;
  const [before, now] = [listed, shown].map((all) => all.slice(head, all.length - tail));
  listed = shown;

  const wanted = new Set(now.map(({ thread }) => thread.id));
  for (const { id } of before.map(({ thread }) => thread).filter(({ id }) => !wanted.has(id))) {
    cards.get(id)?.remove();
    cards.delete(id);
  }
  const focused = document.activeElement;
  let next = head ? (cards.get(shown[head - 1].thread.id)?.node.nextElementSibling ?? null) : list.firstElementChild;
  for (const { thread, place } of now) {
    const card = cards.get(thread.id) ?? new ThreadCard(thread, place);
    cards.set(thread.id, card);
    card.show(thread, place);
    if (card.node === next) next = next.nextElementSibling;
    else list.insertBefore(card.node, next);
  }
  // Moving a card takes the focus from it.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/** Draws the cards again when something that they show, other than their thread and its place, has changed. */
function keepCardsFresh() {
  watch(['revision', 'progress', 'missing', 'route', 'margin', 'unread', 'welcome'], () => {
    for (const card of cards.values()) card.refresh();
  });
  let inHand = state.active;
  watch(['active'], () => {
    const putDown = inHand;
    inHand = state.active;
    for (const id of [putDown, inHand]) cardOf(id)?.refresh();
  });
}

export function startThreadList() {
  watch([...SHOWN, 'margin', 'inReach', 'active'], renderList);
  keepCardsFresh();

  list.addEventListener('click', ({ target }) => {
    const id =
      target instanceof Element && !target.closest('button, a, form, summary') && target.closest('article')?.dataset.id;
    if (id && getSelection()?.isCollapsed) showThread(id);
  });
  // In a crowded margin a card can be far from its text, so pointing at it shows which text that is.
  list.addEventListener('pointerover', ({ target }) => {
    light((target instanceof Element && target.closest('article')?.dataset.id) || state.active);
  });
  list.addEventListener('pointerleave', () => light(state.active));
  list.addEventListener('focusin', ({ target }) => {
    const id = target instanceof HTMLElement && target.matches(':focus-visible') && target.dataset.id;
    if (id && id !== state.active) showThread(id);
  });

  watch(['active'], () => state.active !== state.typingIn && update({ typingIn: null }));
}
