// Folds away what a change left alone. The server says which chunks are quiet; this puts a bar in their place.

import { element } from '../dom.js';
import { nameOf } from '../picker/names.js';
import { counted } from '../words.js';

// Enough of a chunk's text to know it again after it has been replaced.
const KNOWN_BY = 80;
// About how many chunks fill a screen.
const SCREEN = { lines: 3, blocks: 12 };

/** @param {Element} chunk */
const isFolded = (chunk) => !chunk.matches('.open') && Boolean(chunk.querySelector(':scope > .quiet:not(.heading)'));

/** @param {Element} chunk How many lines of the old and of the new side it has. */
const linesIn = (chunk) =>
  (chunk.querySelector(':scope > [data-lines]')?.getAttribute('data-lines') ?? '0 0').split(' ').map(Number);

/**
 * The declaration that the code after a fold is part of: the last folded line that starts with a letter.
 * @param {Element[]} run
 */
function declarationIn(run) {
  for (const chunk of run.toReversed()) {
    const line = [...chunk.querySelectorAll('.line')].findLast(({ textContent }) => /^[\p{L}#]/u.test(textContent));
    if (line) return line.textContent.slice(0, 2 * KNOWN_BY);
  }
  return '';
}

/** @param {Element[]} run One block alone is called what it is, since it may be a very long list. */
function nounFor(run) {
  const block = run.length === 1 && run[0].querySelector('.quiet > *');
  return block && /^\w/.test(nameOf(block)) ? nameOf(block).toLowerCase() : 'block';
}

export class Folds {
  #main;
  #changed;

  /**
   * @param {HTMLElement} main
   * @param {() => void} changed Called when more has come into view.
   */
  constructor(main, changed) {
    this.#main = main;
    this.#changed = changed;
    main.addEventListener('click', ({ target }) => target instanceof Element && this.open([target.closest('.skip')]));
  }

  /** @param {Iterable<Element | null | undefined>} elements Each is a chunk, or in one. */
  open(elements) {
    const folded = [...elements].flatMap((inner) => {
      const chunk = inner?.closest('.chunk:not(.open)');
      return chunk && (isFolded(chunk) || inner?.closest('[data-quiet], .skip')) ? chunk : [];
    });
    if (!folded.length) return;
    for (const chunk of folded) chunk.classList.add('open');
    this.draw();
    this.#changed();
  }

  /** @param {Element} target Opens a screenful from there on. */
  openFrom(target) {
    const chunks = [...this.#main.querySelectorAll('.chunk')];
    const from = chunks.findIndex((chunk) => chunk.contains(target));
    this.open(chunks.slice(from, from + (target.matches('.line') ? SCREEN.lines : SCREEN.blocks)));
  }

  /** Numbers the lines, and gives each run of folded chunks its bar. */
  draw() {
    /** @type {Element[][]} */
    const runs = [[]];
    let [old, now] = [0, 0];
    for (const part of this.#main.children) {
      for (const chunk of part.children) {
        const lines = chunk.querySelector(':scope > [data-lines]');
        const reset = `old ${old} new ${now}`;
        if (lines instanceof HTMLElement && lines.style.counterReset !== reset) lines.style.counterReset = reset;
        [old, now] = linesIn(chunk).map((count, side) => count + [old, now][side]);
        if (chunk.classList.toggle('folded', isFolded(chunk))) runs[runs.length - 1].push(chunk);
        else if (runs[runs.length - 1].length) runs.push([]);
      }
      // The browser's guess at the height of a part that it has not laid out knows nothing of folds.
      part.classList.toggle('light', Boolean(part.querySelector('.folded')));
    }
    for (const bar of this.#main.querySelectorAll('.fold')) bar.remove();
    for (const run of runs) run[0]?.prepend(this.#barFor(run));
  }

  /** @param {Element[]} run */
  #barFor(run) {
    /** @type {(className: string, text: string, chunks: Element[]) => HTMLElement} */
    const button = (className, text, chunks) => {
      const node = element(
        'button',
        className === 'all' ? 'all' : `icon ${className}`,
        className === 'all' ? text : '',
      );
      if (className !== 'all') node.title = node.ariaLabel = text;
      node.addEventListener('click', () => {
        this.open(chunks);
        // The bar has been made again, and the keyboard would lose its place.
        const next = run.find(isFolded)?.querySelector(`.fold .${className}`);
        if (next instanceof HTMLElement) next.focus({ preventScroll: true });
      });
      return node;
    };
    const lines = run.reduce((sum, chunk) => sum + linesIn(chunk)[1], 0);
    if (!lines) return element('div', 'fold', button('all', counted(run.length, `unchanged ${nounFor(run)}`), run));
    const all = this.#main.querySelectorAll('[data-lines]');
    const [isFirst, isLast] = [run[0].contains(all[0]), run[run.length - 1].contains(all[all.length - 1])];
    const steps = [
      run.length > 1 && !isFirst ? button('down', 'Show more of the lines that follow', run.slice(0, 1)) : '',
      run.length > 1 && !isLast ? button('up', 'Show more of the lines before', run.slice(-1)) : '',
    ];
    const within = element('code', '', isLast ? '' : declarationIn(run));
    const whole = button('all', counted(lines, 'unchanged line'), run);
    return element('div', 'fold code', element('span', 'steps', ...steps), whole, within);
  }

  /** Notes what is on screen. Call the result once the chunks have changed, to have it stay open and where it was. */
  hold() {
    const onScreen = [...this.#main.querySelectorAll('.near > .chunk:not(.folded)')]
      .map((chunk) => ({ chunk, box: chunk.getBoundingClientRect() }))
      .filter(({ box }) => box.bottom > 0 && box.top < innerHeight);
    const read = onScreen.map(({ chunk }) => chunk.textContent).join('');
    const known = new Set(read ? this.#main.querySelectorAll('.chunk') : []);
    const hadRowsOpen = onScreen.some(({ chunk }) => chunk.matches('.open') && chunk.querySelector('.skip'));
    return () => {
      for (const chunk of read ? this.#main.querySelectorAll('.chunk') : []) {
        const text = known.has(chunk) || !isFolded(chunk) ? '' : chunk.textContent.trim();
        if (text && (read.includes(text.slice(0, KNOWN_BY)) || read.includes(text.slice(-KNOWN_BY))))
          chunk.classList.add('open');
        if (hadRowsOpen && !known.has(chunk) && chunk.querySelector('.skip')) chunk.classList.add('open');
      }
      this.draw();
      const stayed = onScreen.find(({ chunk }) => chunk.isConnected);
      if (stayed && scrollY) scrollBy(0, stayed.chunk.getBoundingClientRect().top - stayed.box.top);
    };
  }
}
