// Accept all and Resolve all. Each is one step for Undo.

import { toast } from '../notices.js';
import { attempt } from '../server.js';
import { hasOpenEdit } from '../threads/facts.js';
import { offerUndo } from '../undo.js';
import { counted, sentence } from '../words.js';

/** @import { Listed } from '../wire.js' */

/** @param {Listed} listed */
export const isAcceptable = ({ thread, place }) => hasOpenEdit(thread) && place.state === 'exact' && !place.refusal;

/**
 * bulk.go
 * @param {'accept' | 'undo' | 'resolve' | 'reopen'} action
 * @param {object[]} threads
 * @returns {Promise<{ done: object[], reason: string } | undefined>}
 */
const onEach = (action, threads) => attempt('each', { action, threads });

/**
 * @param {Listed[]} threads
 * @param {'accept' | 'resolve'} action
 * @param {string} past
 * @param {'undo' | 'reopen'} inverse
 */
async function actOnAll(threads, action, past, inverse) {
  const asked = threads.map(({ file, thread }) => ({ file, id: thread.id, wording: thread.wording }));
  const outcome = await onEach(action, asked);
  if (!outcome) return;
  const { done, reason } = outcome;
  const text = reason
    ? `${past} ${done.length} of ${asked.length}. ${sentence(reason)}`
    : `${past} ${counted(done.length, 'thread')}`;
  if (!done.length) return toast(text);
  offerUndo(text, async () => {
    const undone = await onEach(inverse, done.toReversed());
    if (undone?.reason) toast(`Undid ${undone.done.length} of ${done.length}. ${sentence(undone.reason)}`);
  });
}

/** @param {Listed[]} threads */
export const acceptAll = (threads) => actOnAll(threads.filter(isAcceptable), 'accept', 'Accepted', 'undo');

/** @param {Listed[]} threads */
export const resolveAll = (threads) =>
  actOnAll(
    threads.filter(({ thread }) => !thread.resolved),
    'resolve',
    'Resolved',
    'reopen',
  );
