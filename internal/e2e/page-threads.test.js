// Threads in the margin, and runs as the reviewer sees them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, USER } from './support/index.js';
import { inView, onScreen, PLAN, press, shareBrowser, sourceOf } from './support/review-page.js';

const review = shareBrowser();

test('reply, edit, hand over, resolve, reopen, delete and undo, with a second tab in step', async (t) => {
  const r = await review(t, { 'plan.md': PLAN }, { comments: [{ quote: 'failover', comment: 'Which **one**?' }] });
  const other = await r.open();
  await r.cards.locator('strong').click();
  await r.cards.getByRole('textbox', { name: 'Reply' }).fill('The one in May');
  await r.page.keyboard.press('Control+Enter');
  await other.card('The one in May').waitFor();

  await press(r.cards, 'Edit');
  await r.cards.getByRole('textbox', { name: 'Edit the text' }).fill('Which failover?');
  await press(r.cards, 'Save');
  await press(r.cards, 'Hand to a person');
  await other.card(/Which failover\?.*For a person/s).waitFor();

  await press(r.cards, 'Resolve');
  await other.counts(0);
  await other.page.getByRole('radio', { name: 'Resolved' }).check();
  await other.card(`Resolved by ${USER.name}`).waitFor();
  await press(other.cards, 'Reopen');

  await r.cards.getByText('Which failover?').click();
  await press(r.cards, 'Delete');
  await r.counts(0);
  assert.deepEqual(await r.ws.list('--all'), []);
  await press(r.page, 'Undo');
  await r.card('The one in May').waitFor();
});

test('cards sit beside their text and never overlap, and the one in hand is level with it', async (t) => {
  const comments = ['Twice', 'failover', 'acknowledged', 'customer', 'quiet week'].map((quote) => ({
    quote,
    comment: `On ${quote}`,
  }));
  const r = await review(t, { 'plan.md': PLAN }, { comments });
  const level = (text) =>
    eventually(async () => {
      const [{ y }] = await r.ends(r.main.getByText(text), text);
      const boxes = await Promise.all((await r.cards.all()).map((card) => card.boundingBox()));
      for (let i = 1; i < boxes.length; i++) assert.ok(boxes[i].y >= boxes[i - 1].y + boxes[i - 1].height);
      assert.ok(Math.abs((await r.card(`On ${text}`).boundingBox()).y - y) < 30);
    });
  await r.counts(5);
  await level('Twice');
  const [start] = await r.ends(r.main.getByText('Twice'), 'customer');
  await r.page.mouse.click(start.x + 5, start.y);
  await r.highlights('active', ['customer']);
  await level('customer');
});

test('filters, and a link that opens at a thread', async (t) => {
  const comments = [
    { quote: 'failover', comment: 'for the agent' },
    { quote: 'customer', comment: `@[Me](mailto:${USER.email}) look`, for: 'human' },
    { quote: 'one more bill', comment: 'folded away', for: 'human' },
  ];
  const r = await review(t, { 'plan.md': PLAN }, { comments });
  await r.counts(3);
  await r.page.getByRole('radio', { name: 'For the agent' }).check();
  await r.highlights('comment', ['failover']);
  await r.page.getByRole('radio', { name: 'Mentions me' }).check();
  await r.highlights('comment', ['customer']);
  await r.counts(1);

  const linked = await r.open(`${r.server.url}&thread=${r.ids[2]}`);
  await linked.highlights('active', ['one more bill']);
  const { y } = await linked.main.getByText('one more bill').boundingBox();
  assert.ok(y > 0 && y < 800, `its text is at ${y}`);
});

test('a changed comment shows its old quote; a detached one is not drawn, and can be attached again', async (t) => {
  const before = 'We will recieve the parcel on Monday.\n\nThe red door is locked.\n\nThe blue door is locked.\n';
  const comments = [
    { quote: 'recieve', comment: 'typo' },
    { quote: 'The red door is locked.', comment: 'which key?' },
  ];
  const r = await review(t, { 'a.md': before }, { comments });
  await r.counts(2);
  r.ws.write('a.md', 'We will receive the parcel on Monday.\n\nThe blue door is locked.\n');
  await r.card(/recieve.*typo.*has changed/s).waitFor();
  await r.card(/red door.*Detached/s).waitFor();
  await r.highlights('comment', ['receive']);
  assert.equal(await r.page.locator('sidenote-overlay .box').count(), 0);

  await press(r.card('which key?'), 'Attach again');
  await r.pickPhrase(r.main.getByText('blue'), 'blue door');
  await eventually(async () => assert.equal(sourceOf(r.ws, (await r.ws.list())[1]), 'blue door'));
});

test('a proposal is shown as a diff, and can be rejected or accepted', async (t) => {
  const r = await review(
    t,
    { 'a.md': 'It is quite fast.\n' },
    { comments: [{ quote: 'quite fast', comment: 'vague' }] },
  );
  await r.ws.sidenote('propose', r.ids[0], '--source', 'quite slow', '--as', 'agent');
  await r.cards.locator('ins', { hasText: 'slow' }).waitFor();
  await press(r.cards, 'Reject');
  await r.cards.locator('ins').waitFor({ state: 'detached' });
  await r.ws.sidenote('propose', r.ids[0], '--source', '**2 ms**', '--as', 'agent');
  await press(r.cards, 'Accept');
  await r.main.locator('strong').waitFor();
  assert.equal(r.ws.read('a.md'), 'It is **2 ms**.\n');
});

test('a round: Send, marks that clear one by one, a reply, and what changed', async (t) => {
  const comments = [
    { quote: 'very unique', comment: 'Unique is absolute' },
    { quote: '48 s', comment: 'This is out of date' },
    { quote: 'quiet week', comment: 'How quiet?' },
  ];
  const r = await review(t, { 'plan.md': PLAN }, { comments });
  await r.send.and(r.page.getByTitle('3 comments')).click();
  await r.page.getByText('Waiting for the agent: 3 comments').waitFor();
  const { marks } = JSON.parse(await r.ws.sidenote('pull'));
  const ref = (index) => marks.find((mark) => mark.id === r.ids[index]).ref;
  await r.card(/How quiet.*Seen by the agent/s).waitFor();

  r.ws.write('plan.md', PLAN.replace('very unique', 'alone'));
  await r.ws.sidenote('progress', ref(0));
  await r.page.getByText('1 of 3 done').waitFor();
  await r.counts(2);
  r.ws.write('plan.md', r.ws.read('plan.md').replace('48 s', '31 s'));
  await r.ws.sidenote('progress', ref(1));
  await r.ws.sidenote('defer', ref(2), 'I need a number');
  await r.card('I need a number').waitFor();
  await r.ws.sidenote('done');
  await r.card('Waiting for an answer').waitFor();
  await r.page.getByText('Done: 2 applied, 1 deferred').waitFor();

  await press(r.page, 'Since my last review');
  const diff = (text) => r.main.locator('.chunk', { hasText: text }).locator('.diff').allTextContents();
  await r.main.getByRole('button', { name: /Mark 01.*Unique is absolute/ }).waitFor();
  assert.deepEqual(await diff('Unique is absolute'), ['very unique', 'alone']);
  assert.deepEqual(await diff('This is out of date'), ['48', '31']);
  assert.equal(await r.main.locator('.reasons > *').count(), 2);
});

test('cards stay in order as threads come and go at either end and between', async (t) => {
  const r = await review(t, { 'a.md': 'One.\n\nTwo.\n\nThree.\n' }, { comments: [{ line: 3, comment: 'b' }] });
  const add = (line, text) => r.ws.sidenote('add', 'a.md', '--line', String(line), '-m', text);
  const reads = (order) =>
    eventually(async () => assert.equal((await r.cards.locator('.prose').allInnerTexts()).join(''), order));
  await reads('b');
  const last = await add(5, 'd');
  await reads('bd');
  await add(1, 'a');
  await reads('abd');
  await add(3, 'c');
  await reads('abcd');
  await r.ws.sidenote('delete', r.ids[0]);
  await reads('acd');
  await r.ws.sidenote('move', last, '--line', '1');
  await reads('dac');
});

test('Cancel, a failure with its reason, and End review', async (t) => {
  const r = await review(t, { 'a.md': 'Some text.\n' }, { comments: [{ line: 1, comment: 'More, please' }] });
  const unsent = r.send.and(r.page.getByTitle('1 comment'));
  await unsent.click();
  await press(r.page, 'Cancel run');
  await r.page.getByText('cancelled').waitFor();

  await unsent.click();
  await r.page.getByText('Waiting for the agent').waitFor();
  await r.ws.sidenote('pull');
  await r.ws.sidenote('fail', 'the <disk> is full');
  await r.page.getByText('The run failed: the <disk> is full').waitFor();

  await press(r.page, 'More');
  await press(r.page, 'End review');
  await r.page.getByText('This review has ended').waitFor();
  const { code, stdout, stderr } = await r.server.exited;
  assert.equal(code, 0);
  assert.match(stderr, /1 comment is already waiting/);
  assert.match(stdout, /More, please/);
});

test('a reply being typed outlasts the thread being resolved', async (t) => {
  const r = await review(t, { 'a.md': 'Some text.\n' }, { comments: [{ line: 1, comment: 'More, please' }] });
  await r.cards.click();
  await r.cards.getByRole('textbox', { name: 'Reply' }).pressSequentially('And ');
  await r.ws.sidenote('resolve', r.ids[0], '--as', 'agent');
  await r.card('Resolved by').waitFor();
  await r.page.keyboard.type('also this');
  await r.page.keyboard.press('Control+Enter');
  await eventually(async () => assert.equal((await r.ws.list())[0].replies[0].comment, 'And also this'));
});

test('a reply to a resolved thread says that it reopens it, and goes with the next Send', async (t) => {
  const r = await review(t, { 'a.md': 'We ship soon.\n' }, { comments: [{ quote: 'soon', comment: 'Say when' }] });
  await r.ws.sidenote('send');
  await r.ws.sidenote('pull');
  await r.ws.sidenote('progress', r.ids[0]);
  await r.ws.sidenote('done');
  await r.page.getByRole('radio', { name: 'Resolved' }).check();
  await r.cards.getByText('Say when').click();
  await r.cards.getByPlaceholder('Reply and reopen').fill('No, wrong date; try again');
  await press(r.cards, 'Reply and reopen');
  await r.card(/try again.*For the agent/s).waitFor();
  await r.cards.getByPlaceholder('Reply', { exact: true }).waitFor();
  await r.send.and(r.page.getByTitle('1 comment')).click();
  await r.page.getByText('Waiting for the agent').waitFor();
  assert.match(await r.ws.sidenote('pull'), /No, wrong date; try again/);
});

test('Reject and Accept stay side by side, however much the card says', async (t) => {
  const comments = [{ quote: 'plans', suggest: 'prices' }];
  const r = await review(t, { 'a.html': '<p>Our plans</p>\n' }, { comments });
  await r.ws.sidenote('send');
  await r.ws.sidenote('pull');
  await r.page.locator('#count').click();
  await r.card('Seen by the agent').waitFor();
  const top = async (name) => (await r.cards.getByRole('button', { name }).boundingBox()).y;
  assert.equal(await top('Reject'), await top('Accept'));
});

test('in a crowded margin each card is there when its text is', async (t) => {
  const lines = Array.from({ length: 260 }, (_, n) => `Paragraph ${n}. ${'More words. '.repeat(20)}`);
  const comments = lines.map((_, n) => ({ line: 2 * n + 1, comment: `Remark ${n}.` }));
  const r = await review(t, { 'long.md': lines.join('\n\n') }, { comments });
  await onScreen(r.card('Remark 1.'));
  await eventually(async () => assert.ok((await r.cards.count()) < 100));
  await r.ends(r.main.getByText('Paragraph 200.'), 'Paragraph');
  await r.page.mouse.wheel(0, 300);
  await onScreen(r.card('Remark 200.'));
  await r.page.goto(`${r.server.url}&thread=${r.ids[40]}`);
  await onScreen(r.card('Remark 40.'));

  // A card that is being edited outlasts a look at the far end. One that is added there is shown, among the others.
  await press(r.card('Remark 40.'), 'Edit');
  const editor = r.page.getByRole('textbox', { name: 'Edit the text' });
  await editor.fill('Half a thought');
  await r.pickPhrase(r.main.getByText('Paragraph 250.'), 'Paragraph');
  await r.save('One more.');
  await eventually(async () => assert.ok(await inView(r.card('One more.'))));
  await r.card('Remark 251.').waitFor();
  assert.equal(await r.card('Remark 41.').count(), 0);
  assert.equal(await editor.inputValue(), 'Half a thought');
  await r.page.setViewportSize({ width: 800, height: 800 });
  await r.counts(261);
});

test('with more cards than fit beside the text, they follow the reader away from the one in hand, and to the end', async (t) => {
  const lines = Array.from({ length: 210 }, (_, n) => `Paragraph ${n}.`);
  const comments = lines.map((_, n) => ({ line: 2 * n + 1, comment: `Remark ${n}.` }));
  const r = await review(t, { 'long.md': lines.join('\n\n') }, { comments });
  await r.ready();
  await r.main.getByText('Paragraph 1.').click();
  await r.card('Remark 1.').getByRole('textbox', { name: 'Reply' }).waitFor();
  await r.main.getByText('Paragraph 100.').evaluate((node) => node.scrollIntoView());
  await onScreen(r.card('Remark 102.'));
  await r.ws.sidenote('reply', r.ids[102], 'Still here.');
  await onScreen(r.card('Still here.'));
  await r.page.keyboard.press('End');
  await onScreen(r.main.getByText('Paragraph 209.'));
  await onScreen(r.card('Remark 206.'));
});
