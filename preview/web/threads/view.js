// How a thread reads: who said what, and what they suggest.

import { element, find, fromTemplate } from '../dom.js';
import { counted } from '../words.js';
import { tracked } from './tracked.js';

/** @import { Author, Thread } from '../wire.js' */

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const calendar = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

/** @param {Author} author */
export const nameOf = (author) => author.name || author.email || 'Someone';

/**
 * @param {Author} author
 * @param {string} created
 */
function byline(author, created) {
  const node = fromTemplate('byline');
  const name = nameOf(author);
  const avatar = find('.avatar', node);
  if (author.kind === 'agent') avatar.classList.add('agent');
  else {
    avatar.dataset.initial = [...name][0].toUpperCase();
    avatar.style.setProperty(
      '--hue',
      String([...name].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0)) % 360, 0)),
    );
  }
  find('b', node).textContent = name;
  if (/^guest\+.*\.invalid$/.test(author.email)) find('b', node).after(element('small', '', 'guest'));
  const date = new Date(created);
  if (date.getFullYear() > 1) {
    const text = (date.toDateString() === new Date().toDateString() ? clock : calendar).format(date);
    Object.assign(find('time', node), { dateTime: created, textContent: text });
  }
  return node;
}

/** @param {string} html Sanitised by the server. */
export function prose(html) {
  const node = Object.assign(element('div', 'prose'), { innerHTML: html });
  for (const block of node.children) block.setAttribute('dir', 'auto');
  for (const link of html.includes('<a ') ? node.querySelectorAll('a') : []) {
    const before = link.previousSibling;
    if (link.protocol !== 'mailto:' || !(before instanceof Text) || !before.data.endsWith('@')) continue;
    before.data = before.data.slice(0, -1);
    link.replaceWith(Object.assign(element('span', 'mention', `@${link.textContent}`), { title: link.pathname }));
  }
  return node;
}

/** @param {Thread} thread */
function suggestionView({ type, quote, before, after, markup, verbatim, between }) {
  if (type === 'remove') return element('p', 'tracked', element('del', '', before || quote || 'Remove this'));
  const isSource = Boolean(markup || verbatim);
  const changes = markup ? tracked(markup.replaces, markup.source, true) : tracked(before, after, verbatim);
  const [lead, trail] = (between ?? []).map((words) => element('span', 'context', words));
  return element('p', isSource ? 'tracked source' : 'tracked', lead ?? '', ...changes, trail ?? '');
}

/**
 * The comment, with what it suggests.
 * @param {Thread} thread
 * @param {boolean} quoted Show the text that it was written on.
 */
export function commentView(thread, quoted) {
  const { type, quote, proposal } = thread;
  const nodes = [byline(thread.author, thread.created)];
  if (/^https?:/.test(thread.origin ?? '')) {
    const link = { href: thread.origin, target: '_blank', rel: 'noreferrer' };
    nodes[0].append(Object.assign(element('a', 'origin', 'GitHub'), link));
  }
  const proposed = thread.hasEdit && !thread.resolved && proposal;
  if (thread.whole) nodes.push(element('p', 'proposed', 'On the whole file'));
  else if (thread.old) nodes.push(element('p', 'proposed', 'On the old text'));
  if (thread.between) nodes.push(element('p', 'proposed', type === 'text' ? 'Insert' : 'Something goes here'));
  if (type === 'text' || type === 'remove') {
    const suggestion = suggestionView(thread);
    suggestion.classList.toggle('superseded', Boolean(proposed));
    nodes.push(suggestion);
    if (thread.places) nodes.push(element('p', 'proposed', `Here and in ${counted(thread.places, 'other place')}`));
  } else if (quote && quoted) nodes.push(element('blockquote', 'quote', quote));
  if (thread.html) nodes.push(prose(thread.html));
  if (proposed) {
    const heading = element('p', 'proposed', `${nameOf(proposal.author)} proposes`);
    nodes.push(heading, element('p', 'tracked source', ...tracked(proposal.replaces, proposal.source, true)));
  }
  for (const node of nodes) if (node.matches('.tracked, .quote')) node.dir = 'auto';
  return nodes;
}

/** @param {Thread} thread */
export function replyViews({ replies = [] }) {
  return replies.map(({ author, created, html }) => element('div', 'reply', byline(author, created), prose(html)));
}
