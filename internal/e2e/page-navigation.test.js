// Getting around the page: the margin, the outline, the keys and the mouse, on a desk and on a phone.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { eventually } from './support/index.js';
import { NARROW, onScreen, press, shareBrowser, sourceOf } from './support/review-page.js';

const review = shareBrowser();
const paragraphs = (count) => Array.from({ length: count }, (_, i) => `Paragraph ${i} is here.\n\n`).join('');
const onFirstLine = (count) => Array.from({ length: count }, (_, i) => ({ line: 1, comment: `Note ${i}.` }));

test('the card of an emptied or deleted document stays at the top', async (t) => {
  const r = await review(t, { 'a.md': paragraphs(3) }, { comments: [{ line: 3, comment: 'Hm' }] });
  await r.counts(1);
  for (const change of [() => r.ws.write('a.md', ''), () => rmSync(r.ws.path('a.md'))]) {
    change();
    await r.card('Detached').waitFor();
    await r.page.evaluate(async () => {
      for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame);
    });
    assert.ok((await r.cards.boundingBox()).y < 200);
  }
});

test('cards on the first lines stay in reach, whichever is in hand', async (t) => {
  const r = await review(t, { 'a.md': paragraphs(3) }, { comments: onFirstLine(4) });
  await r.counts(4);
  await r.cards.last().getByText('Note').click();
  await r.cards.last().getByRole('textbox', { name: 'Reply' }).waitFor();
  for (const i of [0, 3]) await onScreen(r.cards.nth(i));
  await r.pick(r.main.getByText('Paragraph 1'));
  await r.box.waitFor();
  await onScreen(r.cards.first());

  const crowded = await review(t, { 'a.md': paragraphs(3) }, { comments: onFirstLine(20) });
  await crowded.counts(20);
  await crowded.page.keyboard.press('p');
  await onScreen(crowded.cards.last());
  await crowded.page.getByRole('button', { name: /\d+ more/ }).click();
  await onScreen(crowded.cards.first());
});

test('Save stays on screen as a comment or an edit grows', async (t) => {
  const comments = [{ quote: 'Paragraph 13', comment: 'Short' }];
  const r = await review(t, { 'a.md': paragraphs(60) }, { comments });
  await r.cards.getByText('Short').click();
  await press(r.cards, 'Edit');
  await r.page.keyboard.type('\nmore'.repeat(14));
  await onScreen(r.cards.getByRole('button', { name: 'Save' }));
  await press(r.cards, 'Cancel');

  await r.pick(r.main.getByText('Paragraph 14'));
  await r.box.fill('A line\n'.repeat(30));
  await onScreen(r.page.getByRole('button', { name: 'Save' }));
  await r.page.setViewportSize({ width: 1280, height: 300 });
  await onScreen(r.page.getByRole('button', { name: 'Save' }));
});

test('the outline marks the section that was jumped to, however short or late', async (t) => {
  const source = Array.from({ length: 60 }, (_, i) => `## Part ${i}\n\n${paragraphs(i % 7 ? 1 : 90)}`).join('');
  const r = await review(t, { 'a.md': `${source}[Back](#user-content-part-9)\n` });
  const outline = r.page.getByRole('navigation', { name: 'Outline' });
  const marks = async (name) => {
    await onScreen(r.main.getByRole('heading', { name, exact: true }));
    await eventually(async () => assert.equal(await outline.locator('[aria-current]').textContent(), name));
  };
  for (const name of [3, 44, 45, 12, 59, 58, 57].map((i) => `Part ${i}`)) {
    await outline.getByRole('link', { name, exact: true }).click();
    await marks(name);
  }
  await r.main.getByRole('link', { name: 'Back' }).click();
  await marks('Part 9');
});

test('keys work after filtering, saving and replying, and j goes on from where the work was', async (t) => {
  const comments = [{ quote: 'Paragraph 5', suggest: 'Passage 5' }];
  const r = await review(t, { 'a.md': paragraphs(9) }, { comments });
  const { keyboard } = r.page;
  await r.page.getByRole('radio', { name: 'For the agent' }).check();
  await keyboard.type('nrWhy?');
  await keyboard.press('Control+Enter');
  await r.cards.locator('.reply').waitFor();
  await r.page.locator('article:focus').waitFor();
  await keyboard.type('a');
  await r.main.getByText('Passage 5').waitFor();
  for (const text of ['one', 'two']) {
    await keyboard.type('jc');
    await r.save(text);
  }
  assert.deepEqual(
    (await r.ws.list()).map((thread) => sourceOf(r.ws, thread)),
    ['Paragraph 6 is here.', 'Paragraph 7 is here.'],
  );
});

test('a drag selects from inside a link or a formula, and a click still follows the link', async (t) => {
  const source = 'See [the long guide](b.md) for more.\n\nSince $a^2 + b^2$ holds, we stop.\n';
  const r = await review(t, { 'a.md': source, 'b.md': '# Guide\n' });
  const [linked, formula] = [r.main.locator('p').first(), r.main.locator('.math-inline')];
  await r.pickPhrase(linked, 'guide for');
  await r.save('out of a link');
  await r.pickPhrase(linked, 'the long');
  await r.save('inside a link');

  await formula.locator('.katex').waitFor();
  const { x, y, width, height } = await formula.boundingBox();
  const [, end] = await r.ends(r.main.locator('p').last(), 'holds');
  await r.page.mouse.move(x + width / 2, y + height / 2);
  await r.page.mouse.down();
  await r.page.mouse.move(end.x, end.y, { steps: 3 });
  await r.page.mouse.up();
  await press(r.page.getByRole('toolbar', { name: 'Selection' }), 'Comment');
  await r.save('out of a formula');
  assert.deepEqual(
    (await r.ws.list()).map((thread) => sourceOf(r.ws, thread)),
    ['the long', 'guide](b.md) for', 'a^2 + b^2$ holds'],
  );
  await r.main.getByRole('link').click();
  await r.main.getByRole('heading', { name: 'Guide' }).waitFor();
});

test('on a phone nothing covers the fields, and Attach again can be cancelled', async (t) => {
  const last = `The last ${'of many words '.repeat(25)}ends.`;
  const comments = [{ quote: 'A red door.', comment: 'Lost' }];
  const r = await review(t, { 'a.md': `A red door.\n\n${paragraphs(30)}${last}\n` }, { comments, ...NARROW });
  await r.pick(r.main.getByText('The last'));
  await r.page.getByRole('radio', { name: 'Suggest' }).check();
  const wording = r.page.getByRole('textbox', { name: 'Suggested wording' });
  await wording.fill(last.replaceAll('many', 'few'));
  await r.send.click();
  await r.page.locator('.toast').waitFor();
  for (const field of [wording, r.box, r.page.getByRole('button', { name: 'Save' })]) await onScreen(field);
  await press(r.page, 'Discard');

  r.ws.write('a.md', paragraphs(30));
  await r.page.locator('#count').click();
  await press(r.cards, 'Attach again');
  await press(r.page.getByRole('alert'), 'Cancel');
  await r.pick(r.main.getByText('Paragraph 29'));
  await r.box.waitFor();
});

test("without the newest of Safari's features a point is still placed, and a field still grows", async (t) => {
  const r = await review(t, { 'a.md': 'One two three.\n' });
  await r.ready();
  await r.page.addInitScript(() => {
    const real = document.caretPositionFromPoint.bind(document);
    document.caretRangeFromPoint ??= (x, y) => ({
      startContainer: real(x, y).offsetNode,
      startOffset: real(x, y).offset,
    });
    delete Document.prototype.caretPositionFromPoint;
    CSS.supports = () => false;
  });
  await r.page.reload();
  await r.page.addStyleTag({ content: 'textarea { field-sizing: fixed !important }' });
  const [, end] = await r.ends(r.main.locator('p'), 'two');
  await r.page.mouse.click(end.x, end.y, { button: 'right' });
  await r.page.getByRole('radio', { name: 'Insert' }).check();
  await r.box.fill('line\n'.repeat(8));
  assert.ok((await r.box.boundingBox()).height > 150);
  await r.save();
  assert.equal((await r.ws.list())[0].anchor.start, 7);
});
