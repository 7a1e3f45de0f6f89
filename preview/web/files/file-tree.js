// The way from one document to the others: their tree with its counts, and the next file or open comment.

import { addressOf, file, kind } from '../address.js';
import { counted, element, find, onAction } from '../dom.js';
import { toast } from '../notices.js';
import { request } from '../server.js';
import { state, watch } from '../store.js';
import { showThread } from '../threads/marking.js';
import { byName, inOrder, neighbour, treeOf } from './order.js';
import { keepInSide } from './side.js';

/** @import { Folder } from './order.js' */

// With more documents than this, a folder starts closed unless the page's own is in it.
const ALL_OPEN = 30;

const nav = find('#files');
let tree = treeOf([]);
/** @type {Map<string, boolean>} The folders that the reviewer has opened or closed. */
const toggled = new Map();

/** @param {string} path A file, or a folder with its slash. */
function openIn(path) {
  if (!path.endsWith('/')) return state.counts.get(path)?.open ?? 0;
  return [...state.counts].reduce((sum, [other, { open }]) => sum + (other.startsWith(path) ? open : 0), 0);
}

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

/**
 * @template {HTMLElement} Row
 * @param {Row} row
 * @param {string} path
 * @param {string} top The path of the folder around it.
 */
function label(row, path, top) {
  const count = Object.assign(element('small', ''), { role: 'img' });
  count.dataset.path = path;
  row.append(Object.assign(element('span', '', path.slice(top.length).replace(/\/$/, '')), { title: path }), count);
  return row;
}

/**
 * A folder's rows. Those of a subfolder are made when it is opened.
 * @param {Folder} folder
 * @param {string} top Its path.
 * @param {number} total How many files the whole tree has.
 */
function rowsOf({ folders, files }, top, total) {
  const list = element('ul', '');
  for (const path of byName(files)) {
    const link = Object.assign(label(element('a', ''), path, top), { href: addressOf(path) });
    if (path === file) link.ariaCurrent = 'page';
    list.append(element('li', '', link));
  }
  for (const path of byName(folders.keys())) {
    const rows = () => rowsOf(folders.get(path) ?? treeOf([]), path, total);
    const summary = label(element('summary', ''), path, top);
    list.append(element('li', '', fold(summary, path, file.startsWith(path) || total <= ALL_OPEN, rows)));
  }
  return list;
}

/**
 * @param {HTMLElement} summary
 * @param {string} key By which it is remembered as open or closed.
 * @param {boolean} open
 * @param {() => HTMLElement} rows
 */
function fold(summary, key, open, rows) {
  const details = element('details', '', summary);
  details.open = toggled.get(key) ?? open;
  const fill = () => details.open && !details.querySelector('ul') && details.append(rows());
  details.addEventListener('toggle', () => {
    toggled.set(key, details.open);
    fill();
    showCounts();
  });
  fill();
  return details;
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
  const current = rows.querySelector('[aria-current]');
  if (current instanceof HTMLElement) rows.scrollTop = current.offsetTop - rows.clientHeight / 2;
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
  watch(['documents'], () => showTree(others));
  watch(['welcome'], async () => {
    if (!state.welcome) return;
    others = (await request('others').catch(() => undefined))?.files ?? [];
    if (others.length) showTree(others);
  });
  watch(['counts'], showCounts);
  onAction(nav, {
    'previous-file': () => stepFile(-1),
    'next-file': () => stepFile(1),
    'next-thread': () => stepOpenThread(1),
  });
}
