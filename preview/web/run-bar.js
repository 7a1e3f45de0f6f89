// Send, and the toolbar's account of what the agent is doing with it.

import { addressOf, diff, file } from './address.js';
import { capturesKept } from './composer/captures.js';
import { counted, find, onAction, say } from './dom.js';
import { rounds } from './memory.js';
import { notice, toast } from './notices.js';
import { attempt } from './server.js';
import { state, watch } from './store.js';
import { message } from './verdict.js';

/** @import { Ask, Status } from './wire.js' */

/**
 * @param {{ file: string, id: string }[]} [except] Threads to keep back.
 * @param {boolean} [save] Have the editor save what is in the way.
 * @returns {Promise<void>}
 */
export async function send(except = [], save = false) {
  await capturesKept();
  /** @type {{ batch?: string, marks?: number, unsaved?: string[] } | undefined} */
  const sent = await attempt('send', { except, save, message: message.text() });
  if (!sent) return;
  if (sent.unsaved) {
    const text = `${sent.unsaved.join(', ')} ${sent.unsaved.length > 1 ? 'have' : 'has'} unsaved changes in the editor`;
    return toast(text, { label: 'Save and send', run: () => send(except, true) });
  }
  message.clear();
  const what = sent.marks ? counted(sent.marks, 'comment') : 'your message';
  const outcome = sent.batch ? `Sent ${what} to the agent` : 'Nothing new for the agent';
  toast(state.drafts ? `${outcome}. ${draftsLeft()}` : outcome);
}

const draftsLeft = () => `${state.drafts === 1 ? 'Your draft is' : `${state.drafts} drafts are`} not saved yet.`;

/** Ending stops the server, after which a draft cannot be saved. */
function end() {
  if (state.drafts) toast(draftsLeft(), { label: 'End anyway', run: () => attempt('end') });
  else attempt('end');
}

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
  const bar = find('#run');
  bar.dataset.state = look;
  bar.title =
    status.open.length || look === 'asking'
      ? text
      : [...new Set([status.failed?.line, status.last?.line])].join('\n').trim();
  say(find('.text', bar), text);
  find('[data-action=cancel]').hidden = !status.open.length || look === 'done';
  find('[data-action=since]').hidden = !status.since || status.open.length > 0 || diff === `round:${status.since}`;
  bar.hidden = !text && !status.since;

  find('#review-change').hidden = diff.startsWith('base:') || (Boolean(state.welcome?.guest) && !status.change);

  const count = status.unsent;
  find('#send').classList.toggle('primary', count > 0);
  find('#send').dataset.count = String(count);
  find('#send').title = count ? `Hand ${counted(count, 'comment')} to the agent` : 'Nothing new for the agent';
  find('[data-action=end]').hidden = status.ended || Boolean(state.welcome?.guest);
  const saved = state.drafts ? `${draftsLeft()} Keep this tab, and open the review again.` : 'Every comment is saved.';
  notice('ended', status.ended ? `This review has ended. ${saved}` : '');
  if (status.ended) notice('connection', '');
}

export function startRunBar() {
  watch(['status', 'welcome', 'drafts', 'revised'], render);
  watch(['status'], showAnswer);
  // The bar has room for one short line. A click gives the whole of it.
  find('#run .text').addEventListener('click', () => toast(find('#run').title));
  find('#review-change').addEventListener('click', () =>
    location.assign(addressOf(file, { stop: 'top' }, state.status.change || 'diff=base:')),
  );
  onAction(find('#toolbar'), {
    send: () => send(),
    cancel: () => attempt('cancel', { id: state.status.open[0]?.id }),
    since: () => location.assign(addressOf(file, { stop: 'top' }, `diff=round:${state.status.since}`)),
    end,
  });
}
