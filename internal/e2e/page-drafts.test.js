// Nothing that a reviewer typed or deleted is lost without their say.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from './support/index.js';
import { press, shareBrowser } from './support/review-page.js';

const review = shareBrowser();
const FILES = { 'a.md': 'First one.\n\nSecond one.\n\nThird one.\n' };
const stored = (r, expected) =>
  eventually(async () =>
    assert.deepEqual(
      (await r.ws.list()).map((thread) => thread.comment),
      expected,
    ),
  );

test('of two tabs that edit one comment, the second is shown the first edit before it replaces it', async (t) => {
  const r = await review(t, FILES, { comments: [{ line: 1, comment: 'Original' }] });
  const other = await r.open();
  for (const [tab, text] of [
    [r, 'From here'],
    [other, 'From there'],
  ]) {
    await tab.cards.getByText('Original').click();
    await press(tab.cards, 'Edit');
    await tab.cards.getByRole('textbox', { name: 'Edit the text' }).fill(text);
  }
  await press(r.cards, 'Save');
  await other.card('From here').waitFor();
  await press(other.cards, 'Save');
  await other.cards.getByText('edited elsewhere').waitFor();
  await other.cards.getByText('From here').waitFor();
  await stored(r, ['From here']);
  await press(other.cards, 'Save');
  await stored(r, ['From there']);
});

test('several deletions are undone in turn, by the toast, the key and the menu', async (t) => {
  const r = await review(t, FILES, { comments: [1, 3, 5].map((line) => ({ line, comment: `Line ${line}` })) });
  for (const line of [1, 3, 5]) {
    await r.cards.getByText(`Line ${line}`).click();
    await press(r.card(`Line ${line}`), 'Delete');
    await r.page.locator('.toast', { hasText: `Deleted “Line ${line}”` }).waitFor();
  }
  await press(r.page, 'Undo');
  await stored(r, ['Line 5']);
  await r.page.keyboard.press('u');
  await stored(r, ['Line 3', 'Line 5']);
  await press(r.page, 'More');
  await press(r.page.locator('#menu'), 'Undo');
  await stored(r, ['Line 1', 'Line 3', 'Line 5']);
});

test('bringing back a discarded draft keeps the newer one, also through a reload', async (t) => {
  const r = await review(t, FILES);
  await r.pick(r.main.getByText('First'));
  await r.box.fill('older');
  await r.box.press('Escape');
  await r.pick(r.main.getByText('Third'));
  await r.box.fill('newer');
  await press(r.page, 'Undo');
  assert.equal(await r.box.inputValue(), 'older');
  await r.page.reload();
  await r.box.press('Control+Enter');
  await r.counts(1);
  await r.box.and(r.page.locator(':visible')).waitFor();
  await eventually(async () => assert.notEqual(await r.box.inputValue(), (await r.ws.list())[0].comment));
  await r.save();
  await stored(r, ['older', 'newer']);
});

test('a removal without words and a reply outlast a reload, and End review owns up to them', async (t) => {
  const r = await review(t, FILES, { comments: [{ line: 5, comment: 'Hm' }] });
  await r.cards.getByText('Hm').click();
  await r.cards.getByRole('textbox', { name: 'Reply' }).fill('Half a reply');
  await r.pickPhrase(r.main.getByText('First'), 'one');
  await r.page.getByRole('radio', { name: 'Remove' }).check();
  await r.page.reload();
  await r.highlights('remove', ['one']);
  assert.equal(await r.cards.getByRole('textbox', { name: 'Reply' }).inputValue(), 'Half a reply');

  await press(r.page, 'More');
  await press(r.page, 'End review');
  await press(r.page, 'End anyway');
  await r.page.getByText('This review has ended. 2 drafts are not saved').waitFor();
});
