// Where a thread stands with the agent and with the reviewer, in a few words.

import { state } from '../store.js';
import { nameOf } from './view.js';

/** @import { Thread } from '../wire.js' */

/** @param {Thread} thread */
export function standing(thread) {
  if (thread.resolved) {
    const resolved = thread.resolvedBy ? `Resolved by ${nameOf(thread.resolvedBy)}` : 'Resolved';
    return state.unread.has(thread.id) ? `New reply · ${resolved}` : resolved;
  }
  const sent = state.status.open.some((run) => run.marks.some((mark) => mark.thread === thread.id));
  const deferred = thread.seen && !sent && thread.replies?.at(-1)?.author.kind === 'agent';
  if (deferred && thread.for === 'agent') return 'Seen by the agent · Waiting for an answer';
  const progress = thread.seen ? ' · Seen by the agent' : sent ? ' · Sent' : '';
  return (thread.for === 'agent' ? 'For the agent' : 'For a person') + progress;
}

/**
 * Whether the reviewer may change a comment's words.
 * @param {Thread} thread
 */
export const mayEdit = ({ author }) => !state.welcome?.guest || author.name === state.welcome.user.name;
