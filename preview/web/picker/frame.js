// The script that is injected into a framed page. It starts the picker there and connects it to the review page.

import { isTyping } from './gestures.js';
import { Picker } from './picker.js';
import { followScroll } from './scroll.js';

/** @import { FromPicker, Source, ToPicker } from './protocol.js' */

/**
 * Maps elements by the number that the server wrote on each start tag. A number that a script has copied by cloning
 * no longer names one element, so all its bearers count as made by the script.
 * @param {string} revision
 * @returns {Source & { forget: () => void }}
 */
function numberedSource(revision) {
  /** @type {Map<number, Element | undefined> | undefined} */
  let elements;
  /** @param {number} id */
  const elementOf = (id) => {
    if (!elements) {
      elements = new Map();
      for (const element of document.querySelectorAll('[data-sn]')) {
        const number = Number(element.getAttribute('data-sn'));
        elements.set(number, elements.has(number) ? undefined : element);
      }
    }
    return elements.get(id);
  };
  return {
    root: document.documentElement,
    scripted: true,
    revision: () => revision,
    elementOf,
    idOf(element) {
      const id = Number(element.getAttribute('data-sn') ?? Number.NaN);
      return elementOf(id) === element ? id : undefined;
    },
    nearTest: () => () => true,
    forget() {
      elements = undefined;
    },
  };
}

async function start() {
  const options = new URL(import.meta.url).searchParams;
  // A forwarder can give the review page any origin. What is sent is only what the framed page shows anyway.
  const emit = (/** @type {FromPicker} */ message) => parent.postMessage({ sidenote: message }, '*');
  const source = options.has('app')
    ? (await import('./app/source.js')).appSource(emit, () => picker.redraw())
    : numberedSource(options.get('revision') ?? '');
  const picker = new Picker(source, emit);
  const restore = followScroll(emit);

  addEventListener(
    'message',
    (event) => {
      if (event.source !== parent || !event.data?.sidenote) return;
      event.stopImmediatePropagation();
      const message = /** @type {ToPicker} */ (event.data.sidenote);
      if (message.type === 'ping') emit({ type: 'pong' });
      else if (message.type === 'restore') restore(message);
      else picker.receive(message);
    },
    true,
  );
  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || isTyping(event)) return;
    if (picker.press(event.key)) event.preventDefault();
    else emit({ type: 'key', key: event.key });
  });
  for (const type of ['transitionend', 'animationend']) addEventListener(type, () => picker.redraw());
  new MutationObserver((records) => {
    if (records.some((record) => record.type === 'childList')) source.forget();
    picker.redraw();
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });

  emit({ type: 'ready', file: options.get('file') ?? '', revision: source.revision(), hash: location.hash });
}

// Opened in a tab of its own, or in one of its own frames, the page is left alone.
if (parent !== window && !frameElement) start();
