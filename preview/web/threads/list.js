// The Comments region: its cards and filters, and the drawer that it becomes when there is no margin.

import { counted, find, say } from '../dom.js';
import { device, visit } from '../memory.js';
import { notice, toast } from '../notices.js';
import { FILTERS, isCrowded, SHOWN, shownThreads, state, update, watch } from '../store.js';
import { HOW_TO_PICK } from '../surface.js';
import { ThreadCard } from './card.js';
import { light, showThread } from './marking.js';
import { trackReading } from './reading.js';

/** @import { Shown } from '../store.js' */

const EMPTY = {
  all: `${HOW_TO_PICK} anything, or select some text, to leave a comment.`,
  agent: 'Nothing is waiting for the agent.',
  me: 'No open comment mentions you.',
  resolved: 'Nothing has been resolved yet.',
};

const region = find('#comments');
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

function renderEmpty() {
  const isEmpty = state.revision && !shownThreads().length && !state.composerSpan;
  say(find('.empty', region), isEmpty ? EMPTY[state.filter] : '');
}

function renderCounts() {
  const threads = [...state.threads.values()];
  for (const input of find('.filters', region).querySelectorAll('input')) {
    const count = threads.filter(FILTERS[/** @type {keyof typeof FILTERS} */ (input.value)]).length;
    input.checked = input.value === state.filter;
    say(find('small', input.parentElement ?? region), count ? String(count) : '');
  }
  find('.filters', region).classList.toggle('unused', !threads.length);
  find('.filters', region).classList.toggle('unread', state.unread.size > 0);
  const open = threads.filter((thread) => !thread.resolved).length;
  say(find('#count span'), String(open));
  find('#handle').dataset.count = String(open);
  find('#count').ariaLabel = counted(open, 'open thread');
}

function renderDrawer() {
  const open = state.drawerOpen && !state.margin;
  document.documentElement.classList.toggle('drawer-open', open);
  find('#count').ariaExpanded = state.margin ? null : String(open);
  if (open) cardOf(state.active)?.node.scrollIntoView({ block: 'nearest' });
}

/** With the drawer closed nothing on the page says how to begin, so a first visit is told. */
function hintOnce() {
  if (state.margin || !state.revision || state.places.length || device.recall('hinted')) return;
  device.keep('hinted', true);
  toast(EMPTY.all);
}

export function startThreadList() {
  region.hidden = false;
  trackReading();
  watch(['revision'], hintOnce);
  watch([...SHOWN, 'margin', 'inReach', 'active'], renderList);
  keepCardsFresh();
  watch([...SHOWN, 'composerSpan'], renderEmpty);
  watch(['places', 'filter', 'welcome', 'unread'], renderCounts);
  watch(['drawerOpen', 'margin', 'active'], renderDrawer);
  update({ attaching: visit.recall('attaching') ?? null });
  watch(['attaching'], () => {
    visit.keep('attaching', state.attaching);
    const cancel = { label: 'Cancel', run: () => update({ attaching: null }) };
    notice(
      'attach',
      state.attaching ? `${HOW_TO_PICK} the text that this comment belongs to, here or in another document.` : '',
      cancel,
    );
  });

  find('.filters', region).addEventListener('change', ({ target }) => {
    if (target instanceof HTMLInputElement) update({ filter: /** @type {keyof typeof FILTERS} */ (target.value) });
  });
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

  // A closed drawer is only out of sight. Screen readers still reach it, and the keyboard opens it by going there.
  region.addEventListener('focusin', () => update({ drawerOpen: !state.margin }));
  for (const button of [find('#count'), find('#handle'), find('.close', region)]) {
    button.addEventListener('click', () => {
      const first = shownThreads()[0];
      if (state.margin && first) showThread(first.thread.id);
      else update({ drawerOpen: !state.drawerOpen });
    });
  }
}
