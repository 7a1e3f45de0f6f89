// What the server says that accepting a suggestion would do, for the composer and the card alike.

import { addressOf } from '../address.js';
import { element } from '../dom.js';
import { tracked } from '../threads/tracked.js';
import { counted, sentence } from '../words.js';

/** @import { Trial } from '../wire.js' */

/** @param {string} reason */
export const refusalText = (reason) => `Cannot be accepted: ${reason}.`;

/**
 * A file and line, as a link to that file.
 * @param {{ file: string, line: number }} place
 */
export const placeLink = ({ file, line }) =>
  Object.assign(element('a', 'place', `${file}:${line}`), { href: addressOf(file), target: '_blank' });

/**
 * @param {string} heading
 * @param {Trial['links']} links
 */
function linkList(heading, links) {
  const items = links.map((link) => element('li', '', placeLink(link), ' ', link.text));
  return links.length ? [element('div', 'links-to', element('p', '', heading), element('ul', '', ...items))] : [];
}

/**
 * What the edit does besides changing the words: markup that it drops, and links that it mends or breaks.
 * @param {Trial} trial
 */
export function consequences({ warnings, links }) {
  const mended = links.filter((link) => link.mended);
  const broken = links.filter((link) => !link.mended);
  return [
    ...warnings.map((warning) => element('p', 'note', `${sentence(warning)}.`)),
    ...linkList(`Also mends ${counted(mended.length, 'link')} to this heading:`, mended),
    ...linkList(`Breaks ${counted(broken.length, 'link')} to this heading:`, broken),
  ];
}

/**
 * The source lines before and after, at each place.
 * @param {Trial} trial
 */
export const sourceEdits = ({ sites }) =>
  sites.flatMap((site) => [placeLink(site), element('p', 'tracked source', ...tracked(site.before, site.after, true))]);

/**
 * The edited blocks as they would render. An HTML file is a program, so only its text is shown.
 * @param {Trial} trial
 */
export function result({ html, asWording }) {
  const node = Object.assign(element('div', 'result document', asWording), { role: 'group', ariaLabel: 'Result' });
  if (html) node.innerHTML = html;
  for (const part of node.querySelectorAll('[id], [name]'))
    for (const name of ['id', 'name']) part.removeAttribute(name);
  for (const link of node.querySelectorAll('a')) link.title = link.getAttribute('href') ?? '';
  node.addEventListener('click', (event) => event.preventDefault()); // Its links are relative to the document.
  return node;
}
