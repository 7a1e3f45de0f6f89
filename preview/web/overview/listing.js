// Threads away from their documents, under the names of their files: on the index, and in the preview of a batch.

import { addressOf, file, fileName, isPlan } from '../address.js';
import { element } from '../dom.js';
import { isAdrift } from '../threads/facts.js';
import { standing } from '../threads/standing.js';
import { commentView, nameOf, replyViews } from '../threads/view.js';

/** @import { Listed } from '../wire.js' */

/** @param {Listed} listed */
function placeView({ file, opens, thread, place }) {
  const lost = !thread.resolved && file && isAdrift(place);
  const line = file ? `${lost ? 'Near line' : 'Line'} ${place.line}` : '';
  const text = lost ? `${place.state === 'detached' ? 'Detached' : 'Ambiguous'} · ${line}` : line;
  const node = element(opens ? 'a' : 'span', lost ? 'note' : '', text);
  if (opens) node.setAttribute('href', addressOf(file, { thread: thread.id }));
  return node;
}

/** @param {Listed} listed */
export function listedCard(listed) {
  const { file, thread } = listed;
  const footer = element('div', 'buttons', element('span', 'standing', standing(thread, file)), placeView(listed));
  const card = element('article', 'card', ...commentView(thread, true), ...replyViews(thread), footer);
  Object.assign(card.dataset, { file, for: thread.for });
  return Object.assign(card, { ariaLabel: `Thread by ${nameOf(thread.author)}` });
}

/** @param {string} path */
const headingOf = (path) => (path === file && isPlan(path) ? fileName : path || 'The app');

/** @type {WeakMap<Element, string>} What each row was made from. */
const madeFrom = new WeakMap();

/**
 * Rows that read as before stay in place, so that a click, a selection or the focus in one outlasts a change to another.
 * @param {HTMLElement} container
 * @param {Listed[]} threads In order of file.
 * @param {(listed: Listed) => HTMLElement} rowOf
 */
export function showListing(container, threads, rowOf) {
  /** @type {Map<string | undefined, () => Element>} */
  const wanted = new Map();
  for (const listed of threads) {
    wanted.set(listed.file, () => element('h3', '', headingOf(listed.file)));
    wanted.set(JSON.stringify([listed, standing(listed.thread, listed.file)]), () => rowOf(listed));
  }
  for (const row of [...container.children]) if (!wanted.has(madeFrom.get(row))) row.remove();
  const kept = new Map([...container.children].map((row) => [madeFrom.get(row), row]));
  let next = container.firstElementChild;
  for (const [facts = '', make] of wanted) {
    const row = kept.get(facts) ?? make();
    madeFrom.set(row, facts);
    if (row === next) next = next.nextElementSibling;
    else container.insertBefore(row, next);
  }
}
