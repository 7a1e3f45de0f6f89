// The Comments region: its cards and filters, and the drawer that it becomes when there is no margin.

import { file } from '../address.js';
import { counted, find, say } from '../dom.js';
import { device, visit } from '../memory.js';
import { notice, toast } from '../notices.js';
import { FILTERS, shownThreads, state, update, watch } from '../store.js';
import { HOW_TO_PICK } from '../surface.js';
import { ThreadCard } from './card.js';
import { light, showThread } from './marking.js';
import { findUnread } from './unread.js';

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

/** @param {string | null} id */
export const cardOf = (id) => cards.get(id ?? '');

function render() {
  const shown = shownThreads();
  const wanted = new Set(shown.map(({ thread }) => thread.id));
  for (const [id, card] of cards) {
    if (wanted.has(id)) continue;
    card.close();
    card.node.remove();
    cards.delete(id);
  }
  const focused = document.activeElement;
  let next = list.firstElementChild;
  for (const { thread, place } of shown) {
    const card = cards.get(thread.id) ?? new ThreadCard(thread);
    cards.set(thread.id, card);
    card.show(thread, place);
    if (card.node === next) next = next.nextElementSibling;
    else list.insertBefore(card.node, next);
  }
  // Moving a card takes the focus from it.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  say(find('.empty', region), shown.length || !state.revision || state.composerSpan ? '' : EMPTY[state.filter]);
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
  find('#count span').textContent = String(open);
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

/** A thread counts as read once it has been in hand and is put down, so that its card does not go while it is read. */
function trackReading() {
  let inHand = state.active;
  watch(['threads', 'active'], () => {
    if (!state.revision) return;
    /** @type {Record<string, string[]>} */
    const read = device.recall(`read:${file}`) ?? {};
    const putDown = inHand !== state.active && state.threads.get(inHand ?? '');
    if (putDown) read[putDown.id] = putDown.replies?.map(({ created }) => created) ?? [];
    inHand = state.active;
    const unread = findUnread(state.threads.values(), read, state.welcome?.user);
    device.keep(`read:${file}`, Object.fromEntries(Object.entries(read).filter(([id]) => state.threads.has(id))));
    if (String([...unread]) !== String([...state.unread])) update({ unread });
  });
}

export function startThreadList() {
  region.hidden = false;
  trackReading();
  watch(['revision'], hintOnce);
  watch(
    ['places', 'filter', 'active', 'status', 'missing', 'route', 'margin', 'typingIn', 'unread', 'welcome'],
    render,
  );
  watch(['composerSpan'], () => state.places.length || render());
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
