// Picks lines of code by their numbers: a click for one, and a drag or Shift and a click for several.
// A line is an element of the class "line", and its number stands to the left of its text.

import { contentsOf, trimmed } from './text.js';

/** @import { Target } from './targets.js' */

/**
 * @param {Element} line
 * @param {number} x
 */
function isOnNumber(line, x) {
  return x < line.getBoundingClientRect().left + Number.parseFloat(getComputedStyle(line).paddingLeft);
}

/**
 * The lines from one to another, with the first one's indentation, so that they can be edited as they stand.
 * @param {Element} from
 * @param {Element} to
 * @param {Element} root
 */
function linesBetween(from, to, root) {
  const [first, last] = from.compareDocumentPosition(to) & Node.DOCUMENT_POSITION_PRECEDING ? [to, from] : [from, to];
  const all = contentsOf(first);
  all.setEnd(last, last.childNodes.length);
  const range = trimmed(all, root);
  const start = range?.startContainer.parentElement?.closest('.line');
  if (range && start) range.setStart(document.createTreeWalker(start, NodeFilter.SHOW_TEXT).nextNode() ?? start, 0);
  return range;
}

/**
 * @param {Element} root
 * @param {(target: Target | undefined) => void} pick
 */
export function pickByNumbers(root, pick) {
  /** @type {Element | undefined} The line that was clicked last. */
  let origin;

  /** @param {MouseEvent} press */
  function begin(press) {
    const line = press.target instanceof Element && root.contains(press.target) && press.target.closest('.line');
    if (press.button || !line || !isOnNumber(line, press.clientX)) return;
    press.preventDefault();
    const from = press.shiftKey && origin?.isConnected ? origin : line;
    origin = from;
    let [to, y] = [line, press.clientY];
    const target = () => (from === to ? from : linesBetween(from, to, root));
    const drag = new AbortController();
    const options = { capture: true, signal: drag.signal };
    const extend = () => {
      const under = document.elementsFromPoint(press.clientX, y).find((element) => element.matches('.line'));
      to = under ?? to;
      const range = target();
      getSelection()?.removeAllRanges();
      if (range instanceof Range) getSelection()?.addRange(range);
    };
    addEventListener('scroll', extend, options);
    addEventListener(
      'mousemove',
      ({ clientY }) => {
        y = Math.min(Math.max(clientY, 0), innerHeight - 1);
        scrollBy(0, clientY - y);
        extend();
      },
      options,
    );
    // The click that follows would otherwise put the new draft away again.
    addEventListener(
      'mouseup',
      () => {
        drag.abort();
        setTimeout(() => pick(target()));
      },
      options,
    );
  }
  addEventListener('mousedown', begin);
}
