// Where a thread stands with the agent and with the reviewer, in a few words.

import { state } from '../store.js';
import { nameOf } from './view.js';

/** @import { Thread } from '../wire.js' */

const PROGRESS = {
  sent: 'For the agent · Sent',
  seen: 'For the agent · Seen by the agent',
  deferred: 'Seen by the agent · Waiting for an answer',
};

/**
 * @param {Thread} thread
 * @param {string} [file] On a page that lists several, where copies can share an id.
 */
export function standing(thread, file) {
  if (thread.resolved) {
    const resolved = thread.resolvedBy ? `Resolved by ${nameOf(thread.resolvedBy)}` : 'Resolved';
    return state.unread.has(thread.id) ? `New reply · ${resolved}` : resolved;
  }
  if (thread.for === 'human') return 'For a person';
  const progress = state.progress.get(thread.id)?.find((entry) => file === undefined || entry.file === file);
  return progress ? PROGRESS[progress.state] : 'For the agent';
}

/** @param {Thread} thread */
export function isMine({ author }) {
  const me = state.welcome?.user;
  return author.kind === 'human' && author.email === me?.email && (Boolean(me.email) || author.name === me.name);
}

/**
 * Whether the reviewer may change or delete a comment. A guest may only their own.
 * @param {Thread} thread
 */
export const mayEdit = (thread) => !state.welcome?.guest || isMine(thread);
