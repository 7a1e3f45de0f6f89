// Shows a Markdown document, code or a change to one in the page itself, with the picker on it.

import { diff, format } from '../address.js';
import { startChange } from '../change/change.js';
import { askAboutPictures } from '../consent.js';
import { element, find } from '../dom.js';
import { Picker } from '../picker/picker.js';
import { pushes } from '../server.js';
import { fromPicker, surface } from '../surface.js';
import { Chunks } from './chunks.js';
import { markDeadLinks } from './dead-links.js';
import { enrich } from './enrich.js';
import { followAddress, goToStart } from './landing.js';
import { startLines } from './lines.js';
import { startMargin } from './margin.js';
import { startOutline } from './outline.js';
import { markRevised } from './revised.js';
import { startTabs } from './tabs.js';

/** Returns a function that lists the chunks on show. */
export function startArticle() {
  const main = find('main');
  const chunks = new Chunks(main, refresh);
  const picker = new Picker(chunks, (message) => fromPicker.emit(message));
  const arrangeMargin = startMargin(chunks);
  const updateOutline = startOutline(main);
  surface.tell = (message) => picker.receive(message);
  surface.revision = chunks.revision;
  const change = diff ? startChange(main, chunks, refresh) : undefined;
  const checkLinks = change ? () => {} : markDeadLinks(main, chunks);
  startTabs(main);
  followAddress(main);
  if (!change) markRevised(main, chunks);
  const isCode = format === 'code' || format === 'diff';
  const decorate = isCode ? startLines(chunks, redraw) : () => enrich(main, redraw);

  function redraw() {
    picker.redraw();
    arrangeMargin();
  }

  function refresh() {
    decorate();
    redraw();
  }

  let complete = false;
  pushes.on('patch', (patch) => {
    // Marks are in the old revision's numbers until their new places arrive.
    if (patch.revision !== chunks.revision()) picker.receive({ type: 'marks', marks: [] });
    const settle = change?.hold();
    chunks.apply(patch);
    settle?.();
    fromPicker.emit({ type: 'ready', file: '', revision: patch.revision });
    refresh();
    if (patch.more) return;
    updateOutline();
    checkLinks();
    askAboutPictures(main);
    if (!complete) goToStart(main, chunks, change?.goToStart());
    complete = true;
    main.classList.add('complete');
  });

  pushes.on('assets', ({ files }) => {
    for (const image of main.querySelectorAll('img')) {
      const url = URL.parse(image.src);
      if (url?.origin !== location.origin) continue;
      if (!files.some((file) => decodeURIComponent(url.pathname).endsWith(`/${file}`))) continue;
      url.search = String(Date.now());
      image.src = url.href;
    }
  });

  main.after(element('p', 'empty-document', 'There is nothing here to read.'));
  return chunks.keys;
}
