// The row under the toolbar in a change: what is compared, how it is shown, and the viewed tick.

import { addressOf, diff, file, format, manner, withManner } from '../address.js';
import { find, onAction, say } from '../dom.js';
import { filesInOrder } from '../files/file-tree.js';
import { neighbour } from '../files/order.js';
import { device } from '../memory.js';
import { toast } from '../notices.js';
import { state, update, watch } from '../store.js';
import { counted } from '../words.js';
import { setViewed, sizeOf, viewedTest } from './entries.js';

const bar = find('#change');

const entry = () => state.change?.files.find((other) => other.file === file);

function render() {
  const { change, status } = state;
  if (!change) return;
  const [own, isViewed] = [entry(), viewedTest()];
  const name = change.base === change.commit ? change.base.slice(0, 7) : change.base;
  const against = name === 'HEAD' ? 'Uncommitted' : diff.startsWith('base:') ? `Against ${name}` : `Since ${name}`;
  Object.assign(find('.against', bar), { textContent: against, title: change.commit });
  const sum = (/** @type {'added' | 'removed'} */ key) => change.files.reduce((all, one) => all + one[key], 0);
  find('.total', bar).replaceChildren(
    `${change.files.filter(isViewed).length} of ${counted(change.files.length, 'file')} viewed`,
    sizeOf({ added: sum('added'), removed: sum('removed') }),
  );
  const leave = find('.leave', bar, HTMLAnchorElement);
  say(leave, diff.startsWith('base:') ? '' : status.change ? 'Whole change' : 'Whole document');
  leave.href = addressOf(file, {}, status.change ?? '');
  const viewed = find('[name=viewed]', bar, HTMLInputElement);
  viewed.checked = Boolean(own && isViewed(own));
  viewed.disabled = !own;
  for (const control of bar.querySelectorAll('.manner')) control.classList.toggle('unused', Boolean(own?.opaque));
  find('.as-page', bar).hidden = !/\.html?$/i.test(file) || own?.status === 'deleted';
  document.documentElement.dataset.status = own?.status ?? '';
}

/** @param {boolean} viewed */
function tick(viewed) {
  const own = entry();
  if (!own || !state.change) return;
  setViewed(own, viewed);
  update({ change: { ...state.change } });
}

/** Ticks this file, and goes to the next that has no tick. On one that has, it takes the tick away. */
export function viewAndGoOn() {
  const [own, files] = [entry(), new Map(state.change?.files.map((one) => [one.file, one]))];
  if (own && viewedTest()(own)) return tick(false);
  tick(true);
  const isViewed = viewedTest();
  const next = neighbour(filesInOrder(), file, 1, (path) => {
    const other = files.get(path);
    return Boolean(other && !isViewed(other));
  });
  if (next) location.assign(addressOf(next));
  else toast('Every file has been viewed');
}

/**
 * Returns a function that shows the file in another manner, from the line that is being read.
 * @param {() => Promise<number | undefined>} lineInView
 */
export function startBar(lineInView) {
  /** @type {(name: 'source' | 'split' | 'nospace' | 'unfold', on: boolean) => Promise<void>} */
  const show = async (name, on) => {
    if (name === 'split') device.keep('split', on);
    location.replace(withManner(name, on, await lineInView()));
  };
  const isDocument = format === 'redline' || /\.(md|mdx|markdown|mdown|mkdn?|ipynb)$/i.test(file);
  const isLines = format === 'diff';
  for (const input of bar.querySelectorAll('input')) {
    const { name, value } = input;
    if (name !== 'source' && name !== 'split' && name !== 'nospace') continue;
    input.checked = manner.has(name) === (value === 'on');
    find(`.manner.${name}`, bar).hidden = !file || (name === 'source' ? !isDocument : !isLines);
    input.addEventListener('change', () => show(name, input.type === 'radio' ? value === 'on' : input.checked));
  }
  find('[name=viewed]', bar).addEventListener('change', ({ target }) =>
    tick(/** @type {HTMLInputElement} */ (target).checked),
  );
  find('.as-page', bar, HTMLAnchorElement).href = addressOf(file, {}, '');
  onAction(bar, { whole: () => find('#comment-on-file').click() });
  onAction(find('main'), {
    unfold: () => show('unfold', true),
    source: () => show('source', true),
    space: () => show('nospace', false),
  });
  watch(['change', 'status'], render);
  addEventListener('storage', () => state.change && update({ change: { ...state.change } }));
  return () => isDocument && show('source', !manner.has('source'));
}
