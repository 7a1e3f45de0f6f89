// While an agent waits for the verdict on its next version, marks the blocks that it changed.

import { request } from '../server.js';
import { state, update, watch } from '../store.js';
import { fromPicker } from '../surface.js';

/** @import { Chunks } from './chunks.js' */

/**
 * @param {HTMLElement} main
 * @param {Chunks} chunks
 */
export function markRevised(main, chunks) {
  let shown = '';
  /** @type {{ revision?: string, elements?: number[], removed?: number }} */
  let answer = {};

  function draw() {
    for (const block of main.querySelectorAll('.revised')) block.classList.remove('revised');
    const { revision, elements = [], removed = 0 } = answer;
    const holds = revision === chunks.revision();
    if (holds) for (const id of elements) chunks.elementOf(id)?.classList.add('revised');
    update({ revised: holds ? elements.length + removed : undefined });
  }

  async function refresh() {
    const { rounds, asks } = state.status;
    const wanted = rounds && asks.some((ask) => ask.here) ? `${rounds} ${chunks.revision()}` : '';
    if (!wanted && !shown) return;
    if (wanted !== shown) {
      shown = wanted;
      const next = wanted ? await request('revised').catch(() => ({})) : {};
      if (shown === wanted) answer = next;
    }
    draw();
  }

  watch(['status'], refresh);
  fromPicker.on('ready', refresh);
}
