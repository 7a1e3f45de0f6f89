// Places the composer: in the margin when there is one, else under its target. The field for a suggested wording lies
// over the text itself, in its font. On a phone the composer is a sheet at the bottom, and that field is inside it.

import { kind } from '../address.js';
import { find } from '../dom.js';
import { state, update } from '../store.js';
import { fromPicker, surface } from '../surface.js';

/** @import { Box } from '../picker/protocol.js' */

const EDGE = 12;
// Must agree with the media query in styles/composer.css.
const phone = matchMedia('(max-width: 700px)');
// The wording field's padding and border, so that its text covers the document's.
const INSET = { x: 6, y: 4 };

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/**
 * Returns a function to call when the composer has opened, closed or changed its target or type. Unless it is given
 * false, that also moves the composer into view.
 * @param {HTMLElement} form
 * @param {HTMLElement} wording
 */
export function startComposerLayout(form, wording) {
  /** @type {Box | undefined} In the document's coordinates. */
  let target;
  let blockRight = 0;
  /** @type {number | undefined} How far the composer was moved to fit the viewport. It then scrolls with the text. */
  let shift;
  let lastHeight = 0;

  /** @param {Box} box */
  function placeWording(box) {
    const room = document.documentElement.clientWidth - EDGE;
    const width = Math.min(Math.max(box.width + 2 * INSET.x, 160), room - EDGE);
    const left = clamp(box.left - INSET.x, 0, room - width);
    const top =
      kind === 'article' ? box.top - INSET.y : clamp(box.top - INSET.y, 52, innerHeight - form.offsetHeight - 60);
    Object.assign(wording.style, {
      left: `${left}px`,
      top: `${top}px`,
      minWidth: `${width}px`,
      maxWidth: `${Math.max(width, Math.min(blockRight, room) - left)}px`,
      minHeight: `${Math.min(box.height + 2 * INSET.y, innerHeight / 2)}px`,
    });
    return { left, top, width, height: wording.offsetHeight };
  }

  function place() {
    if (form.hidden) return update({ composerSpan: null });
    const ceiling = find('#toolbar').offsetHeight + EDGE;
    const known = target ?? { left: innerWidth / 3, top: scrollY + ceiling, width: 0, height: 0 };
    const box = wording.hidden || phone.matches ? known : placeWording(known);
    const { offsetWidth: width, offsetHeight: height } = form;
    const floor = innerHeight - height - EDGE;
    // As it grows under the reviewer's hands, Save must stay on screen.
    if (height !== lastHeight && document.activeElement?.closest('#composer, #wording')) shift = undefined;
    lastHeight = height;

    if (phone.matches) {
      const hidden = box.top + Math.min(box.height, floor / 2) - scrollY - floor;
      if (shift === undefined && hidden > 0) scrollBy(0, hidden);
      if (target) shift = 0;
      return update({ composerSpan: null });
    }
    let top = state.margin ? box.top - 10 : box.top + box.height + 10;
    if (!state.margin && top - scrollY > floor && box.top - scrollY - height - 10 > ceiling)
      top = box.top - height - 10;
    const fit = clamp(top - scrollY, ceiling, floor) + scrollY - top;
    if (target && (shift === undefined || kind !== 'article')) shift = fit;
    top += shift ?? fit;
    const left = state.margin ? find('#threads').getBoundingClientRect().left : box.left;
    form.style.left = `${clamp(left, EDGE, document.documentElement.clientWidth - width - EDGE)}px`;
    form.style.top = `${top}px`;
    if (state.composerSpan?.top !== top || state.composerSpan.height !== height)
      update({ composerSpan: { top, height } });
  }

  fromPicker.on('draft-box', ({ box, block, font }) => {
    if (!box) return;
    const origin = surface.origin();
    target = { ...box, left: box.left + origin.left, top: box.top + origin.top + scrollY };
    blockRight = (block ?? box).left + (block ?? box).width + origin.left + INSET.x;
    if (!phone.matches) wording.style.font = font;
    place();
  });
  const sizes = new ResizeObserver(() => requestAnimationFrame(place));
  for (const node of [form, wording]) sizes.observe(node);
  addEventListener('resize', () => {
    lastHeight = 0;
    place();
  });

  function houseWording() {
    wording.removeAttribute('style');
    if (phone.matches) find('.types', form).after(wording);
    else form.before(wording);
  }
  phone.addEventListener('change', houseWording);
  houseWording();

  return (intoView = true) => {
    if (form.hidden) target = undefined;
    shift = intoView ? undefined : 0;
    place();
  };
}
