// The rows of the file tree. It needs nothing of the page's state, so a change draws them with its first paint.

import { addressOf, file } from '../address.js';
import { element } from '../dom.js';
import { byName, treeOf } from './order.js';

/** @import { Folder } from './order.js' */

// With more files than this, a folder starts closed unless the page's own is in it. All of a change is there to be read.
export const ALL_OPEN = 30;
const ALL_OPEN_IN_CHANGE = 200;

/** @type {Map<string, boolean>} The folders that the reviewer has opened or closed. */
const toggled = new Map();

/**
 * @template {HTMLElement} Row
 * @param {Row} row
 * @param {string} path
 * @param {string} top The path of the folder around it.
 */
function label(row, path, top) {
  const count = Object.assign(element('small', ''), { role: 'img', hidden: true });
  count.dataset.path = path;
  row.append(Object.assign(element('span', '', path.slice(top.length).replace(/\/$/, '')), { title: path }), count);
  return row;
}

/**
 * A folder's rows. Those of a subfolder are made when it is opened.
 * @param {Folder} folder
 * @param {string} top Its path.
 * @param {number} total How many files the whole tree has.
 * @param {(row: HTMLElement, path: string) => void} [describe] Adds to a file's row what a change did to it.
 */
export function rowsOf({ folders, files }, top, total, describe) {
  const list = element('ul', '');
  for (const path of byName(files)) {
    const link = Object.assign(label(element('a', ''), path, top), { href: addressOf(path) });
    describe?.(link, path);
    if (path === file) link.ariaCurrent = 'page';
    list.append(element('li', '', link));
  }
  for (const path of byName(folders.keys())) {
    const rows = () => rowsOf(folders.get(path) ?? treeOf([]), path, total, describe);
    const summary = label(element('summary', ''), path, top);
    list.append(
      element(
        'li',
        '',
        fold(summary, path, file.startsWith(path) || total <= (describe ? ALL_OPEN_IN_CHANGE : ALL_OPEN), rows),
      ),
    );
  }
  return list;
}

/**
 * @param {HTMLElement} summary
 * @param {string} key By which it is remembered as open or closed.
 * @param {boolean} open
 * @param {() => HTMLElement} rows
 */
export function fold(summary, key, open, rows) {
  const details = element('details', '', summary);
  details.open = toggled.get(key) ?? open;
  const fill = () => details.open && !details.querySelector('ul') && details.append(rows());
  details.addEventListener('toggle', () => {
    toggled.set(key, details.open);
    fill();
    details.dispatchEvent(new Event('filled', { bubbles: true }));
  });
  fill();
  return details;
}

/** @param {HTMLElement} rows */
export function scrollToCurrent(rows) {
  const current = rows.querySelector('[aria-current]');
  if (current instanceof HTMLElement) rows.scrollTop = current.offsetTop - rows.clientHeight / 2;
}
