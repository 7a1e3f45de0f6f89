// Lets a selection start in a link or a drawn formula. Left to itself, a browser drags the link, and keeps a selection
// that starts in a formula inside that formula's shadow root.

import { caretAt } from './text.js';

/** @import { Source } from './protocol.js' */

const FORMULA = '.math-inline.drawn, .math-display.drawn';
// A link that asks to be draggable is part of its page's own drag and drop.
const LINK = 'a[href]:not([draggable=true], :has(img))';
// A mouse that moves less than this, in pixels, is clicking.
const SLOP = 4;

/**
 * Selects from where a drag started to where it is now. A formula is taken whole.
 * @param {MouseEvent} start
 * @param {Element | undefined} formula The one that it started in.
 * @param {MouseEvent} now
 */
function select(start, formula, now) {
  const [from, to] = [start, now].map(({ pageX, pageY }) => caretAt(pageX - scrollX, pageY - scrollY));
  const over = now.target instanceof Element ? now.target.closest(FORMULA) : null;
  const range = new Range();
  if (formula) range.selectNodeContents(formula);
  else if (from) range.setStart(from.node, from.offset);
  else return;
  const ends = over ? [0, over.childNodes.length].map((offset) => ({ node: over, offset })) : to ? [to] : [];
  for (const { node, offset } of ends.filter((end) => end.node.getRootNode() === range.startContainer.getRootNode())) {
    const side = range.comparePoint(node, offset);
    if (side < 0) range.setStart(node, offset);
    if (side > 0) range.setEnd(node, offset);
  }
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
}

/**
 * @param {Source} source
 * @param {(event: Event) => Element | null} under The content's element that an event is on.
 */
export function selectFromAnywhere(source, under) {
  /** @param {MouseEvent} start */
  function begin(start) {
    const pressed = start.target instanceof Element && under(start) ? start.target : undefined;
    const formula = (!source.scripted && pressed?.closest(FORMULA)) || undefined;
    if (start.button || start.detail > 1 || !(formula || pressed?.closest(LINK))) return;
    const drag = new AbortController();
    const options = { capture: true, signal: drag.signal };
    let moved = false;
    for (const type of ['dragstart', 'selectstart']) addEventListener(type, (event) => event.preventDefault(), options);
    addEventListener(
      'mousemove',
      (now) => {
        moved ||= Math.hypot(now.pageX - start.pageX, now.pageY - start.pageY) > SLOP;
        if (!now.buttons)
          drag.abort(); // It was let go outside the window.
        else if (moved) select(start, formula, now);
      },
      options,
    );
    // The click that ends a drag inside one link must not follow it.
    addEventListener(
      'click',
      (click) => {
        if (!moved) return;
        click.preventDefault();
        click.stopImmediatePropagation();
      },
      options,
    );
    addEventListener('mouseup', () => setTimeout(() => drag.abort()), options);
  }
  addEventListener('mousedown', begin, true);
}
