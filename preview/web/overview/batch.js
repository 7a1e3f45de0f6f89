// Shows what the next Send takes, and lets some of it be kept back for the one after.

import { element, find } from '../dom.js';
import { attempt } from '../server.js';
import { state, watch } from '../store.js';
import { send } from '../toolbar/send.js';
import { counted, excerpt } from '../words.js';
import { listedCard, showListing } from './listing.js';

/** @import { Listed } from '../wire.js' */

const dialog = find('#batch', document, HTMLDialogElement);
/** @type {{ threads: Listed[], others: number }} */
let batch = { threads: [], others: 0 };
/** @type {Set<string>} */
const keptBack = new Set();

/** @param {Listed} listed */
const keyOf = ({ file, thread }) => `${file}\n${thread.id}`;

const kept = () => batch.threads.filter((listed) => keptBack.has(keyOf(listed)));

function showTotal() {
  const going = batch.threads.length + batch.others - kept().length;
  const notes = [
    kept().length && `${kept().length} kept back for the next round`,
    batch.others && `${batch.others} more on files that you cannot open`,
  ];
  find('.summary', dialog).textContent = notes.filter(Boolean).join(' · ');
  Object.assign(find('.primary', dialog), { textContent: `Send ${counted(going, 'comment')}`, disabled: !going });
}

/** @param {Listed} listed */
function row(listed) {
  const { comment, after, quote } = listed.thread;
  const box = Object.assign(element('input', ''), { type: 'checkbox', checked: !keptBack.has(keyOf(listed)) });
  box.ariaLabel = `Include ${excerpt(comment || after || quote)}`;
  box.addEventListener('change', () => {
    if (box.checked) keptBack.delete(keyOf(listed));
    else keptBack.add(keyOf(listed));
    showTotal();
  });
  return element('label', '', box, listedCard(listed));
}

async function load() {
  const answer = await attempt('unsent');
  if (!answer) return false;
  batch = answer;
  showListing(find('.listing', dialog), batch.threads, row);
  showTotal();
  return true;
}

export function startBatchPreview() {
  const button = find('#preview-batch', document, HTMLButtonElement);
  button.addEventListener('click', async () => {
    keptBack.clear();
    find('.listing', dialog).replaceChildren();
    if (await load()) dialog.showModal();
  });
  find('form.buttons', dialog).addEventListener('submit', () => {
    send(kept().map(({ file, thread }) => ({ file, id: thread.id })));
  });
  addEventListener('hashchange', () => dialog.close()); // A link in it has led to a thread on this page.
  watch(['status', 'progress', 'threads'], () => {
    button.disabled = !state.status.unsent;
    if (dialog.open) load();
  });
}
