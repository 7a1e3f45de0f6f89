// A button acts once on a double click. By the second click its card may have gone, and the next card's Accept slid
// under the pointer.

/** The buttons that are meant to be pressed again and again. */
const REPEATS = ['widen', 'narrow', 'earlier', 'later', 'next-thread', 'next-file', 'previous-file']
  .map((name) => `[data-action=${name}]`)
  .join();

export function ignoreDoublePresses() {
  addEventListener(
    'click',
    (event) => {
      const button = event.detail > 1 && event.target instanceof Element && event.target.closest('button');
      if (!button || button.matches(`${REPEATS}, main *`)) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
