// What can be done to a thread with one press, from its card or from the keyboard.

import { toast } from '../notices.js';
import { attempt } from '../server.js';
import { update } from '../store.js';

/** @import { Thread } from '../wire.js' */

/**
 * @param {string} name
 * @param {string} id
 * @param {string} done
 * @param {string} undo
 */
async function undoable(name, id, done, undo) {
  if (await attempt(name, { id })) toast(done, { label: 'Undo', run: () => attempt(undo, { id }) });
}

/** @satisfies {Record<string, (thread: Thread) => unknown>} */
export const THREAD_ACTIONS = {
  resolve: ({ id }) => undoable('resolve', id, 'Resolved', 'reopen'),
  reopen: ({ id }) => attempt('reopen', { id }),
  delete: ({ id }) => undoable('delete', id, 'Deleted', 'restore'),
  accept: ({ id }) => attempt('accept', { id }),
  reject: ({ id, proposal }) => (proposal ? attempt('reject', { id }) : undoable('reject', id, 'Rejected', 'reopen')),
  hand: (thread) => attempt('hand', { id: thread.id, for: thread.for === 'agent' ? 'human' : 'agent' }),
  reveal: ({ id }) => attempt('reveal', { id }),
  attach: ({ id }) => update({ attaching: id, drawerOpen: false }),
};
