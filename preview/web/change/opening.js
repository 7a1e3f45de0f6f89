// Draws a change's file tree for the first paint. boot.js loads it while it waits for the server.

import { find } from '../dom.js';
import { byName, treeOf } from '../files/order.js';
import { rowsOf, scrollToCurrent } from '../files/rows.js';
import { describer } from './entries.js';

/** @param {import('../wire.js').Change} change */
export function drawTree({ files }) {
  const rows = find('#files .rows');
  rows.append(rowsOf(treeOf(byName(files.map(({ file }) => file))), '', files.length, describer(files)));
  find('#files').hidden = false;
  scrollToCurrent(rows);
}
