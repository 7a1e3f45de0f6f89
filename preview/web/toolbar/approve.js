// Approve. It names the revisions that this tab has shown, and the server refuses it if a file has changed since.

import { addressOf, file, kind } from '../address.js';
import { capturesKept } from '../composer/captures.js';
import { find } from '../dom.js';
import { rounds } from '../memory.js';
import { toast } from '../notices.js';
import { attempt } from '../server.js';
import { state, watch } from '../store.js';
import { fromPicker, surface } from '../surface.js';
import { counted } from '../words.js';
import { message } from './message.js';

/** @returns {Record<string, string>} By file, the revision that this tab last showed. */
const seen = () => rounds.recall('seen') ?? {};

/** @type {(shown: string, revision: string) => void} */
const see = (shown, revision) => rounds.keep('seen', { ...seen(), [shown]: revision });

/**
 * @param {boolean} [anyway] Even with a draft.
 * @returns {Promise<void>}
 */
async function approve(anyway = false) {
  if (state.drafts && !anyway) {
    const text = `${counted(state.drafts, 'draft')} would not go with the approval`;
    return toast(text, { label: 'Approve anyway', run: () => approve(true) });
  }
  const before = seen();
  await capturesKept();
  /** @type {{ marks?: number, changed?: string, seen?: string } | undefined} */
  const answer = await attempt('approve', { message: message.text(), seen: before });
  if (!answer) return;
  if (answer.changed) return location.assign(addressOf(answer.changed, {}, `diff=seen:${answer.seen}`));
  message.clear();
  rounds.keep('seen', file ? { [file]: before[file] } : undefined);
  toast(answer.marks ? `Approved, with ${counted(answer.marks, 'note')}` : 'Approved');
}

function render() {
  const { asks } = state.status;
  const button = find('#approve');
  button.hidden = !state.welcome || state.welcome.guest || (kind === 'index' && asks.length > 0);
  button.classList.toggle(
    'wanted',
    asks.some((ask) => ask.here),
  );
  const notes = state.status.unsent ? `, with ${counted(state.status.unsent, 'note')}` : '';
  button.title = `Tell the agent to go ahead${notes}`;
}

export function startApprove() {
  const noteRevision = () => file && surface.revision() && see(file, surface.revision());
  fromPicker.on('ready', noteRevision);
  noteRevision();
  find('#approve').addEventListener('click', () => approve());
  watch(['status', 'welcome'], render);
}
