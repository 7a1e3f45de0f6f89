// Remembers on this device which replies the reviewer has seen. unread.js has the rule.

import { file } from '../address.js';
import { device } from '../memory.js';
import { state, update, watch } from '../store.js';
import { afterPause } from '../timing.js';
import { findUnread } from './unread.js';

// Storing takes as long as there are threads, so it waits until a change has been drawn.
const STORE_MS = 500;
const NAME = `read:${file}`;

export function trackReading() {
  /** @type {Record<string, string[]>} By thread, the times of the replies that have been seen. */
  let read = device.recall(NAME) ?? {};
  let inHand = state.active;
  const storeSoon = afterPause(STORE_MS, store);

  /** Takes in what other tabs have seen meanwhile, and forgets the threads that are gone. */
  function store() {
    if (!state.revision) return;
    const stored = device.recall(NAME) ?? {};
    const seenOf = (/** @type {string} */ id) => [...new Set([...(stored[id] ?? []), ...(read[id] ?? [])])];
    read = Object.fromEntries([...state.threads.keys()].map((id) => [id, seenOf(id)]));
    device.keep(NAME, read);
  }

  function refresh() {
    const unread = findUnread(state.threads.values(), read, state.welcome?.user);
    if (String([...unread]) !== String([...state.unread])) update({ unread });
    storeSoon();
  }

  watch(['threads'], refresh);
  // A thread counts as read once it is put down, so that its card does not go while it is in hand.
  watch(['active'], () => {
    const putDown = state.threads.get(inHand ?? '');
    inHand = state.active;
    if (!putDown?.replies) return;
    read[putDown.id] = putDown.replies.map(({ created }) => created);
    refresh();
  });
  addEventListener('pagehide', store);
}
