// What the picker needs in a running app, where no element is numbered and a script made them all.

import { elementOf } from '../targets.js';
import { contentsOf } from '../text.js';
import { cluesOf } from './clues.js';
import { describeElement, textOf } from './evidence.js';
import { findAgain, isClosed, isUnchanged } from './finder.js';
import { proseOf } from './prose.js';
import { isSamePage, isSameRoute } from './route.js';

/** @import { FromPicker, Source } from '../protocol.js' */

/** The fragment is part of a route only where a router keeps its path there. */
const route = () => location.pathname + location.search + (/^#!?\//.test(location.hash) ? location.hash : '');

/**
 * Calls `changed` after each client-side navigation.
 * @param {() => void} changed
 */
function watchRoute(changed) {
  for (const type of ['popstate', 'hashchange', 'pageshow']) addEventListener(type, changed);
  for (const name of /** @type {const} */ (['pushState', 'replaceState'])) {
    const original = history[name];
    history[name] = (...args) => {
      original.apply(history, args);
      changed();
    };
  }
}

/**
 * Keeps the app from noticing that a comment is being made. A menu closes at a press outside it or when the focus
 * leaves, and a focus trap would take the focus back from the composer.
 * @param {() => boolean} drafting
 */
function shieldApp(drafting) {
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'auxclick']) {
    const hide = (/** @type {Event} */ event) => {
      if (!(event instanceof MouseEvent) || event.button !== 2 || event.shiftKey) return;
      event.stopPropagation();
      if (type === 'mousedown') event.preventDefault(); // It would move the focus.
    };
    addEventListener(type, hide, true);
  }
  for (const type of /** @type {const} */ (['blur', 'focusout'])) {
    addEventListener(type, (event) => drafting() && !event.relatedTarget && event.stopImmediatePropagation(), true);
  }
}

/**
 * @param {(message: FromPicker) => void} emit
 * @param {() => void} redraw
 * @returns {Source & { forget: () => void }}
 */
export function appSource(emit, redraw) {
  const report = () => emit({ type: 'route', route: route(), full: location.href.slice(location.origin.length) });
  watchRoute(() => {
    report();
    redraw();
  });
  report();

  let drafting = false;
  shieldApp(() => drafting);
  addEventListener('pointerdown', () => (drafting = false), true);
  addEventListener('keydown', () => (drafting = false), true);

  // Changes inside a shadow root do not reach an observer of the document.
  const shadows = new MutationObserver(redraw);
  const observed = new WeakSet();
  /** @param {ShadowRoot} root */
  const observe = (root) => {
    if (!observed.has(root)) shadows.observe(root, { subtree: true, childList: true, characterData: true });
    observed.add(root);
  };

  return {
    root: document.documentElement,
    scripted: true,
    app: true,
    revision: () => 'app',
    idOf: () => undefined,
    elementOf: () => undefined,
    nearTest: () => () => true,
    forget() {},
    isClosed,
    locate(locator) {
      const written = locator.route ?? '';
      const target = isSamePage(written, route()) ? findAgain(locator, observe) : undefined;
      const element = target && elementOf(target);
      if (!element || isSameRoute(written, route())) return target;
      // Another query can bring other content to the same places: ?id=2.
      const same = element.closest(CSS.escape(locator.element));
      return same && isUnchanged(locator, same) ? target : undefined;
    },
    describe(target) {
      drafting = true;
      const element = elementOf(target) ?? document.documentElement;
      const phrase = target instanceof Range ? textOf(target) : undefined;
      return {
        text: phrase ?? textOf(element),
        locator: { ...describeElement(element, target instanceof Range ? target : undefined), route: route() },
        seen: {
          text: textOf(element),
          phrase,
          clues: cluesOf(element),
          prose: proseOf(element, target instanceof Range ? target : contentsOf(element), route()),
        },
      };
    },
  };
}
