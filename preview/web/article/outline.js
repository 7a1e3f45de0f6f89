// The list of headings beside a Markdown document.

import { addressOf, file, fromFragment } from '../address.js';
import { element, find } from '../dom.js';
import { keepInSide, showSide } from '../files/side.js';
import { ceiling } from '../picker/pointer.js';
import { oncePerFrame } from '../timing.js';
import { revealAtTop } from './jump.js';

const UNLISTED = '.footnotes, [data-diff=removed], [data-diff=moved-from]';
// Deeper levels are left out while the outline would be longer than this.
const MAX_ENTRIES = 400;
// The outline can wait until typing in the editor pauses.
const DELAY_MS = 150;
// Pixels by which a jump may miss. Less than a heading is high.
const SLACK = 12;

/**
 * How many headings start above a line of the viewport.
 * @param {Element[]} headings
 * @param {number} line
 */
function countAbove(headings, line) {
  let [low, high] = [0, headings.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    // Measuring a heading would lay out its part, so that is done only if the part is on the line.
    const part = (headings[middle].closest('.part') ?? headings[middle]).getBoundingClientRect();
    if (part.bottom < line || (part.top < line && headings[middle].getBoundingClientRect().top < line))
      low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The index of the section being read: the one at the top of the viewport, which is where a jump puts it. The last
 * sections cannot get there, so at the end of the page it is the one that was jumped to, else the last.
 * @param {Element[]} headings
 */
function currentOf(headings) {
  const top = Math.max(0, countAbove(headings, ceiling() + SLACK) - 1);
  if (scrollY + innerHeight < document.documentElement.scrollHeight - SLACK) return top;
  const named = headings.findIndex((heading) => nameOf(heading) === fromFragment('at'));
  return named >= top ? named : scrollY ? headings.length - 1 : top;
}

/** @param {Element} heading In a change, it is listed as it reads now. */
function titleOf(heading) {
  if (!heading.querySelector('del.diff, .was')) return heading.textContent.trim();
  const copy = /** @type {Element} */ (heading.cloneNode(true));
  for (const old of copy.querySelectorAll('del.diff, .was')) old.remove();
  return copy.textContent.trim();
}

/** @param {Element} heading */
const nameOf = (heading) => heading.id.replace('user-content-', '');

/**
 * Returns a function to call when the document has changed.
 * @param {HTMLElement} main
 */
export function startOutline(main) {
  const nav = find('#outline');
  const list = find('ol', nav);
  /** @type {Element[]} */
  let headings = [];
  let timer = 0;

  const markCurrent = oncePerFrame(() => {
    const current = list.children[currentOf(headings)]?.querySelector('a');
    if (!current || current.ariaCurrent) return;
    list.querySelector('[aria-current]')?.removeAttribute('aria-current');
    current.ariaCurrent = 'location';
    if (!nav.matches(':hover')) nav.scrollTop = current.offsetTop - nav.clientHeight / 2;
  });

  function build() {
    const before = headings;
    headings = [...main.querySelectorAll('h1, h2, h3')].filter((heading) => !heading.closest(UNLISTED));
    for (const deepest of ['H3', 'H2']) {
      const fewer = headings.filter((heading) => heading.tagName !== deepest);
      if (headings.length > MAX_ENTRIES && fewer.length > 1) headings = fewer;
    }
    keepInSide(nav, headings.length > 1);
    if (headings.length === before.length && headings.every((heading, index) => heading === before[index])) return;
    const page = addressOf(file);
    const entries = new DocumentFragment();
    for (const heading of headings) {
      const link = element('a', '', titleOf(heading) || 'Untitled');
      link.href = `${page}&at=${encodeURIComponent(nameOf(heading))}`;
      link.dir = 'auto';
      link.addEventListener('click', () => {
        revealAtTop(heading);
        showSide(false);
      });
      entries.append(element('li', heading.localName, link));
    }
    list.replaceChildren(entries);
    markCurrent();
  }

  addEventListener('scroll', markCurrent, { passive: true });
  addEventListener('hashchange', markCurrent);
  return () => {
    clearTimeout(timer);
    timer = setTimeout(build, headings.length ? DELAY_MS : 0);
  };
}
