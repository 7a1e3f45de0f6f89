// Reports where a framed page is scrolled to, and puts it back there after a reload.

/** @import { FromPicker } from './protocol.js' */

/**
 * A page goes on growing after it has loaded, as its pictures and its data come. So a position is held through that,
 * until something else scrolls the page.
 * @param {(message: FromPicker) => void} emit
 * @returns {(to: { x: number, y: number }) => void} Restores a position.
 */
export function followScroll(emit) {
  /** @type {{ x: number, y: number } | undefined} */
  let held;
  let reached = { x: 0, y: 0, height: 0 };
  const root = document.documentElement;

  function hold() {
    if (!held) return;
    scrollTo({ left: held.x, top: held.y, behavior: 'instant' });
    reached = { x: scrollX, y: scrollY, height: root.scrollHeight };
  }
  function scrolled() {
    if (root.scrollHeight !== reached.height) hold();
    else if (scrollX !== reached.x || scrollY !== reached.y) held = undefined;
    if (!held) emit({ type: 'scrolled', x: scrollX, y: scrollY });
  }
  const grown = () => root.scrollHeight !== reached.height && hold();

  addEventListener('scroll', scrolled, { passive: true });
  for (const type of ['wheel', 'pointerdown', 'keydown']) {
    addEventListener(type, () => (held = undefined), { capture: true, passive: true });
  }
  new ResizeObserver(grown).observe(root);
  new MutationObserver(() => held && requestAnimationFrame(grown)).observe(root, { subtree: true, childList: true });
  return (to) => {
    held = to;
    hold();
  };
}
