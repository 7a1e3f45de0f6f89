// Keeps a reply from vanishing into Resolved before the reviewer has seen it.
//
// An open thread's card shows its replies, so only a resolved thread can have unread ones. It is 'open' if someone
// spoke after or beside the one who resolved it, and then stays among the open cards until it has been in hand. It is
// 'closing' if the reply is only the last word of whoever resolved it, such as the agent's "Done": its card clears, and
// the Resolved filter gets a dot.

/** @import { Author, Thread } from '../wire.js' */

/** @type {(a: Author | undefined, b: Author) => boolean} */
const isSame = (a, b) => a?.name === b.name && a.kind === b.kind;

/**
 * Works out which threads are unread. `read` has the times of the replies that have been seen of each thread, and is brought up
 * to date. Of a thread that is new to it, the replies from before it was resolved count as seen.
 * @param {Iterable<Thread>} threads
 * @param {Record<string, string[]>} read
 * @param {Author | undefined} me
 */
export function findUnread(threads, read, me) {
  /** @type {Map<string, 'open' | 'closing'>} */
  const unread = new Map();
  for (const { id, replies, resolved, resolvedBy, resolvedAt = '' } of threads) {
    if (!replies) {
      read[id] ??= [];
      continue;
    }
    const isLate = (/** @type {{ created: string }} */ { created }) => Date.parse(created) > Date.parse(resolvedAt);
    if (!resolved || !(id in read))
      read[id] = replies.filter((reply) => !resolved || !isLate(reply)).map(({ created }) => created);
    const fresh = replies.filter(({ author, created }) => !read[id].includes(created) && !isSame(me, author));
    if (fresh.some((reply) => isLate(reply) || !isSame(resolvedBy, reply.author))) unread.set(id, 'open');
    else if (fresh.length) unread.set(id, 'closing');
  }
  return unread;
}
