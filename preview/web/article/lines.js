// A code file: numbers its lines, and colours those near the viewport.

import { request } from '../server.js';
import { state } from '../store.js';
import { paint } from './enrich.js';

/** @import { Chunks } from './chunks.js' */
/** @import { Token } from './enrich.js' */

// How many lines one request may reach over. In a change, some between them are folded away.
const MOST_LINES = 600;

/**
 * Returns a function to call when other lines have come near the viewport, or the text has changed.
 * @param {Chunks} chunks
 * @param {() => void} changed Called when text nodes have been replaced.
 */
export function startLines(chunks, changed) {
  /** @type {WeakMap<Element, { revision: string, tokens: string }>} An edit above a line can change its colours. */
  const painted = new WeakMap();
  let asking = false;

  /** A part that is not laid out counts no lines, so each is told where it starts. */
  function number() {
    for (const part of /** @type {Iterable<HTMLElement>} */ (chunks.root.children)) {
      const first = part.querySelector('.line');
      const before = String((first && chunks.idOf(first)) ?? 0);
      if (part.style.getPropertyValue('--before') !== before) part.style.setProperty('--before', before);
    }
  }

  async function colour() {
    const revision = chunks.revision();
    const near = [...chunks.root.querySelectorAll('.near > :not(.folded) .line')].filter(
      (line) => painted.get(line)?.revision !== revision,
    );
    if (asking || !state.welcome || !near.length) return;
    const first = chunks.idOf(near[0]) ?? 0;
    const lines = new Map(near.map((line) => [(chunks.idOf(line) ?? 0) - first, line]));
    const span = Math.max(...[...lines.keys()].filter((index) => index < MOST_LINES));
    asking = true;
    /** @type {{ lines: Token[][] } | undefined} */
    const answer = await request('lines', { revision, first: first + 1, last: first + span + 1 }).catch(() => {});
    asking = false;
    if (revision !== chunks.revision()) return void colour();
    if (!answer?.lines.length) return;
    for (const [index, tokens] of answer.lines.entries()) {
      const [line, now] = [lines.get(index), JSON.stringify(tokens)];
      if (!line) continue;
      if (tokens.length && painted.get(line)?.tokens !== now) paint(line, tokens);
      painted.set(line, { revision, tokens: now });
    }
    changed();
    colour();
  }

  return () => {
    number();
    colour();
  };
}
