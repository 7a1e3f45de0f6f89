// Turns mouse, touch and selection events into the few things that the picker cares about.

import { contains } from './boxes.js';
import { selectFromAnywhere } from './drag.js';
import { selectedPhrase } from './targets.js';

/** @import { Source } from './protocol.js' */
/** @import { Click } from './targets.js' */

/**
 * @typedef {object} Gestures
 * @property {(under: Element | null) => void} hover
 * @property {(under: Element, click: Click, phrase: Range | undefined, how: 'pointer' | 'touch') => void} pick
 * @property {(click: Click) => void} click
 * @property {(phrase: Range | undefined) => void} select Called once a selection has settled, and when it goes.
 */

const LONG_PRESS_MS = 500;
// A finger that moves further than this, in pixels, is scrolling.
const SLOP = 10;

const FIELDS = 'textarea, select, input:not([type=radio], [type=checkbox], [type=button], [type=submit])';

/**
 * Whether a key press belongs to a text field.
 * @param {Event} event
 */
export function isTyping(event) {
  const [target] = event.composedPath();
  return target instanceof HTMLElement && (target.isContentEditable || target.matches(FIELDS));
}

/**
 * The innermost inert element at a point. The browser passes over those, and reports the element around them.
 * @param {Element} around
 * @param {Click} point
 */
function inertAt(around, point) {
  return [...around.querySelectorAll('[inert]')]
    .flatMap((inert) => [inert, ...inert.querySelectorAll('*')])
    .findLast(
      (element) =>
        element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
        [...element.getClientRects()].some((box) => contains(box, point)),
    );
}

/**
 * Listens in the capture phase, so that content which stops its events can still be marked.
 * @param {Source} source
 * @param {Element} own The picker's own layer.
 * @param {Gestures} on
 */
export function watchGestures(source, own, on) {
  /** @param {Event} event */
  const under = (event) => {
    const path = event.composedPath();
    if (!path.includes(source.root) || path.includes(own) || !(path[0] instanceof Element)) return null;
    return (source.scripted && event instanceof MouseEvent && inertAt(path[0], event)) || path[0];
  };
  /** @param {MouseEvent} event */
  const clickOf = (event) => ({ x: event.clientX, y: event.clientY });
  /** @type {<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void) => void} */
  const listen = (type, listener) => addEventListener(type, listener, true);

  /** @type {{ click: Click, touch: boolean, hadSelection: boolean } | undefined} */
  let press;
  let longPress = 0;
  let longPressed = false;
  const reportSelection = () => on.select(press && !press.touch ? undefined : selectedPhrase(source));
  const release = () => {
    clearTimeout(longPress);
    press = undefined;
  };

  selectFromAnywhere(source, under);
  listen('pointerdown', (event) => {
    release();
    longPressed = false;
    const element = under(event);
    if (!element) return;
    const click = clickOf(event);
    press = { click, touch: event.pointerType === 'touch', hadSelection: !getSelection()?.isCollapsed };
    if (!press.touch || !event.isPrimary) return;
    longPress = setTimeout(() => {
      longPressed = true;
      on.pick(element, click, undefined, 'touch');
    }, LONG_PRESS_MS);
  });
  listen('pointermove', (event) => {
    if (press && Math.hypot(event.clientX - press.click.x, event.clientY - press.click.y) > SLOP)
      clearTimeout(longPress);
    if (event.pointerType === 'touch' || event.composedPath().includes(own)) return;
    on.hover(event.buttons ? null : under(event));
  });
  listen('pointerup', () => {
    release();
    reportSelection();
  });
  listen('pointercancel', release);
  document.documentElement.addEventListener('pointerleave', () => on.hover(null));
  document.addEventListener('selectionchange', reportSelection);

  listen('contextmenu', (event) => {
    const element = under(event);
    if (!element || event.shiftKey) return; // Shift gives the browser's own menu.
    event.preventDefault();
    event.stopPropagation();
    if (longPressed) return;
    const click = clickOf(event);
    const how = press?.touch ? 'touch' : 'pointer';
    // macOS and touch screens select the word under the pointer by themselves. That is not the reviewer's choice.
    const phrase = press?.hadSelection === false ? undefined : selectedPhrase(source);
    const onPhrase = phrase && (contains(phrase.getBoundingClientRect(), click) || phrase.intersectsNode(element));
    release();
    on.pick(element, click, onPhrase ? phrase : undefined, how);
  });
  listen('click', (event) => {
    if (longPressed) {
      longPressed = false;
      event.preventDefault();
      event.stopPropagation();
    } else if (under(event) && getSelection()?.isCollapsed) on.click(clickOf(event));
  });
}
