// The page's state. Modules change it with `update` and draw from it with `watch`.

/** @import { Step } from './undo.js' */
/** @import { Change, Place, Progress, Status, Thread, ThreadsChange, Welcome } from './wire.js' */

/** @typedef {'all' | 'agent' | 'me' | 'resolved'} Filter */
/** @typedef {{ thread: Thread, place: Place }} Shown */

export const state = {
  welcome: /** @type {Welcome | undefined} */ (undefined),
  status: /** @type {Status} */ ({
    ended: false,
    unsent: 0,
    open: [],
    rounds: 0,
    since: '',
    change: '',
    asks: [],
  }),
  /** The threads that the agent has, by id. On a page that lists several files, copies can share one. */
  progress: /** @type {Map<string, Progress[]>} */ (new Map()),
  /** How many blocks the agent changed for the version that it now asks about. */
  revised: /** @type {number | undefined} */ (undefined),
  /** The change that the page shows a file of. */
  change: /** @type {Change | undefined} */ (undefined),
  /** The documents under review, in order, and the counts of those that have threads. */
  documents: /** @type {string[] | undefined} */ (undefined),
  counts: /** @type {Map<string, { open: number, resolved: number }>} */ (new Map()),
  threads: /** @type {Map<string, Thread>} */ (new Map()),
  /** Where each thread is, in the document's order. */
  places: /** @type {Place[]} */ ([]),
  /** The revision that `places` are in. */
  revision: '',
  /** Threads on script-made elements that are not there now. */
  missing: /** @type {Set<string>} */ (new Set()),
  /** Those of the missing that are in a closed dialog, menu or tab. */
  closed: /** @type {Set<string>} */ (new Set()),
  /** The route that a running app shows. */
  route: '',
  filter: /** @type {Filter} */ ('all'),
  /** The thread in hand. */
  active: /** @type {string | null} */ (null),
  /** The thread whose card is being typed in. It stays on show even if it is resolved meanwhile. */
  typingIn: /** @type {string | null} */ (null),
  /** Resolved threads with a reply that the reviewer has not seen. See threads/unread.js. */
  unread: /** @type {Map<string, 'open' | 'closing'>} */ (new Map()),
  /** How many drafts this tab holds, on any document. */
  drafts: 0,
  undoable: /** @type {Step[]} */ ([]),
  /** The thread that the next pick attaches, which may be another document's. */
  attaching: /** @type {{ id: string, from: string, type: Thread['type'] } | null} */ (null),
  /** Whether threads sit in the margin; else they are in the drawer. */
  margin: false,
  /** In a crowded margin, the threads that are near enough to the screen to have a card. */
  inReach: /** @type {Set<string>} */ (new Set()),
  drawerOpen: false,
  /** The stretch of the margin that the composer takes, in the document's coordinates. */
  composerSpan: /** @type {{ top: number, height: number } | null} */ (null),
};

/** @param {Thread} thread */
function mentionsMe({ mentions = [] }) {
  return mentions.some(({ email }) => email.toLowerCase() === state.welcome?.address.toLowerCase());
}

/** @type {Record<Filter, (thread: Thread) => boolean>} */
export const FILTERS = {
  all: (thread) => !thread.resolved || state.unread.get(thread.id) === 'open',
  agent: (thread) => !thread.resolved && thread.for === 'agent',
  me: (thread) => !thread.resolved && mentionsMe(thread),
  resolved: (thread) => thread.resolved,
};

/** @typedef {keyof typeof state} Key */

/** @type {Key[]} What `shownThreads` depends on. */
export const SHOWN = ['threads', 'places', 'filter', 'unread', 'typingIn', 'welcome'];
/** @type {Shown[] | undefined} */
let shown;

/**
 * The threads that pass the filter, in the document's order. It is the same list until one of SHOWN changes.
 * @returns {readonly Shown[]}
 */
export function shownThreads() {
  if (shown) return shown;
  shown = [];
  const passes = FILTERS[state.filter];
  for (const place of state.places) {
    const thread = state.threads.get(place.id);
    if (thread && (passes(thread) || place.id === state.typingIn)) shown.push({ thread, place });
  }
  return shown;
}

// Every card costs the browser something in each frame. Up to this many all are there, and find-in-page sees them.
const CROWD = 200;

export const isCrowded = () => state.margin && shownThreads().length > CROWD;

/** @type {{ keys: Key[], listener: () => void }[]} */
const watchers = [];

/**
 * Calls `listener` now, and after each update that changes one of `keys`.
 * @param {Key[]} keys
 * @param {() => void} listener
 */
export function watch(keys, listener) {
  watchers.push({ keys, listener });
  listener();
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  const changed = /** @type {Key[]} */ (Object.keys(changes)).filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  if (SHOWN.some((key) => changed.includes(key))) shown = undefined;
  for (const { keys, listener } of watchers) if (keys.some((key) => changed.includes(key))) listener();
}

/**
 * Takes in the server's news of the threads. A thread or a place that it does not name stays the same object, which is
 * how views tell what to draw again.
 * @param {ThreadsChange} change
 */
export function updateThreads({ revision, changed, places: between, keepFirst, keepLast }) {
  const end = state.places.length - keepLast;
  const threads = new Map(state.threads);
  const staying = new Set(between.map(({ id }) => id));
  for (const { id } of state.places.slice(keepFirst, end)) if (!staying.has(id)) threads.delete(id);
  for (const thread of changed) threads.set(thread.id, thread);
  update({ revision, threads, places: state.places.slice(0, keepFirst).concat(between, state.places.slice(end)) });
}
