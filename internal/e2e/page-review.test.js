// The review as a whole: its files, all its threads, what Send takes, and what a comment can point to.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { eventually, USER } from './support/index.js';
import { onScreen, press, shareBrowser } from './support/review-page.js';

const review = shareBrowser();
const FILES = {
  'a.md': '# Alpha\n\nWe recieve it soon.\n\nA red door.\n',
  'my docs/b (old).md': `# Beta\n\nThe colour is teh same.\n\n${'Filler.\n\n'.repeat(60)}## Rollout plan\n\nLast.\n`,
  'my docs/c.html': '<h1>Gamma</h1>\n',
  'z.md': '# Zeta\n',
};
const B = 'my docs/b (old).md';
const COMMENTS = [
  { quote: 'recieve', suggest: 'receive' },
  { quote: 'A red door.', comment: 'Which door?', for: 'human' },
  { file: B, quote: 'teh', suggest: 'the' },
  { file: B, quote: 'Last.', comment: 'Too vague' },
];
const open = (r, expected) =>
  eventually(async () =>
    assert.deepEqual(
      (await r.ws.list()).map((thread) => thread.anchor.quote),
      expected,
    ),
  );

/** Fires a paste at a field. The real clipboard is shared by the tests that run at once. */
const paste = (field, text) =>
  field.evaluate(async (input, text) => {
    const clipboardData = new DataTransfer();
    const canvas = new OffscreenCanvas(3000, 30);
    canvas.getContext('2d').fillRect(0, 0, 99, 30);
    if (text) clipboardData.setData('text/plain', text);
    else
      clipboardData.items.add(
        new File([await canvas.convertToBlob({ type: 'image/jpeg' })], 'x', { type: 'image/jpeg' }),
      );
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);

test('the file tree counts comments, and leads to the next file and the next open comment', async (t) => {
  const r = await review(t, FILES, { comments: COMMENTS, args: ['.'] });
  await r.page.getByRole('link', { name: /^a\.md/ }).click();
  const files = r.page.getByRole('navigation', { name: 'Files' });
  await files.getByRole('link', { name: 'a.md 2 open comments' }).waitFor();
  await r.ws.sidenote('resolve', r.ids[2]);
  await files.getByRole('link', { name: 'b (old).md 1 open comment' }).waitFor();

  for (const text of ['recieve', 'Which door?', 'Too vague', 'recieve']) {
    await press(files, 'Next open comment');
    await onScreen(r.page.locator('.card.active', { hasText: text }));
  }
  await press(files, 'Next file');
  await r.main.getByText('Zeta').waitFor();
  await files.locator('[aria-current]', { hasText: 'z.md' }).waitFor();
  await r.page.keyboard.press('.');
  await files.locator('[aria-current]', { hasText: 'b (old)' }).waitFor();
  await files.getByRole('link', { name: 'c.html' }).click();
  await r.frame.getByText('Gamma').waitFor();
  await r.ready();
  await press(r.page, 'Files and outline');
  await press(files, 'Previous file');
  await r.main.getByText('Beta').waitFor();
});

test('the index searches and filters every thread, and accepts or resolves those that it shows', async (t) => {
  const r = await review(t, FILES, { comments: COMMENTS, args: ['.'] });
  await r.ws.sidenote('add', 'z.md', '--quote', 'Zeta', '--suggest', 'Omega', '--as', 'agent', '--for', 'human');
  r.ws.write('a.md', '# Alpha\n\nWe recieve it soon.\n\nSee [there](z.md#zeta).\n');
  for (const [name, count] of [
    ['Mine', 4],
    ['For the agent', 3],
    ['Detached', 1],
    ['Open', 5],
  ]) {
    await r.page.getByRole('radio', { name }).check();
    await r.counts(count);
  }
  await press(r.page, 'Accept all');
  await r.page.getByText(/Accepted 2 of 3.*links/).waitFor();
  assert.match(r.ws.read('a.md') + r.ws.read(B) + r.ws.read('z.md'), /receive.*the same.*Zeta/s);
  assert.match(await r.ws.sidenote('summary'), /2 edits landed/);
  await press(r.page, 'Undo');
  await r.counts(5);
  assert.equal(r.ws.read(B), FILES[B]);

  await r.page.getByRole('searchbox').fill('OLD');
  await r.counts(2);
  await press(r.page, 'Resolve all');
  await open(r, ['recieve', 'A red door.', 'Zeta']);
  await press(r.page, 'Undo');
  await r.counts(2);
  await r.card('Too vague').getByRole('link', { name: /^Line/ }).click();
  await onScreen(r.page.locator('.card.active', { hasText: 'Too vague' }));
});

test('the preview of a batch shows what goes, and keeps some back', async (t) => {
  const r = await review(t, FILES, { comments: COMMENTS });
  await press(r.page, 'Preview the batch');
  const dialog = r.page.getByRole('dialog');
  await dialog.getByRole('checkbox', { name: 'Too vague' }).uncheck();
  assert.deepEqual(await dialog.locator('h3').allTextContents(), ['a.md', B]);
  await press(dialog, 'Send 2 comments');
  await r.card(/receive.*Sent/s).waitFor();
  await r.send.and(r.page.getByTitle('1 comment')).waitFor();
  assert.deepEqual(
    JSON.parse(await r.ws.sidenote('pull')).marks.map((mark) => mark.after),
    ['receive', 'the'],
  );
});

test('labels and counts follow the runs, and a failure shows while another batch waits', async (t) => {
  const comments = ['We', 'soon', 'door'].map((quote) => ({ quote, comment: `On ${quote}` }));
  const r = await review(t, FILES, { comments });
  const says = (text, label) => r.card(text).locator('.standing').getByText(label, { exact: true }).waitFor();
  await r.ws.sidenote('send');
  await says('On We', 'For the agent · Sent');
  await press(r.card('On door'), 'Resolve');
  await r.page.getByText('Waiting for the agent: 2 comments').waitFor();
  await press(r.page, 'Undo');
  await says('On door', 'For the agent');
  await r.ws.sidenote('pull');
  await r.page.getByText('0 of 2 done').waitFor();

  await r.card('On We').getByText('On We').click();
  await press(r.card('On We'), 'Edit');
  await press(r.card('On We'), 'Save');
  await r.card('On We').getByRole('textbox', { name: 'Reply' }).fill('And more');
  await r.page.keyboard.press('Control+Enter');
  await r.cards.locator('.reply').waitFor();
  await r.ws.sidenote('show', '01');
  await r.ws.sidenote('reply', r.ids[0], 'Done', '--as', 'agent');
  await r.ws.sidenote('progress', '01');
  await r.counts(2);

  await r.ws.sidenote('send');
  await r.ws.sidenote('fail', 'no disk');
  await r.page.getByText('The run failed: no disk · Waiting for the agent: 1 comment').waitFor();
  await says('On soon', 'For the agent');
});

test('a reply on a resolved thread stays in sight until it has been read', async (t) => {
  const r = await review(t, FILES, { comments: [{ quote: 'soon', comment: 'When?' }] });
  await press(r.cards, 'Resolve');
  await r.counts(0);
  await r.ws.sidenote('reply', r.ids[0], 'I could not find a date', '--as', 'agent');
  await r.card(/find a date.*New reply/s).waitFor();
  await r.page.reload();
  await r.cards.getByText('find a date').click();
  await r.page.keyboard.press('Escape');
  await r.counts(0);
});

test('a comment links to a heading or a thread elsewhere, and never holds the token', async (t) => {
  const r = await review(t, FILES, { comments: COMMENTS.slice(1, 2), args: ['.'] });
  await r.cards.getByRole('link').click();
  await r.page.evaluate(() =>
    addEventListener('copy', ({ target }) => Object.assign(window, { copied: target.value })),
  );
  await press(r.cards, 'Copy link');
  const copied = await r.page.evaluate(() => window.copied);
  await (await r.open(copied)).page.locator('.card.active').waitFor();

  await r.pick(r.main.getByText('Alpha'));
  await r.box.pressSequentially('See [[old#roll');
  await r.page.getByRole('option', { name: 'Rollout plan' }).click();
  await paste(r.box, copied);
  await r.save();
  assert.equal(
    (await r.ws.list())[0].comment,
    `See [Rollout plan](/my%20docs/b%20%28old%29.md#rollout-plan) [a thread on a.md](/a.md#thread=${r.ids[0]})`,
  );
  await r.cards.getByRole('link', { name: 'a thread' }).click();
  await r.page.locator('.card.active', { hasText: 'Which door?' }).waitFor();
  await r.cards.getByRole('link', { name: 'Rollout plan' }).click();
  await onScreen(r.main.getByRole('heading', { name: 'Rollout plan' }));
});

test('a pasted picture shows on its card, and reaches the agent with the batch', async (t) => {
  const r = await review(t, FILES);
  await r.pick(r.main.getByText('Alpha'));
  await r.box.fill('Like this: ');
  await paste(r.box);
  await r.save();
  await eventually(async () =>
    assert.equal(await r.cards.locator('img').evaluate((image) => image.naturalWidth), 1568),
  );
  await r.ws.sidenote('send');
  const { images, marks } = JSON.parse(await r.ws.sidenote('pull'));
  assert.deepEqual([images.length, images[0].refs], [1, ['01']]);
  assert.equal(readFileSync(images[0].path, 'latin1').slice(1, 4), 'PNG');
  assert.ok(statSync(r.ws.path(/\((.*)\)/.exec(marks[0].comment)[1])).isFile());
});

test("a guest cannot take the owner's name or words, changes their own name, and is mentioned", async (t) => {
  const comments = [{ line: 1, comment: 'Mine' }];
  const r = await review(t, FILES, { comments, args: ['a.md', '--listen', '127.0.0.1'] });
  const guest = await r.open((await r.server.printed(/share: (\S+)\s/))[1]);
  const callMe = async (name) => {
    await guest.page.getByRole('textbox', { name: 'Your name' }).fill(name);
    await guest.page.keyboard.press('Enter');
  };
  await callMe(USER.name);
  await guest.page.getByText('is taken').waitFor();
  await callMe('Zoe');
  await guest.cards.getByText('Mine').click();
  assert.deepEqual(await guest.cards.locator('.links button:visible').allTextContents(), [
    'Hand to a person',
    'Copy link',
  ]);
  await press(guest.page, 'More');
  await press(guest.page, 'Change your name');
  await callMe('Zoë B');
  await guest.page.getByRole('dialog').waitFor({ state: 'hidden' });

  await r.pick(r.main.getByText('A red door'));
  await r.box.pressSequentially('@zo');
  await r.page.getByRole('option', { name: 'Zoë B' }).click();
  await r.save();
  await guest.page.getByRole('radio', { name: 'Mentions me' }).check();
  await guest.card('@Zoë B').waitFor();
  await guest.counts(1);
});
