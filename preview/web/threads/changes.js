// "What changed": the blocks that a round touched, as a word-level diff, each beside the comments that asked for it.

import { counted, element, find, onAction, say } from '../dom.js';
import { messageOf, toast } from '../notices.js';
import { contentsOf, piecesOf, positionIn } from '../picker/text.js';
import { diffWords } from '../picker/word-diff.js';
import { attempt, request } from '../server.js';
import { state } from '../store.js';
import { commentView, replyViews } from './view.js';

/**
 * changes.go
 * @typedef {object} Change
 * @property {string} section
 * @property {string} html A chunk as it was after the round, sanitised. Empty if it was removed.
 * @property {{ element: number, before: string }[]} edits Elements of `html`, and their text before the round.
 * @property {string[]} removed The text of blocks that are gone.
 * @property {string[]} threads
 * @property {number[]} moved Elements of `html` that came from elsewhere.
 * @property {{ from: number, to: number }[]} moves The first lines of the runs of them that start here.
 * @property {boolean} continues It holds more of the move in the change before.
 */

const dialog = find('#changes', document, HTMLDialogElement);
let round = 0;

/**
 * Marks up an element's text with how it differs from `before`, keeping the elements inside it.
 * @param {Element} block
 * @param {string} before
 */
function markUp(block, before) {
  let end = block.textContent.length;
  // From the end, so that each offset is still true when its turn comes.
  for (const { kind, text } of diffWords(before, block.textContent, true).reverse()) {
    const start = kind === 'removed' ? end : end - text.length;
    if (kind !== 'same' && text.trim()) {
      const pieces = piecesOf(contentsOf(block));
      const range = contentsOf(block);
      const [from, to] = [positionIn(pieces, start, start < end), positionIn(pieces, end, false)];
      if (from) range.setStart(...from);
      if (to) range.setEnd(...to);
      if (kind === 'added') piecesOf(range).forEach(wrapAdded);
      else range.insertNode(element('del', 'diff', text));
    }
    end = start;
  }
  for (const removed of block.querySelectorAll('ins.diff > del.diff')) removed.parentElement?.before(removed);
}

/** @param {{ node: Text, start: number, end: number }} piece */
function wrapAdded({ node, start, end }) {
  if (!node.data.slice(start, end).trim()) return;
  const range = new Range();
  range.setStart(node, start);
  range.setEnd(node, end);
  range.surroundContents(element('ins', 'diff'));
}

/** @param {string[]} ids */
function asked(ids) {
  const threads = ids.flatMap((id) => state.threads.get(id) ?? []);
  return element(
    'div',
    'asked',
    ...threads.map((one) => element('div', 'card', ...commentView(one, true), ...replyViews(one))),
  );
}

/** @param {Change} change */
function row({ section, html, edits, removed, threads, moved, moves, continues }) {
  const text = Object.assign(element('div', 'document'), { innerHTML: html });
  for (const edit of edits) {
    const block = text.querySelector(`[data-sn="${edit.element}"]`);
    if (block) markUp(block, edit.before);
  }
  for (const id of moved) text.querySelector(`[data-sn="${id}"]`)?.classList.add('moved');
  for (const details of text.querySelectorAll('details')) details.open = true;
  for (const link of text.querySelectorAll('a')) link.removeAttribute('href');
  text.append(...removed.map((gone) => element('p', '', element('del', 'diff', gone))));
  const labels = moves.map(({ from, to }) => element('span', 'move', `Moved from line ${from} to line ${to}`));
  const heading = continues && !labels.length ? [] : [element('p', 'section', section, ...labels)];
  return element('div', heading.length ? 'change' : 'change continued', ...heading, text, asked(threads));
}

/** @param {number} [wanted] Counted from 1; the latest if not given. */
export async function showChanges(wanted = state.status.rounds) {
  /** @type {{ round: number, changes: Change[], unanswered: string[] } | undefined} */
  const answer = await attempt('changes', { round: wanted });
  if (!answer) return;
  round = wanted;
  find('h2', dialog).textContent = `What changed in round ${answer.round}`;
  const places = answer.changes.filter(({ continues, moves }) => !continues || moves.length);
  say(find('.summary', dialog), counted(places.length, 'place'));
  showSteps(true);
  find('[data-action=earlier]', dialog, HTMLButtonElement).disabled = round <= 1;
  find('[data-action=later]', dialog, HTMLButtonElement).disabled = round >= state.status.rounds;
  const rows = answer.changes.map(row);
  if (answer.unanswered.length) {
    const nothing = element('p', 'unchanged', 'Nothing changed where these were made.');
    rows.push(element('div', 'change', nothing, asked(answer.unanswered)));
  }
  find('.rows', dialog).replaceChildren(...rows);
  if (!dialog.open) dialog.showModal();
}

/** @param {boolean} shown */
function showSteps(shown) {
  for (const button of dialog.querySelectorAll('button[data-action]')) button.toggleAttribute('hidden', !shown);
}

/**
 * Shows why an approval was refused: how a document differs from the revision that was seen.
 * @param {string} changed The document.
 * @param {string} seen
 * @returns {Promise<string | undefined>} Its revision now.
 */
export async function showChangesSince(changed, seen) {
  /** @type {{ revision: string, changes?: Change[] } | undefined} */
  const answer = await request('since', { revision: seen }, changed).catch((error) => toast(messageOf(error)));
  if (!answer) return undefined;
  find('h2', dialog).textContent = `Not approved: ${changed} has changed`;
  say(find('.summary', dialog), 'Read the change, and approve again');
  showSteps(false);
  const why = answer.changes
    ? 'It reads the same: only its source has changed.'
    : 'The text that you saw is no longer kept.';
  const rows = answer.changes?.map(row) ?? [];
  find('.rows', dialog).replaceChildren(...(rows.length ? rows : [element('p', 'unchanged', why)]));
  if (!dialog.open) dialog.showModal();
  return answer.revision;
}

onAction(dialog, { earlier: () => showChanges(round - 1), later: () => showChanges(round + 1) });
