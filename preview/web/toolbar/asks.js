// Tells the reviewer that an agent waits for a verdict, and leads them to what it asks about.

import { addressOf, diff, isPlan, kind } from '../address.js';
import { notice } from '../notices.js';
import { pushes } from '../server.js';
import { state, watch } from '../store.js';
import { message } from './message.js';

// Starts the tab's title while an agent waits.
const ASKED = '● ';

function showAsks() {
  const { asks } = state.status;
  const [here, elsewhere] = [asks.find((ask) => ask.here), asks.find((ask) => !ask.here)];
  if (Boolean(here) !== document.title.startsWith(ASKED))
    document.title = here ? ASKED + document.title : document.title.slice(ASKED.length);
  if (!elsewhere) return notice('ask', '');
  const what = isPlan(elsewhere.file) ? 'a plan' : elsewhere.change ? 'a change' : elsewhere.file;
  const open = { label: 'Open', run: () => location.assign(addressOf(elsewhere.file, {}, elsewhere.change)) };
  notice('ask', `${elsewhere.agent || 'An agent'} waits for your verdict on ${what}`, open);
}

/** A tab that is in view, and is not in use for something else, goes to each new ask. So no other need be opened. */
function followAsks() {
  /** @type {Set<string> | undefined} */
  let known;
  pushes.on('status', ({ asks }) => {
    const fresh = known && asks.find((ask) => !known?.has(ask.id));
    known = new Set(asks.map((ask) => ask.id));
    const isShown = asks.some((ask) => ask.here && (diff || !ask.change));
    const busy = state.drafts || message.text() || kind === 'app' || isShown;
    if (fresh && !busy && !document.hidden) location.assign(addressOf(fresh.file, {}, fresh.change));
  });
}

export function startAsks() {
  watch(['status'], showAsks);
  followAsks();
}
