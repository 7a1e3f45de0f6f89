// The Comments region around the cards: its filters and counts, and the drawer that it becomes when there is no margin.

import { find, say } from '../dom.js';
import { device } from '../memory.js';
import { toast } from '../notices.js';
import { FILTERS, SHOWN, shownThreads, state, update, watch } from '../store.js';
import { HOW_TO_PICK } from '../surface.js';
import { counted } from '../words.js';
import { cardOf } from './list.js';
import { showThread } from './marking.js';

const EMPTY = {
  all: `${HOW_TO_PICK} anything, or select some text, to leave a comment.`,
  agent: 'Nothing is waiting for the agent.',
  me: 'No open comment mentions you.',
  resolved: 'Nothing has been resolved yet.',
};

const region = find('#comments');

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

export function startRegion() {
  region.hidden = false;
  watch(['revision'], hintOnce);
  watch([...SHOWN, 'composerSpan'], renderEmpty);
  watch(['places', 'filter', 'welcome', 'unread'], renderCounts);
  watch(['drawerOpen', 'margin', 'active'], renderDrawer);
  find('.filters', region).addEventListener('change', ({ target }) => {
    if (target instanceof HTMLInputElement) update({ filter: /** @type {keyof typeof FILTERS} */ (target.value) });
  });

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
