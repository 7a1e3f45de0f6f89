// A change in the page: the redline, the code diff, and a round seen in the same surface.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import test from 'node:test';
import { BINARY, eventually } from './support/index.js';
import { inView, press, shareBrowser } from './support/review-page.js';

const review = shareBrowser();

const filler = (name) =>
  Array.from({ length: 30 }, (_, i) => `${name} paragraph number ${i} says little.\n\n`).join('');
const PLAN = `# Plan\n\nWe ship in spring, with luck.\n\nThe budget is small.\n\nNobody owns the launch.\n\n## Middle\n\n${filler('Middle')}## End\n\nSee [the guide](a.md).\n`;
const CODE = `package sum\n\n${Array.from({ length: 80 }, (_, i) => `var v${i} = ${i}\n`).join('')}\nfunc Sum(a, b int) int {\n\tcheck(a)\n\treturn a + b\n}\n`;
const svg = (colour) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><path d="M0 0h40v40z" fill="${colour}"/></svg>`;

/** Serves the change that `edit` makes to some committed files. */
async function reviewChange(t, files, edit) {
  const r = await review(t, files, { committed: true });
  await r.ready();
  await r.server.stop();
  r.ws.git('switch', '--quiet', '--create', 'work');
  edit(r.ws);
  r.server = await r.ws.open('--diff');
  await r.page.goto(r.server.url);
  r.tree = r.page.getByRole('navigation', { name: 'Files' });
  r.shows = async (file) => {
    await r.page.locator('#file', { hasText: file }).waitFor();
    await r.ready();
  };
  r.go = async (file) => {
    await r.tree.getByRole('link', { name: file }).click();
    await r.shows(file);
  };
  return r;
}

test('a branch is read, commented on and ticked off, while it goes on changing', async (t) => {
  const files = {
    'plan.md': PLAN,
    'src/sum.go': CODE,
    'src/gone.txt': 'Still needed.\n',
    'go.sum': 'a\n',
    'src/z.svg': svg('red'),
  };
  const r = await reviewChange(t, files, (ws) => {
    ws.write(
      'plan.md',
      PLAN.replace('spring', 'March').replace('The budget is small.\n\n', '').replace('a.md', 'b.md'),
    );
    ws.write(
      'src/sum.go',
      CODE.replace('\tcheck(a)\n', '').replace('a + b', 'a - b').replace('var v3 = 3', 'var v3  = 3'),
    );
    ws.commit();
    ws.write('go.sum', 'b\n');
    ws.write('src/z.svg', svg('blue'));
    ws.write('.github/ci.yml', 'on: push\n');
    rmSync(ws.path('src/gone.txt'));
  });
  const { page, main, ws } = r;
  const { keyboard } = page;
  const status = ws.git('status', '--porcelain');

  await t.test('a redline takes comments on new, removed and unchanged text', async () => {
    await r.shows('plan.md');
    await r.tree.getByRole('link', { name: 'modified plan.md 2 added and 4 removed lines' }).waitFor();
    await main.getByText('was linked to a.md').waitFor();
    assert.equal(await main.getByText('number 7 says').isVisible(), false);
    await main.getByRole('heading', { name: 'Middle' }).waitFor();
    const first = main.locator('p').first();
    await r.pickPhrase(first, 'March');
    await r.save('Which year?');
    await r.pickPhrase(first, 'spring');
    await page.getByText('plan.md:3 (old)').waitFor();
    assert.ok(await page.getByRole('radio', { name: 'Suggest' }).isDisabled());
    await r.save('Spring was safer');
    await r.suggest(first, 'luck', 'care');
    await ws.sidenote('add', 'plan.md', '--quote', 'number 7', '-m', 'Folded away');
    await main.getByText('number 7 says').waitFor();
    await r.highlights('comment', ['March', 'spring', 'number 7']);
    const threads = await ws.list('plan.md');
    const said = (text) => threads.find(({ comment }) => comment === text);
    assert.deepEqual([said('Which year?').anchor.column, said('Which year?').side], [12, undefined]);
    const { side, base, anchor } = said('Spring was safer');
    assert.deepEqual(
      [side, base, anchor.quote, anchor.nearLine],
      ['old', ws.git('rev-parse', 'main').trim(), 'spring', 3],
    );
    assert.equal(ws.git('status', '--porcelain'), status);
  });

  await t.test('one action suggests putting a change back', async () => {
    await main.getByText('The budget is small.').hover();
    await press(page, 'Put back');
    await press(r.card('The budget is small.'), 'Accept');
    await eventually(() => assert.equal(ws.read('plan.md'), PLAN.replace('spring', 'March').replace('a.md', 'b.md')));
    await main.locator('[data-diff=removed]').waitFor({ state: 'detached' });
  });

  await t.test('an edit above moves nothing that is being read, and clears the tick', async () => {
    await page.getByRole('checkbox', { name: 'Viewed' }).check();
    await r.tree.getByRole('link', { name: 'modified, viewed plan.md' }).waitFor();
    await page.getByRole('checkbox', { name: 'Viewed' }).blur();
    await keyboard.press('U');
    const read = main.getByText('Middle paragraph number 20');
    await read.evaluate((node) => node.scrollIntoView({ block: 'center' }));
    const { y } = await read.boundingBox();
    ws.write('plan.md', ws.read('plan.md').replace('# Plan\n\n', `# Plan\n\n${filler('New')}`));
    ws.write('docs/new.md', 'New.\n');
    await r.tree.getByRole('link', { name: 'added new.md' }).waitFor();
    await main.getByText('New paragraph number 29').waitFor();
    assert.ok(Math.abs((await read.boundingBox()).y - y) < 2);
    await r.tree.getByRole('link', { name: 'modified plan.md' }).waitFor();
  });

  await t.test('one key shows the source, at the same place', async () => {
    await keyboard.press('m');
    await eventually(async () =>
      assert.ok(await inView(main.locator('.line', { hasText: 'Middle paragraph number 20' }))),
    );
    await main.locator('.line[data-diff=removed]', { hasText: '(a.md)' }).waitFor();
    await keyboard.press('m');
    await main.getByText('was linked to a.md').waitFor();
  });

  await t.test('code is a diff, with context that opens and lines that are picked by number', async () => {
    await r.go('sum.go');
    const line = (text) => main.locator('.line', { hasText: text });
    await line('a - b').locator('.code-keyword').waitFor();
    assert.equal(await line('a - b').locator('ins').textContent(), '-');
    assert.equal(await line('v20 =').isVisible(), false);
    await press(main, 'Show more of the lines that follow');
    await line('v20 =').waitFor();
    await keyboard.press('J');
    await keyboard.press('J');
    const { x, y } = await line('check(a)').boundingBox();
    await page.mouse.click(x - 70, y + 8);
    await page.getByText('sum.go:85 (old)').waitFor();
    await r.save('Keep the check');
    await page.getByRole('checkbox', { name: 'Ignore white space' }).check();
    await line('v3  =').and(main.locator(':not([data-diff])')).waitFor({ state: 'attached' });
    await page.getByRole('radio', { name: 'Side by side' }).check();
    await main.locator('.row', { hasText: /a \+ b.*a - b/ }).waitFor();
    await page.getByRole('radio', { name: 'Unified' }).check();
    await r.card('Keep the check').waitFor();
  });

  await t.test('what has no text to show is named, and takes a comment', async () => {
    await r.go('z.svg');
    for (const name of ['Before', 'After']) {
      const picture = main.getByRole('img', { name });
      await eventually(async () => assert.equal(await picture.evaluate((node) => node.naturalWidth), 40));
    }
    await r.go('gone.txt');
    await main.getByText('This file was deleted.').waitFor();
    await press(page, 'Comment on the file');
    await page.getByRole('dialog').getByRole('textbox').fill('Why?');
    await press(page.getByRole('dialog'), 'Save');
    await r.card('Why?').waitFor();
    await r.go('ci.yml');
    await main.getByText('push').waitFor();
    await keyboard.press('v');
    await r.shows('new.md');
    await page.getByText('1 of 7 files viewed').waitFor();
    await r.go('go.sum');
    await press(main, 'Show its change');
    await main.locator('.line[data-diff=added]').waitFor();
  });
});

test('Since my last review shows all that the agent did, and why', async (t) => {
  const files = { 'plan.md': PLAN, 'other.md': 'Nobody commented here.\n', 'idle.md': 'Left as it is.\n' };
  const r = await reviewChange(t, files, (ws) => ws.write('plan.md', PLAN.replace('spring', 'March')));
  const { page, main, ws } = r;
  await r.ready();
  await r.server.stop();
  await ws.sidenote('add', 'plan.md', '--quote', 'small', '-m', 'How small?');
  const mine = await ws.sidenote('add', 'plan.md', '--quote', 'Nobody', '--suggest', 'Ada', '--for', 'human');
  const ask = ws.spawn(BINARY, ['ask', '--diff', '--no-browser']);
  const [, url] = await ask.printed(/serving at (\S+)\s/);
  await page.goto(url);
  await page.getByText('The agent waits for your verdict').waitFor();
  await main.locator('ins', { hasText: 'March' }).waitFor();
  await r.send.click();
  assert.equal((await ask.exited).code, 4);
  await ws.sidenote('done');

  const { url: index } = await ws.open('.');
  await ws.sidenote('add', 'idle.md', '--line', '1', '-m', 'Reword this');
  await ws.sidenote('send');
  const { marks } = JSON.parse(await ws.sidenote('pull'));
  ws.write('plan.md', ws.read('plan.md').replace('is small', 'is 5,000'));
  ws.write('other.md', 'Somebody edited here.\n');
  ws.commit();
  await ws.sidenote('progress', ...marks.map(({ ref }) => ref));
  await ws.sidenote('done');
  await ws.sidenote('apply', mine);
  ws.write('plan.md', ws.read('plan.md').replace('See', 'Read'));

  await page.goto(index);
  await press(page, 'Since my last review');
  await r.shows('other.md');
  await main.getByText('No comment asked for this').waitFor();
  await page.getByRole('region', { name: 'Marks with no edit' }).getByText('Reword this').waitFor();
  await r.pickPhrase(main.locator('p'), 'Somebody');
  await r.save('I did not ask for this');
  await r.go('plan.md');
  await main.getByText('Edited after the round').waitFor();
  assert.deepEqual(await main.locator('ins').allTextContents(), ['5,000', 'Ada', 'Read']);
  const reasons = await main.locator('.reasons').allTextContents();
  assert.deepEqual(reasons, ['Mark 03 “How small?”', 'You accepted “Ada”', 'Edited after the round']);
  await main.getByRole('button', { name: /Mark 03/ }).click();
  await r.card('How small?').waitFor();
  await press(page, 'Approve');
  await page.getByText('Approved, with 1 note').waitFor();
});

test('every new tab is open in a redline, and a click shows one alone', async (t) => {
  const r = await reviewChange(t, { 'a.md': '# Install\n', 'mkdocs.yml': 'site_name: A\ndocs_dir: .\n' }, (ws) =>
    ws.write('a.md', '# Install\n\n=== "pip"\n\n    First way.\n\n=== "uv"\n\n    Second way.\n'),
  );
  await r.shows('a.md');
  const open = () => r.main.locator('.tab[open] > summary').allTextContents();
  assert.deepEqual(await open(), ['pip', 'uv']);
  await r.main.getByText('pip').click();
  assert.deepEqual(await open(), ['pip']);
});
