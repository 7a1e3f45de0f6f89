// Choosing a target in a Markdown document and writing about it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, USER, waitFor } from './support/index.js';
import { PLAN, shareBrowser, sourceOf } from './support/review-page.js';

const review = shareBrowser();

test('a right-click on a cell comments on its content, and leaves the document as it was', async (t) => {
  const r = await review(t, { 'plan.md': PLAN });
  await r.ready();
  const table = r.main.getByRole('table');
  const look = (node) => [node.innerHTML, node.offsetTop, node.offsetLeft, node.offsetWidth, node.offsetHeight];
  const before = await table.evaluate(look);
  const cell = r.main.getByRole('cell', { name: '48 s' });
  await cell.hover();
  await r.page.locator('.chip', { hasText: /^Table cellplan\.md:23$/ }).waitFor();
  await r.pick(cell);
  await r.save('Why so slow?');
  await r.card('Why so slow?').waitFor();

  const [thread] = await r.ws.list();
  assert.equal(sourceOf(r.ws, thread), '48 s');
  assert.deepEqual([thread.type, thread.resolutionTarget, thread.author.name], ['comment', 'agent', USER.name]);
  assert.deepEqual(await table.evaluate(look), before);
});

test('a selection lands on its own columns, in any script and with any line ends', async (t) => {
  const source = '\ufeff# Title\r\n\r\n😀日本 go **go** go\r\n\r\n- first item\r\n- second item\r\n';
  const r = await review(t, { 'my notes/Été.MD': source });
  await r.pickPhrase(r.main.locator('p'), 'go', 2);
  await r.save('the last one');
  await r.pickPhrase(r.main.locator('ul'), 'item\nsecond');
  await r.save('across items');

  const [last, across] = await r.ws.list();
  assert.deepEqual([last.anchor.line, last.anchor.column, last.anchor.endColumn], [3, 15, 17]);
  assert.equal(sourceOf(r.ws, across), 'item\r\n- second');
  await r.page.reload();
  await r.highlights('comment', ['go', 'item\nsecond']);
});

test('the target widens from a code span to its table, and narrows back', async (t) => {
  const r = await review(t, { 'plan.md': PLAN });
  await r.pick(r.main.locator('td code', { hasText: 'export' }));
  const named = (name) => r.page.locator('#composer .name', { hasText: new RegExp(`^${name}$`) }).waitFor();
  await named('Code span');
  await r.box.fill('kept while resizing');
  for (const name of ['Table cell', 'Table row', 'Table']) {
    await r.page.getByRole('button', { name: 'Widen' }).click();
    await named(name);
  }
  await r.box.press('Alt+ArrowDown');
  await named('Table row');
  await r.save();
  const [thread] = await r.ws.list();
  assert.equal(thread.comment, 'kept while resizing');
  assert.match(sourceOf(r.ws, thread), /^\| `export`.*Step 2 +\|$/);
});

test("the chip's buttons widen and narrow the outline, and a right-click picks it", async (t) => {
  const r = await review(t, { 'plan.md': PLAN });
  const code = r.main.locator('td code', { hasText: 'export' });
  await r.ready();
  await code.hover();
  const chip = r.page.locator('.chip');
  await chip.locator('.wider').hover();
  for (const name of [/^Table cellplan/, /^Table rowplan/, /^Tableplan/]) {
    await r.page.mouse.down();
    await r.page.mouse.up();
    await chip.filter({ hasText: name }).waitFor();
  }
  await chip.locator('.narrower').click();
  await r.pick(code);
  await r.save('The whole row');
  const [thread] = await r.ws.list();
  assert.match(sourceOf(r.ws, thread), /^\| `export`.*Step 2 +\|$/);
});

test('a wording is edited in place, tracked, and accepted into the file', async (t) => {
  const r = await review(t, { 'plan.md': PLAN });
  await r.pick(r.main.getByText('Our background jobs'));
  await r.page.getByRole('radio', { name: 'Suggest' }).check();
  const wording = r.page.getByRole('textbox', { name: 'Suggested wording' });
  await wording.fill((await wording.inputValue()).replace('nobody', 'no team'));
  await r.save();
  await r.highlights('remove', ['nobody']);
  assert.deepEqual(await r.cards.locator('del, ins').allTextContents(), ['nobody', 'no team']);

  await r.cards.getByRole('button', { name: 'Accept' }).click();
  await r.main.getByText('no team wants').waitFor();
  await r.counts(0);
  assert.equal(r.ws.read('plan.md'), PLAN.replace('nobody wants', 'no team wants'));
});

test('a removal, an insertion, and a note for a person on front matter', async (t) => {
  const r = await review(t, { 'plan.md': PLAN });
  await r.pickPhrase(r.main.getByText('Twice this year'), 'very');
  await r.page.getByRole('radio', { name: 'Remove' }).check();
  await r.save();

  const [, end] = await r.ends(r.main.getByText('Twice this year'), 'failover');
  await r.page.mouse.click(end.x, end.y, { button: 'right' });
  await r.page.getByRole('radio', { name: 'Insert' }).check();
  await r.save('of which database?');

  await r.main.locator('.front-matter summary').click();
  await r.pickPhrase(r.main.locator('.front-matter'), 'Platform');
  await r.page.getByRole('radio', { name: 'For a person' }).check();
  await r.save('Still right?');

  const [owner, point, removal] = await r.ws.list();
  assert.deepEqual([owner.anchor.line, sourceOf(r.ws, owner), owner.resolutionTarget], [3, 'Platform', 'human']);
  const gap = PLAN.indexOf(' lost jobs');
  assert.deepEqual([point.after, point.anchor.start, point.anchor.end], [' of which database?', gap, gap]);
  assert.deepEqual([removal.type, sourceOf(r.ws, removal)], ['remove', 'very']);
});

test('coloured code and drawn math still give exact positions', async (t) => {
  const r = await review(t, { 'plan.md': PLAN });
  await r.main.locator('.code-keyword').first().waitFor();
  await r.pickPhrase(r.main.locator('.language-sql'), 'SKIP LOCKED');
  await r.save('in code');
  await r.main.locator('.math-inline .katex').waitFor();
  await r.pickPhrase(r.main.getByText('A failed job'), 'ten tries');
  await r.save('after math');
  assert.deepEqual(
    (await r.ws.list()).map((thread) => sourceOf(r.ws, thread)),
    ['SKIP LOCKED', 'ten tries'],
  );
});

test('Enter that confirms an IME candidate saves nothing', async (t) => {
  const r = await review(t, { 'a.md': 'Some text.\n' });
  await r.pick(r.main.locator('p'));
  await r.box.fill('にほん');
  for (const composing of [{ isComposing: true }, { keyCode: 229 }]) {
    await r.box.dispatchEvent('keydown', { key: 'Enter', ctrlKey: true, ...composing });
    await r.box.dispatchEvent('keydown', { key: 'Escape', ...composing });
  }
  await r.save('日本');
  assert.deepEqual(
    (await r.ws.list()).map((thread) => thread.comment),
    ['日本'],
  );
});

test('@ offers people, and the mention is stored with their address', async (t) => {
  const r = await review(t, { 'a.md': 'Some text.\n' });
  await r.pick(r.main.locator('p'));
  await r.box.pressSequentially('Ask @rev');
  await r.page.getByRole('option', { name: USER.name }).waitFor();
  await r.box.press('Enter');
  await r.box.pressSequentially('about <b>this</b>');
  await r.page.locator('#composer .mention').waitFor();
  await r.save();
  await r.card(`Ask @${USER.name} about <b>this</b>`).locator('.mention').waitFor();
  assert.deepEqual((await r.ws.list())[0].mentions, [{ label: USER.name, email: USER.email }]);
});

test('a draft stays on its target through a click elsewhere, a reload and an edit', async (t) => {
  const r = await review(t, { 'a.md': 'First paragraph.\n\nSecond paragraph here.\n' });
  await r.pickPhrase(r.main.getByText('Second'), 'paragraph');
  await r.box.fill('half a thought');
  await r.main.getByText('First').click();
  await r.pick(r.main.getByText('First'));
  await r.page.getByRole('button', { name: 'Move it here' }).waitFor();
  await r.page.reload();
  await r.highlights('draft', ['paragraph']);
  r.ws.write('a.md', '# New\n\nA new paragraph.\n\nFirst paragraph.\n\nSecond paragraph here.\n');
  await r.page.locator('#composer', { hasText: 'a.md:7' }).waitFor();
  await r.save();
  const [{ comment, anchor }] = await r.ws.list();
  assert.deepEqual([comment, anchor.line, anchor.column, anchor.state], ['half a thought', 7, 8, 'exact']);
});

test('when the server dies the page says so, keeps the draft and reconnects', async (t) => {
  const r = await review(t, { 'a.md': 'Some text.\n' });
  await r.pick(r.main.locator('p'));
  await r.box.fill('not lost');
  await r.server.stop('SIGKILL');
  const notice = r.page.getByText('Disconnected');
  await notice.waitFor();
  await r.box.press('Control+Enter');
  await r.page.getByText('Not saved: Sidenote cannot be reached').waitFor();

  assert.equal((await r.ws.open('a.md')).url, r.server.url);
  await notice.waitFor({ state: 'hidden' });
  await r.save();
  await r.card('not lost').waitFor();
});

test('a refused save keeps the draft and gives the reason', async (t) => {
  const r = await review(t, { 'a.md': 'Some text.\n' });
  await r.pick(r.main.locator('p'));
  await r.box.fill('x'.repeat(70_000));
  await r.box.press('Control+Enter');
  await r.page.getByText(/Not saved: .*limit is 64 KB/).waitFor();
  assert.equal((await r.box.inputValue()).length, 70_000);

  await r.box.press('Escape');
  await r.page.getByRole('button', { name: 'Undo' }).click();
  await waitFor('the draft to come back', async () => (await r.box.inputValue()).length === 70_000);
  await eventually(async () => assert.deepEqual(await r.ws.list(), []));
});

test('a draft whose text is deleted says so, and goes to the next pick', async (t) => {
  const r = await review(t, { 'a.md': 'The red door is locked.\n\nNothing else matters here.\n' });
  await r.pickPhrase(r.main.getByText('red'), 'red door');
  await r.box.fill('which key?');
  await r.page.locator('#composer', { hasText: 'a.md:1' }).waitFor();
  r.ws.write('a.md', 'Nothing else matters here.\n');
  await r.page.getByText('This text is gone').waitFor();
  await r.highlights('draft', []);
  await r.pickPhrase(r.main.locator('p'), 'matters');
  await r.save();
  const [thread] = await r.ws.list();
  assert.deepEqual([thread.comment, sourceOf(r.ws, thread)], ['which key?', 'matters']);
});

test('the mark on a list item takes in its checkbox, bullet or number', async (t) => {
  const lists = ['- [x] task', '- [ ] loose\n\n- [ ] other', '- bullet', '1. number', '1000. wide'];
  const comments = [1, 5, 11, 15, 19].map((line) => ({ line, comment: 'Hm' }));
  const r = await review(t, { 'a.md': `${lists.join('\n\n---\n\n')}\n` }, { comments });
  const boxes = r.page.locator('sidenote-overlay .box');
  await eventually(async () => assert.equal(await boxes.count(), lists.length));
  for (const [i, text] of ['task', 'loose', 'bullet', 'number', 'wide'].entries()) {
    const item = r.main.getByRole('listitem').filter({ hasText: text });
    // A marker has no box to ask for, so these are the least widths of its characters.
    const marker = { bullet: 17, number: 17, wide: 42 }[text];
    const start = marker ? (await item.boundingBox()).x - marker : (await item.getByRole('checkbox').boundingBox()).x;
    const { x } = await boxes.nth(i).boundingBox();
    assert.ok(x < start && x > start - 20, `the mark on "${text}" starts at ${x}, and its marker at ${start}`);
  }
});
