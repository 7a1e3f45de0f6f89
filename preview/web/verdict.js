// Approve, the round's message, and the notice that an agent waits for a verdict.

import { addressOf, diff, file, kind } from './address.js';
import { capturesKept } from './composer/captures.js';
import { counted, find } from './dom.js';
import { rounds } from './memory.js';
import { notice, toast } from './notices.js';
import { attempt, pushes } from './server.js';
import { state, watch } from './store.js';
import { fromPicker, surface } from './surface.js';

/** @import { Ask } from './wire.js' */

const PLANS = '.sidenote/plans/';
// Starts the tab's title while an agent waits.
const ASKED = '● ';

const field = find('#message', document, HTMLTextAreaElement);

/** The message for the whole round. It outlasts a reload, and a visit to another document. */
export const message = {
  text: () => field.value.trim(),
  clear() {
    field.value = '';
    field.dispatchEvent(new Event('input'));
  },
};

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

/** @param {Ask} ask */
const nameOf = (ask) => ask.agent || 'An agent';

function showAsks() {
  const { asks } = state.status;
  const [here, elsewhere] = [asks.find((ask) => ask.here), asks.find((ask) => !ask.here)];
  const button = find('#approve');
  button.hidden = !state.welcome || state.welcome.guest || (kind === 'index' && asks.length > 0);
  button.classList.toggle('wanted', Boolean(here));
  const notes = state.status.unsent ? `, with ${counted(state.status.unsent, 'note')}` : '';
  button.title = `Tell the agent to go ahead${notes}`;
  if (Boolean(here) !== document.title.startsWith(ASKED))
    document.title = here ? ASKED + document.title : document.title.slice(ASKED.length);
  if (!elsewhere) return notice('ask', '');
  const what = elsewhere.file.startsWith(PLANS) ? 'a plan' : elsewhere.change ? 'a change' : elsewhere.file;
  const open = { label: 'Open', run: () => location.assign(addressOf(elsewhere.file, {}, elsewhere.change)) };
  notice('ask', `${nameOf(elsewhere)} waits for your verdict on ${what}`, open);
}

/** A tab that is in view, and is not in use for something else, goes to each new ask. So no other need be opened. */
function followAsks() {
  /** @type {Set<string> | undefined} */
  let known;
  pushes.on('status', ({ asks }) => {
    const fresh = known && asks.find((ask) => !known?.has(ask.id));
    known = new Set(asks.map((ask) => ask.id));
    const isShown = asks.some((ask) => ask.here && (diff || !ask.change));
    const busy = state.drafts || message.text() || kind === 'app' || isShown;
    if (fresh && !busy && !document.hidden) location.assign(addressOf(fresh.file, {}, fresh.change));
  });
}

export function startVerdict() {
  field.value = rounds.recall('message') ?? '';
  field.addEventListener('input', () => rounds.keep('message', field.value || undefined));
  field.addEventListener('keydown', ({ key }) => key === 'Escape' && field.blur());
  if (file.startsWith(PLANS)) {
    document.documentElement.classList.add('plan');
    Object.assign(find('#file'), { textContent: 'Plan', title: file });
  }
  const noteRevision = () => file && surface.revision() && see(file, surface.revision());
  fromPicker.on('ready', noteRevision);
  noteRevision();
  find('#approve').addEventListener('click', () => approve());
  watch(['status', 'welcome'], showAsks);
  followAsks();
}
