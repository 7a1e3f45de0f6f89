// Marks the links that lead nowhere: to a file that is not there, or to a heading that is not in it.

import { request } from '../server.js';
import { afterPause } from '../timing.js';

/** @import { Chunks } from './chunks.js' */

// While the author types in an editor, revisions come faster than they are worth checking.
const TYPING_MS = 300;

/**
 * Returns a function to call when the whole of a revision is on show.
 * @param {HTMLElement} main
 * @param {Chunks} chunks
 */
export function markDeadLinks(main, chunks) {
  async function mark() {
    const revision = chunks.revision();
    if (!main.querySelector('a[href]')) return;
    const answer = await request('dead', { revision }).catch(() => undefined);
    if (!answer || revision !== chunks.revision()) return;
    for (const link of main.querySelectorAll('a[data-dead]')) {
      for (const name of ['data-dead', 'aria-description']) link.removeAttribute(name);
    }
    for (const { element, reason } of answer.links) {
      const link = chunks.elementOf(element);
      for (const name of ['data-dead', 'aria-description']) link?.setAttribute(name, `Dead link: ${reason}`);
    }
  }
  const soon = afterPause(TYPING_MS, mark);
  // Another file may have changed meanwhile.
  addEventListener('focus', soon);
  return soon;
}
