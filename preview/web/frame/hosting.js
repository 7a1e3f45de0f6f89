// What the frames of an HTML file and of an app have in common: an origin, a width, and a picker that may not be there.

import { fromFragment } from '../address.js';
import { find } from '../dom.js';
import { visit } from '../memory.js';
import { notice } from '../notices.js';
import { watch } from '../store.js';

// All that a page may do in a tab of its own, except steer the review page elsewhere.
export const PERMISSIONS = 'allow-scripts allow-forms allow-modals allow-popups allow-downloads allow-pointer-lock';

// How long after a page has loaded its picker may take to answer.
const PICKER_MS = 2500;

/**
 * Where the frame's origin is, seen from this browser.
 * @param {{ port: number, pagePort: number }} frame
 */
export function frameBase({ port, pagePort }) {
  const given = URL.parse(fromFragment('frame'));
  const url = given && /^https?:$/.test(given.protocol) ? given : new URL('.', location.href);
  if (url === given) url.pathname = url.pathname.replace(/\/?$/, '/');
  // A forwarder that has the port in its path, as code-server does, has the frame's port there too.
  else if (url.pathname.endsWith(`/${pagePort}/`)) url.pathname = url.pathname.replace(/\d+\/$/, `${port}/`);
  else Object.assign(url, { port, pathname: '/' });
  return url;
}

/**
 * Gives a frame the width that the reviewer chooses, also after a reload or a link to another file.
 * @param {HTMLIFrameElement} frame
 */
export function keepWidth(frame) {
  for (const choice of find('#widths').querySelectorAll('input')) {
    choice.checked = choice.value === (visit.recall('width') ?? '');
    if (choice.checked) frame.style.width = choice.value;
    choice.addEventListener('change', () => {
      frame.style.width = choice.value;
      visit.keep('width', choice.value);
    });
  }
}

/**
 * Shows a notice for as long as a frame holds a page with no picker, such as an image or the browser's own error page.
 * That is also what a frame holds if it was loaded while Sidenote was down, so it is loaded again on reconnecting.
 * @param {HTMLIFrameElement} frame
 * @param {string} text
 * @param {{ label: string, run: () => void }} back Loads the last page that could be marked.
 */
export function watchPicker(frame, text, back) {
  let [silent, timer] = [false, 0];
  frame.addEventListener('load', () => {
    silent = true;
    clearTimeout(timer);
    notice('frame', '');
    timer = setTimeout(() => notice('frame', text, back), PICKER_MS);
    frame.contentWindow?.postMessage({ sidenote: { type: 'ping' } }, '*');
  });
  addEventListener('message', ({ source, data }) => {
    if (source !== frame.contentWindow || !data?.sidenote || !silent) return;
    silent = false;
    clearTimeout(timer);
    notice('frame', '');
  });
  watch(['welcome'], () => silent && back.run());
}
