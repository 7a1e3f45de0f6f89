// The way from one document to the others: their tree with its counts, and the next file or open comment.

import { addressOf, diff, file, kind } from '../address.js';
import { describer } from '../change/entries.js';
import { element, find, onAction } from '../dom.js';
import { toast } from '../notices.js';
import { request } from '../server.js';
import { state, watch } from '../store.js';
import { showThread } from '../threads/marking.js';
import { counted } from '../words.js';
import { byName, inOrder, neighbour, treeOf } from './order.js';
import { ALL_OPEN, fold, rowsOf, scrollToCurrent } from './rows.js';
import { keepInSide } from './side.js';

const nav = find('#files');
let tree = treeOf([]);

/** @param {string} path A file, or a folder with its slash. */
function openIn(path) {
  if (!path.endsWith('/')) return state.counts.get(path)?.open ?? 0;
  return [...state.counts].reduce((sum, [other, { open }]) => sum + (other.startsWith(path) ? open : 0), 0);
}

export const filesInOrder = () => inOrder(tree);

/** @param {1 | -1} by */
export function stepFile(by) {
  const next = neighbour(inOrder(tree), file, by);
  if (next) location.assign(addressOf(next));
}

/**
 * Takes the next or previous open thread in hand. Past this document's last, that is the first of the next that has any.
 * @param {1 | -1} by
 */
export function stepOpenThread(by) {
  const ids = state.places.map(({ id }) => id);
  if (by < 0) ids.reverse();
  const isOpen = (/** @type {string} */ id) => state.threads.get(id)?.resolved === false;
  const here = ids.slice(ids.indexOf(state.active ?? '') + 1).find(isOpen);
  const other = neighbour(inOrder(tree), file, by, (path) => openIn(path) > 0);
  const again = ids.find(isOpen);
  if (here) showThread(here);
  else if (other) location.assign(addressOf(other, { thread: by > 0 ? 'first' : 'last' }));
  else if (again) showThread(again);
  else toast('No comment is open');
}

/** @param {string[]} others The tracked files that are no documents. */
function showTree(others) {
  const listed = new Set(state.documents);
  const rest = others.filter((other) => !listed.has(other));
  const isOther = rest.includes(file);
  if (file && !isOther) listed.add(file);
  tree = treeOf(byName(listed));
  if (kind === 'index') nav.hidden = !rest.length;
  else keepInSide(nav, listed.size + rest.length > 1);
  if (nav.hidden) return;
  const rows = find('.rows', nav);
  rows.replaceChildren(kind === 'index' ? '' : rowsOf(tree, '', listed.size));
  if (rest.length) {
    const open = isOther || !listed.size || rest.length <= ALL_OPEN;
    rows.append(
      fold(element('summary', 'others', 'Other files'), '', open, () => rowsOf(treeOf(rest), '', rest.length)),
    );
  }
  showCounts();
  scrollToCurrent(rows);
}

/** The files of a change, with any others that have an open comment, since Send takes those too. */
function showChange() {
  if (!state.change) return;
  const commented = [...state.counts].flatMap(([path, { open }]) => (open ? path : []));
  const listed = byName(
    new Set([...state.change.files.map((entry) => entry.file), ...commented, ...(file ? [file] : [])]),
  );
  const rows = find('.rows', nav);
  const [isFirst, top] = [!rows.firstChild, rows.scrollTop];
  tree = treeOf(listed);
  keepInSide(nav, true);
  rows.replaceChildren(rowsOf(tree, '', listed.length, describer(state.change.files)));
  showCounts();
  if (isFirst) scrollToCurrent(rows);
  else rows.scrollTop = top;
}

function showCounts() {
  for (const badge of nav.querySelectorAll('small')) {
    const open = openIn(badge.dataset.path ?? '');
    if (badge.textContent !== String(open))
      Object.assign(badge, { textContent: open, ariaLabel: counted(open, 'open comment'), hidden: !open });
  }
}

export function startFileTree() {
  if (kind === 'app') return;
  if (kind === 'index') find('main ul').after(nav);
  /** @type {string[]} */
  let others = [];
  if (diff) watch(['change', 'counts'], showChange);
  else watch(['documents'], () => showTree(others));
  watch(['welcome'], async () => {
    if (!state.welcome || diff) return;
    others = (await request('others').catch(() => undefined))?.files ?? [];
    if (others.length) showTree(others);
  });
  watch(['counts'], showCounts);
  nav.addEventListener('filled', showCounts);
  // The outline comes later, and takes some of the tree's height.
  const rows = find('.rows', nav);
  new ResizeObserver(() => nav.matches(':hover, :focus-within') || scrollToCurrent(rows)).observe(rows);
  onAction(nav, {
    'previous-file': () => stepFile(-1),
    'next-file': () => stepFile(1),
    'next-thread': () => stepOpenThread(1),
  });
}
