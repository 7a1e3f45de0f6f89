// Opens the page at the thread that its address names.

import { fromFragment } from '../address.js';
import { state, watch } from '../store.js';
import { fromPicker, surface } from '../surface.js';
import { showThread } from './marking.js';

/** Shows the thread that the address names, or the "first" or "last" open one, as soon as both it and the content are there. */
export function startAtThread() {
  let wanted = fromFragment('thread');
  const show = () => {
    const open = wanted ? state.places.filter(({ id }) => !state.threads.get(id)?.resolved) : [];
    const id = { first: open[0]?.id, last: open.at(-1)?.id }[wanted] ?? wanted;
    if (!state.threads.has(id) || state.revision !== surface.revision()) return;
    showThread(id);
    wanted = '';
  };
  watch(['places'], show);
  fromPicker.on('ready', show);
  addEventListener('hashchange', () => {
    wanted = fromFragment('thread');
    show();
  });
}
