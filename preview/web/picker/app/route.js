// Compares an app's routes. A route is a path, a query, and a fragment where a router keeps its path there.

/** @param {string} route */
function partsOf(route) {
  const pieces = route.split('#').map((piece) => piece.split(/\?(.*)/));
  const path = pieces.map(([folders]) => folders.replace(/^!|\/(index\.html)?$/g, '')).join('#');
  const query = new URLSearchParams(pieces.map(([, search]) => search ?? '').join('&'));
  query.sort();
  return { path: path.replace(/#$/, ''), query: String(query) };
}

/**
 * Whether two routes are one page, perhaps in two states: /shop and /shop/?page=2.
 * @param {string} a
 * @param {string} b
 */
export const isSamePage = (a, b) => Boolean(a && b) && partsOf(a).path === partsOf(b).path;

/**
 * Whether two routes differ at most in a trailing slash and the order of their query.
 * @param {string} a
 * @param {string} b
 */
export const isSameRoute = (a, b) => isSamePage(a, b) && partsOf(a).query === partsOf(b).query;
