// The whole loop on a long, real document: the browser, Neovim and the CLI must agree at every step.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { createWorkspace, eventually, launchBrowser, openPage, REPO, USER, waitFor } from './support/index.js';
import { NEOVIMS, Neovim } from './support/neovim.js';
import { inView, ReviewPage } from './support/review-page.js';

const FILE = 'docs/manual.md';
const docs = path.join(REPO, 'docs');
const MANUAL = readdirSync(docs)
  .filter((name) => name.endsWith('.md'))
  .map((name) => readFileSync(path.join(docs, name), 'utf8'))
  .join('\n');

const browser = await launchBrowser();
after(() => browser.close());

const lineOf = (text) => MANUAL.slice(0, MANUAL.indexOf(text)).split('\n').length;
const standsOnce = (text) => MANUAL.split(text).length === 2;

/** The manual changes, so the targets are found in it: its last plain table cell, and a phrase in its middle. */
async function targets(main) {
  const cells = await main.locator('td:not(:has(*))').allTextContents();
  const cell = cells.findLast((text) => text.length > 12 && standsOnce(text) && standsOnce(`| ${text} |`));
  const openings = await main.locator('p').evaluateAll((all) => all.map((p) => p.firstChild?.data ?? ''));
  const phrases = openings
    .map((text) => text.match(/(?<= )[a-z]+ [a-z]+ [a-z]+(?= )/)?.[0])
    .filter((text) => text && standsOnce(text));
  return { cell, phrase: phrases[phrases.length >> 1] };
}

for (const program of NEOVIMS) {
  test(`${program}: from a comment in the browser to a saved edit`, async (t) => {
    const workspace = createWorkspace(t, { [FILE]: MANUAL });
    const nvim = await Neovim.start(workspace, program, FILE);
    await nvim.attached();
    const page = await openPage(t, browser, await nvim.preview());
    const review = new ReviewPage(t, page);
    const { main, cards } = review;
    await review.ready();
    await page.evaluate(() => {
      window.neverReloaded = true;
    });
    const { cell, phrase } = await targets(main);
    const paragraph = main.locator('p', { hasText: phrase });
    const WORDING = 'reads 😀 better';
    const edited = MANUAL.replace(phrase, WORDING);

    /** The editor underlines exactly these texts, and the CLI gives the same ranges in the file. */
    const agree = async (inEditor, onDisk = inEditor) => {
      const where = (texts) => texts.map((text) => [lineOf(text), text]).sort((a, b) => a[0] - b[0]);
      await eventually(async () =>
        assert.deepEqual(
          (await nvim.diagnostics()).map((d) => [d.line, d.text]),
          where(inEditor),
        ),
      );
      await eventually(async () => {
        const bytes = Buffer.from(workspace.read(FILE));
        const listed = (await workspace.list()).map(({ anchor }) => [
          anchor.line,
          bytes.toString('utf8', anchor.start, anchor.end),
        ]);
        assert.deepEqual(listed, where(onDisk));
      });
    };
    const diagnosticOn = async (text) => (await nvim.diagnostics()).find((d) => d.text === text);

    await t.test('a right-click on a table cell leaves a comment', async () => {
      await review.pick(main.getByRole('cell', { name: cell, exact: true }));
      await review.save('Is this still true?');
      await agree([cell]);
      const [thread] = await workspace.list();
      const diagnostic = await diagnosticOn(cell);
      assert.deepEqual([diagnostic.id, diagnostic.severity], [thread.id, 'INFO']);
      assert.equal(diagnostic.message, `${USER.name}: Is this still true?`);
    });

    await t.test('a selected phrase gets a suggestion', async () => {
      await review.suggest(paragraph, phrase, WORDING);
      await agree([phrase, cell]);
    });

    await t.test('a code action applies it, and the page follows the unsaved buffer', async () => {
      await nvim.codeAction(await diagnosticOn(phrase), /^Apply/);
      await agree([cell], [phrase, cell]);
      assert.equal(await nvim.text(), edited);
      await main.getByText(WORDING).first().waitFor();
      assert.equal(workspace.read(FILE), MANUAL);
    });

    await t.test('undo brings the comment back, and redo hides it', async () => {
      await nvim.keys('u');
      await agree([phrase, cell]);
      await paragraph.waitFor();
      await nvim.keys('<C-r>');
      await agree([cell], [phrase, cell]);
    });

    await t.test('saving resolves it', async () => {
      await nvim.keys(':write<CR>');
      await agree([cell]);
      assert.equal(workspace.read(FILE), edited);
      const resolved = (await workspace.list('--all')).find(({ type }) => type === 'text');
      assert.deepEqual([resolved.status, resolved.resolver.email], ['resolved', USER.email]);
      await review.counts(1);
    });

    await t.test('the page follows the cursor', async () => {
      await nvim.keys('gg');
      await waitFor('the top of the page', () => inView(main.getByRole('heading').first()));
      await nvim.keys(`${lineOf(cell)}G`);
      await waitFor('the cell', () => inView(main.getByRole('cell', { name: cell, exact: true })));
    });

    await t.test('a reply from the editor reaches the page', async () => {
      await nvim.keys(':Sidenote reply It is.<CR>');
      await cards.getByText('It is.').waitFor();
      assert.deepEqual(
        (await workspace.list())[0].replies.map((reply) => reply.comment),
        ['It is.'],
      );
    });

    await t.test('"Open in editor" jumps to the range', async () => {
      await nvim.keys(':enew<CR>');
      await cards.getByText('It is.').click();
      await cards.getByRole('button', { name: 'Open in editor' }).click();
      await eventually(async () => {
        const { line, col } = await diagnosticOn(cell);
        assert.deepEqual(await nvim.lua('return vim.api.nvim_win_get_cursor(0)'), [line, col]);
      });
    });

    await t.test('accepting in the page goes through the buffer', async () => {
      await workspace.sidenote('add', FILE, '--quote', WORDING, '--suggest', 'reads best');
      await cards.getByRole('button', { name: 'Accept' }).click();
      await eventually(async () => assert.equal(await nvim.text(), MANUAL.replace(phrase, 'reads best')));
      assert.equal(workspace.read(FILE), edited);
    });

    assert.ok(await page.evaluate(() => window.neverReloaded));

    await t.test('the page follows the active document', async () => {
      workspace.write('other.md', '# Another document\n');
      await nvim.keys(':split other.md<CR>');
      await main.getByRole('heading', { name: 'Another document' }).waitFor();
    });
  });
}

test('when unsaved text blocks Send, the page has the editor save it', async (t) => {
  const workspace = createWorkspace(t, { 'a.md': 'We ship soon.\n' });
  await workspace.sidenote('add', 'a.md', '--quote', 'soon', '-m', 'When?');
  const nvim = await Neovim.start(workspace, NEOVIMS[0], 'a.md');
  await nvim.attached();
  const review = new ReviewPage(t, await openPage(t, browser, await nvim.preview()));
  await review.counts(1);
  await nvim.keys('A Really.<Esc>');
  await review.main.getByText('Really.').waitFor();
  await review.send.click();
  await review.page.getByRole('button', { name: 'Save and send' }).click();
  await review.page.getByText('Waiting for the agent').waitFor();
  assert.equal(workspace.read('a.md'), 'We ship soon. Really.\n');
});
