// A saved comment comes back by a push, just after the request's answer. Waiting for it lets the composer give way to
// the card in one frame, which with many cards is also much sooner than in two.

import { state, watch } from '../store.js';

// The push may never come, as when the connection is down.
const PATIENCE_MS = 250;

let check = () => {};
watch(['threads'], () => check());

/**
 * Settles once the page has a thread, or has waited long enough.
 * @param {string} id
 * @returns {Promise<void>}
 */
export function arrival(id) {
  return new Promise((resolve) => {
    check = () => state.threads.has(id) && resolve();
    check();
    setTimeout(resolve, PATIENCE_MS);
  });
}
