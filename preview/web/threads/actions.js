// What can be done to a thread with one press, from its card or from the keyboard.

import { file } from '../address.js';
import { attempt } from '../server.js';
import { update } from '../store.js';
import { offerUndo } from '../undo.js';
import { excerpt } from '../words.js';
import { copyLink } from './copy.js';

/** @import { Thread } from '../wire.js' */

/**
 * @param {string} name
 * @param {Thread} thread
 * @param {string} done
 * @param {string} undo
 */
async function undoable(name, { id, comment, quote }, done, undo) {
  if (await attempt(name, { id })) offerUndo(`${done} ${excerpt(comment || quote)}`, () => attempt(undo, { id }));
}

/** @satisfies {Record<string, (thread: Thread) => unknown>} */
export const THREAD_ACTIONS = {
  resolve: (thread) => undoable('resolve', thread, 'Resolved', 'reopen'),
  reopen: ({ id }) => attempt('reopen', { id }),
  delete: (thread) => undoable('delete', thread, 'Deleted', 'restore'),
  undo: ({ id }) => attempt('undo', { id }),
  reject: (thread) =>
    thread.proposal ? attempt('reject', { id: thread.id }) : undoable('reject', thread, 'Rejected', 'reopen'),
  hand: (thread) => attempt('hand', { id: thread.id, for: thread.for === 'agent' ? 'human' : 'agent' }),
  reveal: ({ id }) => attempt('reveal', { id }),
  link: ({ id }) => copyLink(id),
  attach: ({ id, between, type }) =>
    update({ attaching: { id, from: file, type: between ? 'point' : type }, drawerOpen: false }),
};
