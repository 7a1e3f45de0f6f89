// Where the reader goes: links in the document, and the place that a page opens at.

import { addressOf, file, fromFragment } from '../address.js';
import { tab } from '../memory.js';
import { toast } from '../notices.js';
import { attempt } from '../server.js';
import { jumpTo } from './chunks.js';

/** @import { Chunks } from './chunks.js' */

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * Scrolls to the heading or anchor that `#name` means in the document.
 * @param {HTMLElement} main
 * @param {string} name
 */
function scrollToName(main, name) {
  const [exact, lower] = [name, name.toLowerCase()].map((text) =>
    CSS.escape(`user-content-${text.replace(/^user-content-/, '')}`),
  );
  const target = main.querySelector(`#${exact}, [name=${exact}]`) ?? main.querySelector(`#${lower}`);
  for (let at = target?.closest('details'); at; at = at.parentElement?.closest('details')) at.open = true;
  if (target) jumpTo(target);
  else if (!name || name === 'top') scrollTo(0, 0);
}

/**
 * Links are relative to the document, not to the page, so each is worked out when it is followed.
 * @param {HTMLElement} main
 */
export function followLinks(main) {
  /** @param {MouseEvent} event */
  async function follow(event) {
    const anchor = event.target instanceof Element ? event.target.closest('a[href]') : null;
    const href = anchor?.getAttribute('href');
    if (typeof href !== 'string' || event.button > 1) return;
    event.preventDefault();
    const dead = anchor?.getAttribute('data-dead');
    if (dead) toast(dead);
    const url = URL.parse(href, `workspace:/${file.split('/').map(encodeURIComponent).join('/')}`);
    if (!url) return;
    if (url.protocol !== 'workspace:' || url.host) {
      return open(new URL(href, 'https://host').href, '_blank', 'noopener,noreferrer');
    }
    const [path, at] = [decoded(url.pathname.slice(1)), decoded(url.hash.slice(1))];
    const link = path === file ? { file } : await attempt('link', { path });
    if (!link) return;
    if (link.url) open(link.url, '_blank', 'noopener');
    else if (event.button === 1 || event.ctrlKey || event.metaKey) open(addressOf(link.file, { at }), '_blank');
    else location.assign(addressOf(link.file, { at }));
    if (path === file && !event.button) scrollToName(main, at);
  }
  main.addEventListener('click', follow);
  main.addEventListener('auxclick', follow);
  addEventListener('hashchange', () => fromFragment('at') && scrollToName(main, fromFragment('at')));
}

/**
 * Once the whole document is there, goes to where it was before a reload, else to the heading in the address. Pixels
 * would not do: the heights of the parts above are only guesses.
 * @param {HTMLElement} main
 * @param {Chunks} chunks
 */
export function goToStart(main, chunks) {
  const last = tab.recall('scroll');
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  if (fromFragment('at') && (!last || visit?.type === 'navigate')) scrollToName(main, fromFragment('at'));
  else if (last && scrollY === 0) {
    const element = chunks.elementOf(last.element);
    if (element) {
      jumpTo(element);
      scrollBy(0, element.getBoundingClientRect().top - last.top);
    }
  }

  history.scrollRestoration = 'manual';
  addEventListener('pagehide', () => {
    const shown = main.querySelectorAll('.near > .chunk > [data-sn]');
    const first = [...shown].find((element) => element.getBoundingClientRect().bottom > 0);
    tab.keep(
      'scroll',
      first && scrollY ? { element: chunks.idOf(first), top: first.getBoundingClientRect().top } : null,
    );
  });
}
