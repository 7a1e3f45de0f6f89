// Keeps the picker's marks in step with the threads, and acts on what the picker reports about them.

import { fileName, kind } from '../address.js';
import { locatorFor } from '../app/whereabouts.js';
import { request } from '../server.js';
import { FILTERS, shownThreads, state, update, watch } from '../store.js';
import { fromPicker, surface } from '../surface.js';
import { afterPause } from '../timing.js';
import { hasOpenEdit, isPlaced } from './facts.js';

/** @import { Mark } from '../picker/protocol.js' */
/** @import { Shown } from '../store.js' */

// Only an element that the pointer stays on is worth asking the server about.
const HOVER_MS = 60;

/** @type {Map<string, number>} The picker knows threads only by these numbers. */
const keys = new Map();

/** @param {string} id */
function keyOf(id) {
  if (!keys.has(id)) keys.set(id, keys.size);
  return keys.get(id) ?? 0;
}

/** @type {number | undefined} The source element that the pointer or the keyboard was last on. */
export let hovered;

/**
 * Makes one thread's mark stand out.
 * @param {string | null} id
 */
export const light = (id) => surface.tell({ type: 'active', key: id ? keyOf(id) : null });

/**
 * @param {Shown} shown
 * @returns {Mark}
 */
function markOf({ thread, place }) {
  // A suggestion whose text has changed no longer says what would be struck out.
  const stands = place.state === 'exact' && hasOpenEdit(thread);
  const type = stands || thread.type === 'point' ? thread.type : 'comment';
  return {
    key: keyOf(thread.id),
    type,
    spot: place.spot,
    locator: locatorFor(thread, place),
    at: place.redrawn ? undefined : thread.at,
    node: thread.at && place.node,
    after: type === 'text' && kind === 'article' && !thread.markup ? thread.after : undefined,
  };
}

function sendMarks() {
  if (state.revision !== surface.revision()) return;
  const placed = shownThreads().filter(({ thread, place }) => isPlaced(thread, place));
  surface.tell({ type: 'marks', marks: placed.map(markOf) });
  light(state.active);
}

/**
 * Takes a thread in hand and scrolls to its target.
 * @param {string} id
 */
export function showThread(id) {
  const thread = state.threads.get(id);
  if (!thread) return;
  if (!FILTERS[state.filter](thread)) update({ filter: thread.resolved ? 'resolved' : 'all' });
  update({ active: id, drawerOpen: !state.margin });
  const place = state.places.find((other) => other.id === id);
  if (place && isPlaced(thread, place)) surface.tell({ type: 'reveal', key: keyOf(id) });
  else if (place?.near !== undefined) surface.tell({ type: 'scroll-to', element: place.near });
  else if (thread.whole) surface.tell({ type: 'scroll-to', element: 0 });
}

export function startMarking() {
  watch(['places', 'filter', 'unread'], sendMarks);
  watch(['active'], () => light(state.active));
  fromPicker.on('ready', sendMarks);

  fromPicker.on('activate', ({ key }) => {
    const active = [...keys].find(([, other]) => other === key)?.[0] ?? null;
    if (active && !state.margin) showThread(active);
    else update({ active, drawerOpen: state.drawerOpen && kind !== 'article' });
  });
  fromPicker.on('missing', (message) => {
    const idsOf = (/** @type {number[]} */ given) => {
      const listed = new Set(given);
      return new Set([...keys].filter(([, key]) => listed.has(key)).map(([id]) => id));
    };
    update({ missing: idsOf(message.keys), closed: idsOf(message.closed) });
  });

  const labelSoon = afterPause(HOVER_MS, async () => {
    const element = hovered ?? 0;
    const answer = await request('line', { revision: surface.revision(), element }).catch(() => undefined);
    if (answer) surface.tell({ type: 'label', element, text: `${fileName}:${answer.line}` });
  });
  fromPicker.on('hover', ({ element }) => {
    hovered = element;
    labelSoon();
  });
}
