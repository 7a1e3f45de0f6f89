// The page's own address: `?file=` names the document, and the fragment holds the token and where to start.

export const file = new URLSearchParams(location.search).get('file') ?? '';

export const isPlan = (/** @type {string} */ path) => path.startsWith('.sidenote/plans/');

/** What the page calls its document. A plan's own name is made up, and means nothing to the reviewer. */
export const fileName = isPlan(file) ? 'Plan' : (file.split('/').at(-1) ?? '');

export const kind = /** @type {'index' | 'article' | 'html' | 'app'} */ (document.documentElement.dataset.kind);

/** How an article is drawn: "" is a document, and the last two are a change. See shell.go. */
export const format = /** @type {'' | 'code' | 'redline' | 'diff'} */ (document.documentElement.dataset.format);

/** Whether the reviewer came by a link, a reload or the history. */
export const cameBy = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'))[0]
  ?.type;

/** The change that the page shows, such as "base:main" or "round:3", or "". See change_address.go. */
export const diff = new URLSearchParams(location.search).get('diff') ?? '';

/** The whole query, which also says how a change is shown: `source`, `split`, `nospace` and `unfold`. */
export const manner = new URLSearchParams(location.search);

/** @param {'token' | 'frame' | 'thread' | 'at' | 'stop' | 'line'} name */
export const fromFragment = (name) => new URLSearchParams(location.hash.slice(1)).get(name) ?? '';

/**
 * The part of the query that goes with the reviewer to a document.
 * @param {string} other
 */
export function changeFor(other) {
  const staysHere = diff.startsWith('seen:') || isPlan(other);
  if (!diff || (other !== file && (staysHere || !other))) return '';
  const kept = [...manner].filter(([name]) => name !== 'file' && (name !== 'unfold' || other === file));
  return String(new URLSearchParams(kept)).replaceAll('%3A', ':').replaceAll('%2F', '/');
}

/**
 * The address of the page for a document, or for the index. It is relative, since a forwarder may add a prefix.
 * @param {string} other
 * @param {{ thread?: string, at?: string, stop?: string, line?: string }} [start] A thread, heading, difference or line.
 * @param {string} [change] The query of the change to show it in, or "" for none.
 */
export function addressOf(other, start = {}, change = changeFor(other)) {
  const fragment = Object.entries({ token: fromFragment('token'), frame: fromFragment('frame'), ...start });
  const query = [other && `file=${encodeURIComponent(other).replaceAll('%2F', '/')}`, change].filter(Boolean).join('&');
  return `./${query && `?${query}`}#${new URLSearchParams(fragment.filter(([, value]) => value))}`;
}

/**
 * This page's address, with the change shown in another manner.
 * @param {string} name
 * @param {boolean} on
 * @param {number} [line] To start at.
 */
export function withManner(name, on, line) {
  const parts = changeFor(file)
    .split('&')
    .filter((part) => !part.startsWith(`${name}=`));
  const start = { thread: line ? '' : fromFragment('thread'), line: line ? String(line) : '' };
  return addressOf(file, start, [...parts, ...(on ? [`${name}=1`] : [])].join('&'));
}
