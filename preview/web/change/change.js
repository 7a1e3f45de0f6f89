// One file of a change. It is an article whose chunks hold both sides, so picking and marking need nothing more.

import { addressOf, diff, file, format, fromFragment, manner, withManner } from '../address.js';
import { jumpTo } from '../article/jump.js';
import { find, onAction } from '../dom.js';
import { filesInOrder } from '../files/file-tree.js';
import { neighbour } from '../files/order.js';
import { device } from '../memory.js';
import { notice, toast } from '../notices.js';
import { ceiling } from '../picker/pointer.js';
import { pushes, request } from '../server.js';
import { state, update } from '../store.js';
import { surface } from '../surface.js';
import { startBar, viewAndGoOn } from './bar.js';
import { Folds } from './folds.js';
import { startReasons } from './reasons.js';
import { Stops } from './stops.js';

/** @import { Chunks } from '../article/chunks.js' */

/**
 * The source line of the first new text on screen.
 * @param {HTMLElement} main
 * @param {Chunks} chunks
 * @returns {Promise<number | undefined>}
 */
async function lineInView(main, chunks) {
  const blocks = main.querySelectorAll('.near :is(.line.new, p, li, tr, pre, h1, h2, h3, h4)[data-sn]');
  const first = [...blocks].find(
    (node) =>
      node.getBoundingClientRect().top >= ceiling() - 20 &&
      !node.closest('[data-diff=removed], [data-diff=moved-from]'),
  );
  if (!first || !scrollY) return undefined;
  return (await request('line', { revision: chunks.revision(), element: chunks.idOf(first) }).catch(() => undefined))
    ?.line;
}

/** Side by side, a selection keeps to the column that it began in. */
function selectInOneColumn(/** @type {HTMLElement} */ main) {
  main.addEventListener('pointerdown', ({ target, button }) => {
    const line = target instanceof Element && target.closest('.row > .line');
    if (!button) main.dataset.column = line ? (line.matches('.old') ? 'old' : 'new') : '';
  });
}

/**
 * @param {HTMLElement} main
 * @param {Chunks} chunks
 * @param {() => void} changed Called when more has come into view.
 */
export function startChange(main, chunks, changed) {
  if (device.recall('split') && !manner.has('split') && format === 'diff') location.replace(withManner('split', true));
  const folds = new Folds(main, changed);
  const stops = new Stops(main, chunks);
  const switchView = startBar(() => lineInView(main, chunks));
  selectInOneColumn(main);
  folds.draw();
  if (diff.startsWith('round:')) startReasons(main, chunks, changed);
  if (diff.startsWith('seen:')) {
    const text = `Not approved: ${file} has changed since you saw it. Read the change, and approve again.`;
    notice('seen', text, { label: 'Dismiss', run: () => {} });
  }

  /** @param {1 | -1} by */
  function step(by) {
    if (stops.step(by)) return;
    const next = neighbour(filesInOrder(), file, by, (path) =>
      Boolean(state.change?.files.some((one) => one.file === path)),
    );
    if (next) location.assign(addressOf(next, { stop: by > 0 ? 'first' : 'last' }));
    else toast('There is no other change');
  }
  surface.keys = {
    J: () => step(1),
    K: () => step(-1),
    m: switchView,
    v: viewAndGoOn,
    z: () => stops.putBack(),
    U: () => folds.open(main.querySelectorAll('.folded, .skip')),
  };
  onAction(find('#change'), { 'next-change': () => step(1), 'previous-change': () => step(-1) });

  // What has a mark on it, or is scrolled to, is never folded.
  const { tell } = surface;
  surface.tell = (message) => {
    const marks = message.type === 'marks' ? message.marks : message.type === 'draft' ? [message.mark] : [];
    const ids = marks.flatMap((mark) => (mark?.spot ? [mark.spot.from.element, mark.spot.to.element] : []));
    folds.open((message.type === 'scroll-to' ? [message.element] : ids).map((id) => chunks.elementOf(id)));
    tell(message);
  };
  main.addEventListener('reveal', ({ target }) => target instanceof Element && folds.open([target]));

  pushes.on('change', (change) => {
    update({ change });
    find('.empty-document').textContent = `Nothing has changed since ${change.base}.`;
    if (!file) main.classList.add('complete');
    // Coming to see a change from a page that it left alone, the reviewer means its first file.
    const first = filesInOrder().find((path) => change.files.some((one) => one.file === path));
    const isLeftAlone = !change.files.some((one) => one.file === file);
    if (first && (!file || (isLeftAlone && fromFragment('stop') === 'top'))) location.replace(addressOf(first));
  });

  return {
    hold: () => folds.hold(),
    /** Goes to where the address says to start, and tells whether it says. */
    goToStart() {
      const [stop, line] = [fromFragment('stop'), Number(fromFragment('line'))];
      if (stop === 'first' || stop === 'last') stops.showEnd(stop);
      else if (stop) stops.lead();
      else if (line) {
        request('element', { revision: chunks.revision(), line }).then(
          ({ element }) => {
            const target = chunks.elementOf(element ?? -1);
            if (!target) return;
            folds.openFrom(target);
            jumpTo(target);
          },
          () => {},
        );
      } else {
        if (!fromFragment('thread')) queueMicrotask(() => stops.lead()); // Unless an earlier place is restored first.
        return false;
      }
      history.replaceState(null, '', location.href.replace(/&(stop|line)=\w+/g, ''));
      return true;
    },
  };
}
