// A button acts once on a double click. By the second click its card may have gone, and the next card's Accept slid
// under the pointer.

/** The buttons that are meant to be pressed again and again. */
const REPEATS = ['widen', 'narrow', 'earlier', 'later', 'next-thread', 'next-file', 'previous-file']
  .map((name) => `[data-action=${name}]`)
  .join();

// Not every browser counts taps, so two that are this close in time and place make a double one.
const TAP = { ms: 350, pixels: 16 };
const touch = matchMedia('(pointer: coarse)');

/** @type {MouseEvent | undefined} */
let last;

/** @param {MouseEvent} click */
function isSecond(click) {
  const first = last;
  last = click;
  if (click.detail !== 1 || !first || !touch.matches) return click.detail > 1;
  return click.timeStamp - first.timeStamp < TAP.ms && Math.hypot(click.x - first.x, click.y - first.y) < TAP.pixels;
}

export function ignoreDoublePresses() {
  addEventListener(
    'click',
    (event) => {
      const button = isSecond(event) && event.target instanceof Element && event.target.closest('button');
      if (!button || button.matches(`${REPEATS}, main *`)) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
