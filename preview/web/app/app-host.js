// Shows a running app in a frame on the second origin, with an address bar that follows its route.

import { element, find, onAction } from '../dom.js';
import { frameBase, keepWidth, PERMISSIONS, watchPicker } from '../frame/hosting.js';
import { tab } from '../memory.js';
import { notice } from '../notices.js';
import { state, update, watch } from '../store.js';
import { fromPicker, surface } from '../surface.js';
import { startSightings } from './sightings.js';

const SHARED_ORIGIN =
  'An app cannot be shown at this address: it would share an origin with this page, and could then read and write your ' +
  'comments. Forward its port to a host name or port of its own.';
const NO_PICKER =
  'This page cannot be marked: it is outside the app, or is not HTML. To sign in elsewhere, open the app in its own tab.';

export function startApp() {
  const frame = Object.assign(element('iframe', ''), { title: 'App', referrerPolicy: 'no-referrer' });
  frame.setAttribute('sandbox', `${PERMISSIONS} allow-same-origin allow-popups-to-escape-sandbox`);
  frame.allow = 'clipboard-read *; clipboard-write *; fullscreen *; geolocation *; camera *; microphone *';
  const bar = find('#address', document, HTMLFormElement);
  const input = find('input', bar, HTMLInputElement);
  const ownTab = find('a', bar, HTMLAnchorElement);
  let [origin, shown, current] = ['', '', '/'];

  /** @param {string} route */
  function urlOf(route) {
    const entry = state.welcome?.app?.entry;
    return origin + (entry ? `${entry}&route=${encodeURIComponent(route)}` : route);
  }

  /** @param {string} route */
  function showAddress(route) {
    if (document.activeElement !== input || input.value === current) input.value = route;
    [current, ownTab.href] = [route, urlOf(route)];
    tab.keep(`route:${state.welcome?.app?.target}`, route);
  }

  /** @param {string} typed A route, or a whole address of which only the route counts. */
  function go(typed) {
    const url = URL.parse(typed, 'http://app/');
    if (!url || !origin) return;
    const route = `/${url.pathname.replace(/^\//, '')}${url.search}${url.hash}`;
    input.value = route;
    showAddress(route);
    frame.src = urlOf(route);
    if (!frame.isConnected) find('main').append(frame);
  }

  watch(['welcome'], () => {
    const app = state.welcome?.app;
    if (!app) return;
    const base = frameBase(app);
    const refused = base.origin === location.origin;
    notice('app', refused ? SHARED_ORIGIN : '');
    if (refused || base.origin === origin) return;
    origin = base.origin;
    bar.hidden = false;
    find('span', bar).textContent = new URL(app.target).host;
    document.title = `${new URL(app.target).host} · Sidenote`;
    go(tab.recall(`route:${app.target}`) ?? app.route);
  });

  // The frame can leave for another site, which is told nothing and not listened to.
  surface.tell = (message) => shown && frame.contentWindow?.postMessage({ sidenote: message }, origin);
  surface.revision = () => shown;
  surface.origin = () => frame.getBoundingClientRect();
  surface.go = go;
  addEventListener('message', (event) => {
    if (event.source !== frame.contentWindow || event.origin !== origin) return;
    if (typeof event.data?.sidenote?.type === 'string') fromPicker.emit(event.data.sidenote);
  });

  fromPicker.on('ready', (ready) => {
    shown = ready.revision;
  });
  fromPicker.on('down', () => state.route && update({ route: '' }));
  fromPicker.on('route', ({ route, full }) => {
    if (typeof route !== 'string' || typeof full !== 'string' || !full.startsWith('/')) return;
    showAddress(full);
    update({ route });
  });

  bar.addEventListener('submit', (event) => {
    event.preventDefault();
    go(input.value.trim());
    frame.focus();
  });
  function reload() {
    frame.remove(); // Going to the same address would only scroll to its fragment.
    go(current);
  }
  onAction(bar, { reload });
  watchPicker(frame, NO_PICKER, { label: 'Back to the app', run: reload });
  keepWidth(frame);
  startSightings();
}
