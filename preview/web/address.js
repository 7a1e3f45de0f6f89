// The page's own address: `?file=` names the document, and the fragment holds the token and where to start.

export const file = new URLSearchParams(location.search).get('file') ?? '';

export const kind = /** @type {'index' | 'markdown' | 'html' | 'app'} */ (document.documentElement.dataset.kind);

/** @param {'token' | 'frame' | 'thread' | 'at'} name */
export const fromFragment = (name) => new URLSearchParams(location.hash.slice(1)).get(name) ?? '';

/**
 * The address of the page for a document, or for the index. It is relative, since a forwarder may add a prefix.
 * @param {string} other
 * @param {{ thread?: string, at?: string }} [start] A thread or a heading to show.
 */
export function addressOf(other, start = {}) {
  const fragment = Object.entries({ token: fromFragment('token'), frame: fromFragment('frame'), ...start });
  const query = other && `?file=${encodeURIComponent(other).replaceAll('%2F', '/')}`;
  return `./${query}#${new URLSearchParams(fragment.filter(([, value]) => value))}`;
}
