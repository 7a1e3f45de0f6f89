// Tells the server what has become of the threads' elements, so that the agent hears of it.

import { isSameRoute } from '../picker/app/route.js';
import { request } from '../server.js';
import { shownThreads, state, watch } from '../store.js';
import { afterPause } from '../timing.js';
import { sightingOf } from './whereabouts.js';

// An element that is only gone for the length of a render or a request is not orphaned.
const SETTLE_MS = 500;

export function startSightings() {
  /** @type {Map<string, string>} */
  const told = new Map();

  async function report() {
    const news = shownThreads().flatMap(({ thread, place }) => {
      const { id, app } = thread;
      const looked = app && isSameRoute(app.route, state.route) && app.target === state.welcome?.app?.target;
      const sighting = sightingOf(thread, place);
      return looked && told.get(id) !== sighting ? [/** @type {const} */ ([id, sighting])] : [];
    });
    if (!news.length) return;
    // If it fails, the next connection's welcome tries again.
    const answer = await request('sighted', { sightings: Object.fromEntries(news) }).catch(() => undefined);
    for (const [id, sighting] of answer ? news : []) told.set(id, sighting);
  }

  watch(['missing', 'route', 'places', 'welcome'], afterPause(SETTLE_MS, report));
}
