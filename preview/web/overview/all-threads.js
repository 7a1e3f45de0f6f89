// The index's list of every thread, with its search, its filters, and what can be done to all that it shows.

import { find, onAction } from '../dom.js';
import { byName } from '../files/order.js';
import { pushes } from '../server.js';
import { watch } from '../store.js';
import { isMine } from '../threads/standing.js';
import { oncePerFrame } from '../timing.js';
import { counted } from '../words.js';
import { acceptAll, isAcceptable, resolveAll } from './bulk.js';
import { listedCard, showListing } from './listing.js';
import { filtersFor, search } from './search.js';

/** @import { Listed } from '../wire.js' */
/** @import { Show } from './search.js' */

// Cards drawn at a time. More would make each letter of a search slow.
const PAGE = 100;
const FILTERS = filtersFor(isMine);

/** @param {HTMLElement} region */
export function startAllThreads(region) {
  const query = find('[type=search]', region, HTMLInputElement);
  /** @type {Map<string, Listed[]>} */
  const byFile = new Map();
  /** @type {Listed[]} */
  let shown = [];
  let [limit, busy] = [PAGE, false];

  function render() {
    const all = byName(byFile.keys()).flatMap((file) => byFile.get(file) ?? []);
    const found = search(all, query.value);
    for (const radio of /** @type {Iterable<HTMLInputElement>} */ (region.querySelectorAll('[type=radio]'))) {
      const passing = found.filter(FILTERS[/** @type {Show} */ (radio.value)]);
      find('small', radio.parentElement ?? region).textContent = String(passing.length || '');
      if (radio.checked) shown = passing;
    }
    region.hidden = !all.length;
    document.documentElement.classList.toggle('with-threads', !region.hidden);
    const edits = shown.filter(isAcceptable).length;
    const summary = [counted(shown.length, 'thread'), edits && `${edits} with an edit`].filter(Boolean).join(', ');
    find('.summary', region).textContent = shown.length ? summary : 'Nothing matches.';
    find('[data-action=accept-all]', region, HTMLButtonElement).disabled = busy || !edits;
    find('[data-action=resolve-all]', region, HTMLButtonElement).disabled = busy || !shown.some(FILTERS.open);
    find('[data-action=more]', region).hidden = shown.length <= limit;
    showListing(find('.listing', region), shown.slice(0, limit), listedCard);
  }

  /** @param {(threads: Listed[]) => Promise<void>} act */
  async function onAll(act) {
    const acting = act(shown);
    busy = true;
    render();
    await acting;
    busy = false;
    render();
  }

  const renderSoon = oncePerFrame(render);
  pushes.on('welcome', () => byFile.clear());
  pushes.on('listing', ({ files }) => {
    for (const [file, threads] of Object.entries(files)) byFile.set(file, threads ?? []);
    renderSoon();
  });
  watch(['progress', 'welcome'], renderSoon);
  region.addEventListener('input', () => {
    limit = PAGE;
    render();
  });
  onAction(region, {
    'accept-all': () => onAll(acceptAll),
    'resolve-all': () => onAll(resolveAll),
    more() {
      limit += PAGE;
      render();
    },
  });
}
