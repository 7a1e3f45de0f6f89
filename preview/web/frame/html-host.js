// Shows someone's program, an HTML file, in a frame on the second origin, and carries messages to and from its picker.

import { addressOf, cameBy, file, fileName, fromFragment } from '../address.js';
import { askAboutData } from '../consent.js';
import { element, find } from '../dom.js';
import { decoded } from '../links.js';
import { tab } from '../memory.js';
import { pushes } from '../server.js';
import { state, watch } from '../store.js';
import { fromPicker, surface } from '../surface.js';
import { frameBase, keepWidth, PERMISSIONS, watchPicker } from './hosting.js';

const NO_PICKER = 'This cannot be marked: it is missing, or is not a document of this workspace.';

export function startHTML() {
  const frame = Object.assign(element('iframe', ''), { title: file, referrerPolicy: 'no-referrer' });
  /** The revision that the frame shows, and the one it was last asked to load. */
  let [shown, asked] = ['', ''];
  /** The name that a link has led to. It counts for the first load, and not after a reload. */
  const start = cameBy === 'reload' ? '' : fromFragment('at');
  let scroll = start ? undefined : tab.recall('scroll');

  function load() {
    const paths = state.welcome?.frame;
    if (!paths || !state.revision) return;
    const base = frameBase(paths);
    // On the page's own origin the frame could read the token, so there it gets no origin at all.
    const shared = base.origin === location.origin;
    const url = new URL(shared ? paths.sandboxedPath : paths.path, base).href;
    [shown, asked] = ['', state.revision];
    frame.setAttribute(
      'sandbox',
      shared ? PERMISSIONS : `${PERMISSIONS} allow-same-origin allow-popups-to-escape-sandbox`,
    );
    if (frame.contentWindow) return frame.contentWindow.location.replace(url);
    frame.src = start ? `${url}#${encodeURIComponent(start)}` : url;
    find('main').append(frame);
  }

  surface.tell = (message) => frame.contentWindow?.postMessage({ sidenote: message }, '*');
  surface.revision = () => shown;
  surface.origin = () => frame.getBoundingClientRect();
  addEventListener('message', ({ source, data }) => {
    if (source === frame.contentWindow && typeof data?.sidenote?.type === 'string') fromPicker.emit(data.sidenote);
  });

  fromPicker.on('ready', (ready) => {
    // A link in the frame has led to another document. Only a click can have done that rightly.
    if (ready.file !== state.welcome?.frame?.file) {
      const at = decoded(String(ready.hash ?? '').slice(1));
      return void (navigator.userActivation.hasBeenActive && location.replace(addressOf(ready.file, { at })));
    }
    shown = ready.revision;
    if (scroll) surface.tell({ type: 'restore', ...scroll });
  });
  fromPicker.on('scrolled', ({ x, y }) => {
    if (shown) scroll = { x, y };
  });
  addEventListener('pagehide', () => tab.keep('scroll', scroll));
  watch(['revision', 'welcome'], () => state.revision !== (shown || asked) && load());
  pushes.on('assets', load);
  askAboutData();

  watchPicker(frame, NO_PICKER, { label: `Back to ${fileName}`, run: load });
  keepWidth(frame);
}
