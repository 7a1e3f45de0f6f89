// Which of the review's threads the index shows.

import { isAdrift } from '../threads/facts.js';

/** @import { Listed, Thread } from '../wire.js' */

/** @typedef {keyof ReturnType<typeof filtersFor>} Show */

/** @param {(thread: Thread) => boolean} isMine */
export const filtersFor = (isMine) =>
  /** @satisfies {Record<string, (listed: Listed) => boolean>} */ ({
    open: ({ thread }) => !thread.resolved,
    mine: ({ thread }) => !thread.resolved && isMine(thread),
    agent: ({ thread }) => !thread.resolved && thread.for === 'agent',
    detached: ({ thread, place }) => !thread.resolved && isAdrift(place),
    resolved: ({ thread }) => thread.resolved,
  });

/**
 * Without case or accents, so that "zoe" finds "Zoë".
 * @param {string} text
 */
const folded = (text) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** @type {WeakMap<Listed, string>} */
const texts = new WeakMap();

/** @param {Listed} listed */
function textOf(listed) {
  const { comment, quote, after, proposal, author, replies = [] } = listed.thread;
  const said = replies.flatMap((reply) => [reply.author.name, reply.comment]);
  const text =
    texts.get(listed) ??
    folded([listed.file, author.name, comment, quote, after, proposal?.source, ...said].join('\n'));
  texts.set(listed, text);
  return text;
}

/**
 * The threads that hold every word of a query, anywhere.
 * @param {Listed[]} threads
 * @param {string} query
 */
export function search(threads, query) {
  const words = folded(query).match(/\S+/g) ?? [];
  return words.length ? threads.filter((listed) => words.every((word) => textOf(listed).includes(word))) : threads;
}
