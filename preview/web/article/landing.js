// Where the reader lands in a document: at the heading that a link names, or where they were before a reload.

import { cameBy, fromFragment } from '../address.js';
import { tab } from '../memory.js';
import { surface } from '../surface.js';
import { jumpTo, revealAtTop } from './jump.js';

/** @import { Chunks } from './chunks.js' */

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
  if (target) revealAtTop(target);
  else if (!name || name === 'top') scrollTo(0, 0);
}

/**
 * Scrolls to the heading that the address comes to name, or that a link to this same document names.
 * @param {HTMLElement} main
 */
export function followAddress(main) {
  addEventListener('hashchange', () => fromFragment('at') && scrollToName(main, fromFragment('at')));
  surface.jump = (name) => scrollToName(main, name);
}

/**
 * Once the whole document is there, goes to where it was before a reload, else to the heading in the address. Pixels
 * would not do: the heights of the parts above are only guesses.
 * @param {HTMLElement} main
 * @param {Chunks} chunks
 * @param {boolean} [isThere] The address has named another start.
 */
export function goToStart(main, chunks, isThere) {
  // A change has element numbers of its own.
  const [manner, kept] = [location.search, tab.recall('scroll')];
  const last = !isThere && kept?.manner === manner ? kept : undefined;
  if (fromFragment('at') && (!last || cameBy === 'navigate')) scrollToName(main, fromFragment('at'));
  else if (last && scrollY === 0) {
    const element = chunks.elementOf(last.element);
    if (element) {
      jumpTo(element);
      scrollBy(0, element.getBoundingClientRect().top - last.top);
    }
  }

  history.scrollRestoration = 'manual';
  addEventListener('pagehide', () => {
    const shown = main.querySelectorAll('.near > .chunk > [data-sn], .near > .chunk > div:not([data-sn]) [data-sn]');
    const first = [...shown].find((element) => element.getBoundingClientRect().bottom > 0);
    tab.keep(
      'scroll',
      first && scrollY ? { manner, element: chunks.idOf(first), top: first.getBoundingClientRect().top } : null,
    );
  });
}
