// The toolbar's account of what the agent is doing with a batch, and the way to what it changed.

import { addressOf, diff, file } from '../address.js';
import { find, onAction, say } from '../dom.js';
import { rounds } from '../memory.js';
import { notice, toast } from '../notices.js';
import { attempt } from '../server.js';
import { state, watch } from '../store.js';
import { counted } from '../words.js';

/** @import { Ask, Status } from '../wire.js' */

const bar = find('#run');

/**
 * @param {Status} status
 * @returns {[look: string, text: string]}
 */
function describeRuns({ open: [run, ...waiting], last, asks }) {
  const ask = asks.find(({ here }) => here);
  if (ask) return ['asking', describeAsk(ask)];
  const behind = waiting.length ? `, ${waiting.length} more waiting` : '';
  const { pending = 0, applied = 0, deferred = 0, retracted = 0 } = run?.counts ?? {};
  const done = applied + deferred + retracted;
  if (run?.state === 'leased' && run.approved) return ['done', 'Approved'];
  if (run?.state === 'leased' && !done && (run.asked || !pending)) return ['working', `Agent working${behind}`];
  if (run?.state === 'leased') return ['working', `Agent working: ${done} of ${done + pending} done${behind}`];
  if (run?.approved) return ['waiting', `Approved, and waiting for the agent${behind}`];
  if (run)
    return ['waiting', `Waiting for the agent: ${pending ? counted(pending, 'comment') : 'your message'}${behind}`];
  if (last?.state === 'failed') return ['failed', `The run failed: ${last.reason}`];
  if (last?.state === 'cancelled') return ['cancelled', 'The run was cancelled'];
  if (!last) return ['', ''];
  const tally = ['applied', 'deferred', 'retracted', 'unreported'].flatMap((outcome) =>
    last.counts[outcome] ? `${last.counts[outcome]} ${outcome}` : [],
  );
  if (last.approved) return ['done', 'Approved'];
  return ['done', tally.length ? `Done: ${tally.join(', ')}` : 'Done'];
}

/** @param {Ask} ask */
function describeAsk({ agent, asksAgain }) {
  const changed = state.revised === undefined ? '' : ` · ${counted(state.revised, 'block')} changed`;
  return `${agent || 'The agent'} waits for your verdict${asksAgain ? ', and will still ask you itself' : ''}${changed}`;
}

/** The agent's closing message stays until it is dismissed, or the next run begins. */
function showAnswer() {
  const { open, last } = state.status;
  const key = `${last?.id} ${last?.answer}`;
  const text = last?.answer && !open.length && rounds.recall('answer') !== key ? `The agent says: ${last.answer}` : '';
  notice('answer', text, { label: 'Dismiss', run: () => rounds.keep('answer', key) });
}

/**
 * A failure comes first for as long as it needs the reviewer, whatever has happened since.
 * @param {Status} status
 * @returns {[look: string, text: string]}
 */
function describe(status) {
  const [look, text] = describeRuns(status);
  return status.failed && look !== 'failed'
    ? ['failed', `The run failed: ${status.failed.reason} · ${text}`]
    : [look, text];
}

function render() {
  const { status } = state;
  const [look, text] = describe(status);
  bar.dataset.state = look;
  bar.title =
    status.open.length || look === 'asking'
      ? text
      : [...new Set([status.failed?.line, status.last?.line])].join('\n').trim();
  say(find('.text', bar), text);
  find('[data-action=cancel]', bar).hidden = !status.open.length || look === 'done';
  find('[data-action=since]', bar).hidden = !status.since || status.open.length > 0 || diff === `round:${status.since}`;
  bar.hidden = !text && !status.since;

  find('#review-change').hidden = diff.startsWith('base:') || (Boolean(state.welcome?.guest) && !status.change);
}

export function startRunBar() {
  watch(['status', 'welcome', 'revised'], render);
  watch(['status'], showAnswer);
  // The bar has room for one short line. A click gives the whole of it.
  find('.text', bar).addEventListener('click', () => toast(bar.title));
  find('#review-change').addEventListener('click', () =>
    location.assign(addressOf(file, { stop: 'top' }, state.status.change || 'diff=base:')),
  );
  onAction(bar, {
    cancel: () => attempt('cancel', { id: state.status.open[0]?.id }),
    since: () => location.assign(addressOf(file, { stop: 'top' }, `diff=round:${state.status.since}`)),
  });
}
