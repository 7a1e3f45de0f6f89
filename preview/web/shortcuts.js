// The page's keys. Those that choose a target are the picker's; the dialog in index.html lists them all.

import { closeEmptyComposer } from './composer/composer.js';
import { isComposing } from './composer/text-field.js';
import { find } from './dom.js';
import { openInEditor } from './editor-link.js';
import { stepFile, stepOpenThread } from './files/file-tree.js';
import { showSide } from './files/side.js';
import { isTyping } from './picker/gestures.js';
import { shownThreads, state, update, watch } from './store.js';
import { fromPicker, surface } from './surface.js';
import { cardOf } from './threads/list.js';
import { showThread } from './threads/marking.js';
import { send } from './toolbar/send.js';
import { undo } from './undo.js';

const PICKER_KEYS = /^[jkwWbBcsxi[\]]$/;

/** @param {number} by */
function step(by) {
  const shown = shownThreads();
  const at = shown.findIndex(({ thread }) => thread.id === state.active);
  const next = shown.at(at < 0 ? Math.min(by, 0) : (at + by) % shown.length);
  if (!next) return;
  showThread(next.thread.id);
  cardOf(next.thread.id)?.node.focus({ preventScroll: true });
}

function back() {
  if (closeEmptyComposer()) return;
  if (document.activeElement instanceof HTMLElement && document.activeElement.closest('#comments')) {
    document.activeElement.blur();
  }
  update({ attaching: null, active: null, drawerOpen: false });
  showSide(false);
}

const showKeys = () => find('#keys', document, HTMLDialogElement).showModal();

/** @type {Record<string, () => unknown>} Keys that only move the view, so a frame may be trusted to pass them on. */
const VIEW_KEYS = {
  n: () => step(1),
  p: () => step(-1),
  N: () => stepOpenThread(1),
  P: () => stepOpenThread(-1),
  '.': () => stepFile(1),
  ',': () => stepFile(-1),
  t: () => update({ drawerOpen: !state.drawerOpen }),
  '?': showKeys,
  Escape: back,
};

/** @type {Record<string, () => unknown>} */
const KEYS = {
  ...VIEW_KEYS,
  r: () => cardOf(state.active)?.reply(),
  e: () => cardOf(state.active)?.edit(),
  d: () => cardOf(state.active)?.act(state.threads.get(state.active ?? '')?.resolved ? 'reopen' : 'resolve'),
  a: () => cardOf(state.active)?.accept(),
  Delete: () => cardOf(state.active)?.act('delete'),
  u: undo,
  o: openInEditor,
};

export function startShortcuts() {
  const dialogs = [...document.querySelectorAll('dialog')];
  addEventListener('keydown', (event) => {
    const { key, ctrlKey, metaKey, shiftKey } = event;
    if (event.defaultPrevented || isComposing(event) || dialogs.some(({ open }) => open)) return;
    if (key === 'Enter' && shiftKey && (ctrlKey || metaKey)) send();
    else if (key === 'Escape') return void back();
    // AltGr, with which some keyboards type brackets, counts as Ctrl and Alt together.
    else if (metaKey || (ctrlKey && !event.altKey) || isTyping(event)) return;
    else if (PICKER_KEYS.test(key)) surface.tell({ type: 'key', key });
    else if (Object.hasOwn(surface.keys, key) && (!event.repeat || /[JK]/.test(key))) surface.keys[key]();
    else if (event.repeat && !Object.hasOwn(VIEW_KEYS, key)) return;
    else if (Object.hasOwn(KEYS, key)) KEYS[key]();
    else return;
    event.preventDefault();
  });
  fromPicker.on('key', ({ key }) => Object.hasOwn(VIEW_KEYS, key) && VIEW_KEYS[key]());
  find('#show-keys').addEventListener('click', showKeys);
  find('#undo').addEventListener('click', undo);
  watch(['undoable'], () =>
    Object.assign(find('#undo'), { hidden: !state.undoable.length, title: state.undoable[0]?.text }),
  );
}
