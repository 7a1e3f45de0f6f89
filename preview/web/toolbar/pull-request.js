// The dialog for a GitHub pull request: its reviews' summaries, pulling, and publishing after a preview.

import { element, find, onAction, say } from '../dom.js';
import { tab } from '../memory.js';
import { toast } from '../notices.js';
import { pushes, request } from '../server.js';
import { prose } from '../threads/view.js';
import { counted, messageOf, sentence } from '../words.js';

/**
 * pull_request.go. Before the first pull it has only `withheld`.
 * @typedef {object} About
 * @property {number} [number]
 * @property {string} [title]
 * @property {string} [url]
 * @property {boolean} [isOwn]
 * @property {string} said
 * @property {string[]} [warnings]
 * @property {{ author: string, verdict: string, html: string }[]} [reviews]
 * @property {number} withheld
 */

/**
 * @typedef {object} Draft
 * @property {string} verdict
 * @property {{ kind: string, where: string, html: string }[]} items
 * @property {string[]} kept
 * @property {string} pending
 * @property {string} digest
 */

const dialog = find('#pull-request', document, HTMLDialogElement);
const form = find('form.writing', dialog, HTMLFormElement);
const message = find('textarea', form, HTMLTextAreaElement);
const publish = find('[data-action=publish]', dialog, HTMLButtonElement);
/** @type {Draft | undefined} What the preview shows. Nothing else can be published. */
let shown;

const wishes = () => ({ verdict: new FormData(form).get('verdict'), message: message.value });

/** @param {Partial<About>} heading */
function showHeading({ number, title, url, isOwn }) {
  if (!number) return;
  const link = Object.assign(element('a', '', `#${number} ${title}`), { target: '_blank', rel: 'noreferrer' });
  if (url) link.href = url;
  find('h2', dialog).replaceChildren(link);
  find('fieldset', form).hidden = Boolean(isOwn); // GitHub takes no verdict on one's own.
}

/** @param {About} about */
function showAbout(about) {
  showHeading(about);
  const summaries = (about.reviews ?? []).map(({ author, verdict, html }) =>
    element('li', '', element('b', '', author), ` ${verdict}`, prose(html)),
  );
  find('.reviews', dialog).replaceChildren(...summaries);
  say(find('.said', dialog), [about.said, ...(about.warnings ?? []).map(sentence)].join('\n').trim());
  say(
    find('[data-action=hand]', dialog),
    about.withheld ? `Hand ${counted(about.withheld, 'thread')} to the agent` : '',
  );
}

/** @param {Draft | undefined} draft */
function showDraft(draft) {
  shown = draft;
  const items = (draft?.items ?? []).map(({ kind, where, html }) =>
    element('li', '', element('b', '', where), ` ${kind}`, prose(html)),
  );
  find('.items', dialog).replaceChildren(...items);
  const isEmpty = draft && !draft.verdict && !items.length;
  const notes = [
    isEmpty && 'Nothing to publish. Your comments for a person go, with your replies and resolves.',
    ...(draft?.kept ?? []).map((kept) => `Not published: ${kept}.`),
    draft?.verdict && draft.pending,
  ];
  say(find('.kept', dialog), notes.filter(Boolean).join('\n'));
  publish.textContent = draft?.verdict && draft.pending ? 'Publish, with my pending review' : 'Publish';
  publish.hidden = !draft || Boolean(isEmpty);
}

/**
 * Makes one request at a time, and shows what goes wrong.
 * @param {string} doing
 * @param {() => Promise<unknown>} work
 */
async function busy(doing, work) {
  if (dialog.ariaBusy === 'true') return;
  dialog.ariaBusy = 'true';
  say(find('.problem', dialog), '');
  say(find('.doing', dialog), doing);
  await work().catch((error) => say(find('.problem', dialog), sentence(messageOf(error))));
  say(find('.doing', dialog), '');
  dialog.ariaBusy = 'false';
}

async function preview() {
  showDraft(undefined);
  const asked = wishes();
  const draft = await request('pr/preview', asked);
  showHeading(draft);
  if (JSON.stringify(asked) === JSON.stringify(wishes())) showDraft(draft);
}

async function push() {
  const draft = shown;
  showDraft(undefined);
  /** @type {{ summary: string, url: string, warnings: string[] }} */
  const pushed = await request('pr/push', { ...wishes(), shown: draft?.digest, withPending: Boolean(draft?.pending) });
  form.reset();
  tab.keep('review', undefined);
  dialog.close();
  toast([pushed.summary, ...pushed.warnings].join(' '), {
    label: 'Open',
    run: () => open(pushed.url, '_blank', 'noreferrer'),
  });
}

function show() {
  message.value = tab.recall('review') ?? '';
  showDraft(undefined);
  dialog.showModal();
  busy('', async () => showAbout(await request('pr/about')));
}

export function startPullRequest() {
  const [badge, item] = [find('#pull-badge'), find('#show-pull-request')];
  pushes.on('welcome', ({ guest, pullRequest }) => {
    item.hidden = guest;
    say(badge, pullRequest && !guest ? `Pull request ${pullRequest}` : '');
  });
  for (const opener of [badge, item]) opener.addEventListener('click', show);
  onAction(dialog, {
    pull: () => busy('Pulling…', async () => showAbout(await request('pr/pull'))),
    hand: () => busy('', async () => showAbout(await request('pr/hand'))),
    publish: () => busy('Publishing, a comment a second…', push),
  });
  form.addEventListener('input', () => {
    tab.keep('review', message.value);
    showDraft(undefined);
  });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    busy('Asking GitHub…', preview);
  });
}
