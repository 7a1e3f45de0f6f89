// A pull request in the page, against the stand-in.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPullRequest } from './support/github.js';
import { createWorkspace, launchBrowser, openPage } from './support/index.js';
import { press, ReviewPage } from './support/review-page.js';
import { AFTER, BEFORE, lineOf } from './testdata/pull-request.js';

const PLAN = 'docs/Release plan.md';

test('open --pr shows the threads and summaries, and the owner publishes after a preview', async (t) => {
  const ws = createWorkspace(t, BEFORE);
  const { hub, pull } = await openPullRequest(ws, AFTER, { title: 'Ship <b>it</b>' });
  const on = (text, body) => hub.comment(pull, 'cy', { path: PLAN, line: lineOf(AFTER[PLAN], text), body });
  const first = on('Write the guide', 'Which? <img src=x onerror=alert(1)>\n```suggestion\n- Write the manual\n```');
  hub.review(pull, 'cy', 'CHANGES_REQUESTED', 'Nearly **there**.<script>alert(1)</script>');

  ws.git('switch', '--quiet', '--create', 'other');
  const elsewhere = await ws.run(['open', '--pr', '1', '--no-browser']);
  assert.match(elsewhere.stderr, /not checked out here.*git fetch origin && git switch feature/);
  assert.deepEqual([elsewhere.code, ws.git('branch', '--show-current').trim()], [1, 'other']);
  ws.git('switch', '--quiet', 'feature');

  const server = await ws.open('--pr', '1', '--listen', '127.0.0.1', PLAN);
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const review = new ReviewPage(t, await openPage(t, browser, server.url, { permissions: ['clipboard-read'] }));
  const { page } = review;
  const card = review.card('Which? <img');
  assert.equal(await card.getByRole('link', { name: 'GitHub' }).getAttribute('href'), first.comments[0].url);
  await press(card, 'Accept');
  await review.main.getByText('manual').waitFor();
  assert.equal(ws.read(PLAN), AFTER[PLAN].replace('guide', 'manual'));
  await review.pickPhrase(review.main.locator('p', { hasText: 'with luck' }), 'luck');
  await review.save('Luck is no plan.');
  await review.card('Luck is no plan').getByText('For a person').waitFor();

  await press(page, 'More');
  await press(page, 'Copy as Markdown');
  await page.getByText('Copied 1 open thread').waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /on `luck`[\s\S]*> Luck is no plan/);

  await press(page, 'Pull request 1');
  const dialog = page.getByRole('dialog', { name: '#1 Ship <b>it</b>' });
  await dialog.getByText('Nearly there.<script>').waitFor();
  on('Tell the press', 'Later?');
  await press(dialog, 'Pull from GitHub');
  await press(dialog, 'Hand 1 thread to the agent');
  await review.card('Later?').getByText('For the agent').waitFor();

  const publish = dialog.getByRole('button', { name: 'Publish' });
  await press(dialog, 'Preview');
  await publish.waitFor();
  await dialog.getByRole('radio', { name: 'Approve' }).check();
  await dialog.getByRole('textbox').fill('Good to go.');
  assert.equal(await publish.isVisible(), false);
  await press(dialog, 'Preview');
  await dialog.getByRole('listitem').filter({ hasText: 'Luck is no plan.' }).waitFor();
  assert.deepEqual(hub.mutations, []);
  await publish.dblclick();
  await page.getByText('Published on pull request 1: an approval, 1 comment, 1 resolve.').waitFor();
  assert.deepEqual([pull.reviews.length, pull.reviews[1].body, first.resolved], [2, 'Good to go.', true]);

  const guest = new URL(/share: (\S+)/.exec(server.stderr)[1]);
  const headers = {
    'Sidenote-Token': new URLSearchParams(guest.hash.slice(1)).get('token'),
    'Sidenote-Name': 'Eve',
    'Sidenote-Device': '1-2-3-4',
  };
  for (const request of ['about', 'pull', 'hand', 'preview', 'push']) {
    const reply = await fetch(new URL(`api/pr/${request}`, guest), { method: 'POST', headers });
    assert.match((await reply.json()).error, /only the person who opened the review/);
  }
  assert.doesNotMatch(server.stderr + (await page.content()), /secret-of/);
});
