// Send, and End review.

import { capturesKept } from '../composer/captures.js';
import { find, onAction } from '../dom.js';
import { notice, toast } from '../notices.js';
import { attempt } from '../server.js';
import { state, watch } from '../store.js';
import { counted } from '../words.js';
import { message } from './message.js';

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

function render() {
  const { status } = state;
  const count = status.unsent;
  find('#send').classList.toggle('primary', count > 0);
  find('#send').dataset.count = String(count);
  find('#send').title = count ? `Hand ${counted(count, 'comment')} to the agent` : 'Nothing new for the agent';
  find('[data-action=end]').hidden = status.ended || Boolean(state.welcome?.guest);
  const saved = state.drafts ? `${draftsLeft()} Keep this tab, and open the review again.` : 'Every comment is saved.';
  notice('ended', status.ended ? `This review has ended. ${saved}` : '');
  if (status.ended) notice('connection', '');
}

export function startSend() {
  watch(['status', 'welcome', 'drafts'], render);
  onAction(find('#toolbar'), { send: () => send(), end });
}
