// What the file tree says of each file of a change: its status, its size, and whether it has been viewed.

import { element } from '../dom.js';
import { device } from '../memory.js';

/** @import { ChangedFile } from '../wire.js' */

// The oldest ticks are forgotten past this many.
const MOST_TICKS = 20_000;

/** A tick is on both texts of a file, so it clears when either changes, and is back if they are. */
const tickOf = (/** @type {ChangedFile} */ { file, version }) => `${version.slice(0, 12)} ${file}`;

/** Returns a test for whether a file is ticked as viewed now. */
export function viewedTest() {
  const ticks = new Set(device.recall('viewed') ?? []);
  return (/** @type {ChangedFile} */ entry) => ticks.has(tickOf(entry));
}

/**
 * @param {ChangedFile} entry
 * @param {boolean} viewed
 */
export function setViewed(entry, viewed) {
  const others = /** @type {string[]} */ (device.recall('viewed') ?? []).filter((tick) => tick !== tickOf(entry));
  device.keep('viewed', viewed ? [...others.slice(-MOST_TICKS), tickOf(entry)] : others);
}

/** @param {{ added: number, removed: number }} size */
export function sizeOf({ added, removed }) {
  const parts = [
    added ? element('ins', '', `+${added.toLocaleString()}`) : '',
    removed ? element('del', '', `−${removed.toLocaleString()}`) : '',
  ];
  const ariaLabel = `${added} added and ${removed} removed lines`;
  return Object.assign(element('span', 'size', ...parts), { role: 'img', ariaLabel, hidden: !added && !removed });
}

/**
 * Returns a function that adds a file's facts to its row in the tree.
 * @param {ChangedFile[]} files
 */
export function describer(files) {
  const byName = new Map(files.map((entry) => [entry.file, entry]));
  const isViewed = viewedTest();
  return (/** @type {HTMLElement} */ row, /** @type {string} */ path) => {
    const entry = byName.get(path);
    const status = entry?.status ?? 'unchanged';
    const viewed = Boolean(entry && isViewed(entry));
    const ariaLabel = viewed ? `${status}, viewed` : status;
    row.prepend(Object.assign(element('i', `status ${status}`), { role: 'img', ariaLabel, title: ariaLabel }));
    row.classList.toggle('viewed', viewed);
    row.classList.toggle('generated', Boolean(entry?.generated));
    if (entry) row.append(sizeOf(entry));
  };
}
