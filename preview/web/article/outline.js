// The list of headings beside a Markdown document.

import { addressOf, file } from '../address.js';
import { element, find, oncePerFrame } from '../dom.js';

// Deeper levels are left out while the outline would be longer than this.
const MAX_ENTRIES = 400;
// The outline can wait until typing in the editor pauses.
const DELAY_MS = 150;

/**
 * Opens or closes the outline, where there is no room to show it all the time.
 * @param {boolean} open
 */
export function showOutline(open) {
  find('#outline-toggle').ariaExpanded = String(open);
  find('#outline').classList.toggle('open', open);
}

/**
 * Returns a function to call when the document has changed.
 * @param {HTMLElement} main
 */
export function startOutline(main) {
  const nav = find('#outline');
  const list = find('ol', nav);
  const toggle = find('#outline-toggle');
  /** @type {Element[]} */
  let headings = [];
  let timer = 0;

  const markCurrent = oncePerFrame(() => {
    /** @param {Element} heading */
    const isPassed = (heading) => {
      const part = heading.closest('.part:not(.near)');
      return (part ?? heading).getBoundingClientRect().top < innerHeight / 4;
    };
    let [low, high] = [0, headings.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isPassed(headings[middle])) low = middle + 1;
      else high = middle;
    }
    const current = list.children[Math.max(0, low - 1)]?.querySelector('a');
    if (!current || current.ariaCurrent) return;
    list.querySelector('[aria-current]')?.removeAttribute('aria-current');
    current.ariaCurrent = 'location';
    if (!nav.matches(':hover')) nav.scrollTop = current.offsetTop - nav.clientHeight / 2;
  });

  function build() {
    const before = headings;
    headings = [...main.querySelectorAll('h1, h2, h3')].filter((heading) => !heading.closest('.footnotes'));
    for (const deepest of ['H3', 'H2']) {
      const fewer = headings.filter((heading) => heading.tagName !== deepest);
      if (headings.length > MAX_ENTRIES && fewer.length > 1) headings = fewer;
    }
    nav.hidden = headings.length < 2;
    toggle.hidden = nav.hidden;
    if (headings.length === before.length && headings.every((heading, index) => heading === before[index])) return;
    const page = addressOf(file);
    const entries = new DocumentFragment();
    for (const heading of headings) {
      const link = element('a', '', heading.textContent.trim() || 'Untitled');
      link.href = `${page}&at=${encodeURIComponent(heading.id.replace('user-content-', ''))}`;
      link.addEventListener('click', () => {
        heading.scrollIntoView();
        showOutline(false);
      });
      entries.append(element('li', heading.localName, link));
    }
    list.replaceChildren(entries);
    markCurrent();
  }

  addEventListener('scroll', markCurrent, { passive: true });
  toggle.addEventListener('click', () => showOutline(toggle.ariaExpanded !== 'true'));
  main.addEventListener('pointerdown', () => showOutline(false));
  return () => {
    clearTimeout(timer);
    timer = setTimeout(build, headings.length ? DELAY_MS : 0);
  };
}
