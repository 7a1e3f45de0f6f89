// Tells the server which threads have lost their element, so that the agent hears of it.

import { request } from '../server.js';
import { shownThreads, state, watch } from '../store.js';

// An element that is only gone for the length of a render or a request is not orphaned.
const SETTLE_MS = 500;

export function startSightings() {
  /** @type {Map<string, boolean>} */
  const told = new Map();
  let timer = 0;

  async function report() {
    const news = shownThreads().flatMap(({ thread }) => {
      const { id, app } = thread;
      const looked = app?.route === state.route && app.target === state.welcome?.app?.target;
      return looked && told.get(id) !== state.missing.has(id)
        ? [/** @type {const} */ ([id, state.missing.has(id)])]
        : [];
    });
    if (!news.length) return;
    // If it fails, the next connection's welcome tries again.
    const answer = await request('sighted', { orphaned: Object.fromEntries(news) }).catch(() => undefined);
    for (const [id, orphaned] of answer ? news : []) told.set(id, orphaned);
  }

  watch(['missing', 'route', 'places', 'welcome'], () => {
    clearTimeout(timer);
    timer = setTimeout(report, SETTLE_MS);
  });
}
