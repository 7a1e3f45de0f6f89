// Follows the links in a document and in comments. They are relative to their document, not to the page, so each is
// worked out when it is followed.

import { addressOf, file } from './address.js';
import { toast } from './notices.js';
import { attempt } from './server.js';
import { surface } from './surface.js';
import { showThread } from './threads/marking.js';

/** @param {string} text */
export function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {MouseEvent} event */
async function follow(event) {
  const target = event.target instanceof Element ? event.target : undefined;
  const anchor = target?.closest('.chunk a[href], .prose a[href]');
  if (event.button > 1) return;
  if (!anchor)
    return void (target instanceof HTMLImageElement && target.matches('.prose *') && open(target.src, '_blank'));
  event.preventDefault();
  const [href, dead] = [anchor.getAttribute('href') ?? '', anchor.getAttribute('data-dead')];
  if (dead) toast(dead);
  const from = anchor.closest('article[data-file]')?.getAttribute('data-file') ?? file;
  const url = URL.parse(href, `workspace:/${from.split('/').map(encodeURIComponent).join('/')}`);
  if (!url) return;
  if (url.protocol !== 'workspace:' || url.host) {
    return void open(new URL(href, 'https://host').href, '_blank', 'noopener,noreferrer');
  }
  const [path, name] = [decoded(url.pathname.slice(1)), decoded(url.hash.slice(1))];
  const thread = /^thread=(.+)/.exec(name)?.[1];
  const link = path === file ? { file } : await attempt('link', { path });
  if (!link) return;
  if (link.url) return void open(link.url, '_blank', 'noopener');
  const address = addressOf(link.file, thread ? { thread } : { at: name });
  if (event.button === 1 || event.ctrlKey || event.metaKey) return void open(address, '_blank');
  location.assign(address);
  // The address may be the one that the page has already, which is no change.
  if (link.file === file && thread) showThread(thread);
  else if (link.file === file) surface.jump(name);
}

export function followLinks() {
  addEventListener('click', follow);
  addEventListener('auxclick', follow);
}
