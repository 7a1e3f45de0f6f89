// The extension in real VS Code. code-server runs it on a remote extension host, behind a path prefix.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { GitHub } from './support/github.js';
import { BINARY, createWorkspace, eventually, launchBrowser, waitFor } from './support/index.js';
import { inView, ReviewPage } from './support/review-page.js';
import { START_TIMEOUT_MS, VSCode } from './support/vscode.js';

const filler = Array.from({ length: 60 }, (_, i) => `Filler paragraph number ${i}.\n\n`).join('');
const PLAN = `# Plan\n\n😀 We ship on Monday, whatever happens.\n\n| Step | Owner |\n|---|---|\n| Build | nobody yet |\n\nA closing thought.\n\n${filler}The very end.\n`;

test('VS Code', async (t) => {
  const workspace = createWorkspace(t, {
    'plan.md': PLAN,
    'page.html': '<!doctype html>\n<h1>A web page</h1>\n<p>With a paragraph.</p>\n',
    '.vscode/settings.json': JSON.stringify({ 'sidenote.agentCommand': ['echo', 'x'], 'sidenote.path': BINARY }),
  });
  const hub = await GitHub.start(workspace);
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const code = await VSCode.start(workspace, browser, 'plan.md', { 'sidenote.path': 'no-such-sidenote' });
  const { page } = code;
  const widget = page.locator('.review-widget:visible');
  // The button is enabled a moment after the first key, and Ctrl+Enter does nothing until then.
  const submit = (name) => widget.locator('.monaco-button:not(.disabled):visible', { hasText: name }).click();
  let tab;
  let review;

  await t.test("says how to get a missing binary, and takes no path from the workspace's settings", async () => {
    await code.notification(/"no-such-sidenote" was not found.*make install/).waitFor({ timeout: START_TIMEOUT_MS });
    await code.command('Notifications: Clear All Notifications');
    code.configure({ 'sidenote.path': BINARY });
    const id = await workspace.sidenote('add', 'plan.md', '--line', '1', '-m', 'First');
    await code.counts(1);
    await workspace.sidenote('delete', id);
    await code.counts(0);
  });

  await t.test('opens the preview in the browser, where comments become diagnostics', async () => {
    [tab] = await Promise.all([
      code.context.waitForEvent('page'),
      page.getByRole('button', { name: 'Open Preview in Browser' }).click(),
    ]);
    review = new ReviewPage(t, Object.assign(tab, { errors: [] }));
    tab.on('pageerror', (error) => tab.errors.push(error));
    await review.suggest(review.main.getByText('We ship'), 'Monday', 'Friday');
    await review.pick(review.main.getByRole('cell', { name: 'nobody yet' }));
    await review.save('Who? [run](command:workbench.action.quit)');
    assert.match(tab.url(), /\/proxy\/\d+\//);
    await page.bringToFront();
    await code.counts(2);
    await page.keyboard.press('Control+Shift+M');
    await page.locator('.markers-panel .monaco-list-row', { hasText: /suggests “Friday”.*Ln 3, Col 15/ }).waitFor();
    await code.command('View: Toggle Panel Visibility');
  });

  await t.test('a quick fix applies the suggestion; undo, redo and save do as expected', async () => {
    await code.goTo(3, 16);
    await code.quickFix('Apply suggestion');
    await code.counts(1);
    await review.main.getByText('We ship on Friday').waitFor();
    await page.keyboard.press('Control+Z');
    await code.counts(2);
    await page.keyboard.press('Control+Y');
    await code.counts(1);
    assert.equal((await workspace.list()).length, 2);
    await page.keyboard.press('Control+S');
    await eventually(async () => assert.equal((await workspace.list()).length, 1));
    assert.equal(workspace.read('plan.md'), PLAN.replace('Monday', 'Friday'));
  });

  await t.test("shows a comment's link as text, and offers no agent that the workspace names", async () => {
    await code.goTo(7, 14);
    await code.command('Show or Focus Hover');
    const hover = page.locator('.monaco-hover:visible', { hasText: 'For the agent to resolve' });
    await hover.waitFor();
    assert.match(await hover.locator('.markdown-hover').innerText(), /\[run\]\(command:workbench/);
    assert.equal(await hover.locator('a[data-href^="command:"]').count(), 0);
    await page.keyboard.press('Escape');
    const menu = await code.quickFixes('Resolve comment');
    assert.equal(await menu.filter({ hasText: 'Ask the agent' }).count(), 0);
    await page.keyboard.press('Escape');
  });

  await t.test('replies in a thread, sends, and resolves', async () => {
    await code.command('Comments: Expand Unresolved Comments');
    await widget.locator('.comment-body', { hasText: 'Who? [run](command:' }).waitFor();
    await widget.locator('.review-thread-reply-button').click();
    await page.keyboard.type('I will.');
    await submit('Reply');
    await widget.locator('.comment-body', { hasText: 'I will.' }).waitFor();
    await review.cards.getByText('I will.').waitFor();

    await code.command('Sidenote: Send Comments to the Agent');
    await code.notification('Sent 1 comment to the agent').waitFor();
    await widget.getByRole('button', { name: 'Resolve', exact: true }).click();
    await code.counts(0);
    assert.deepEqual(await workspace.list(), []);
  });

  await t.test("approves, and shows the agent's answer", async () => {
    await code.command('Sidenote: Approve');
    await code.notification('Approved plan.md').waitFor();
    assert.equal(JSON.parse(await workspace.sidenote('pull')).verdict, 'approved');
    await workspace.sidenote('done', '-m', 'On my way.');
    // It is the fourth in quick succession, and VS Code shows only three of those as toasts.
    await code.command('Notifications: Show Notifications');
    await code.notification('The agent says: On my way.').waitFor();
    await code.command('Notifications: Clear All Notifications');
  });

  await t.test('reopens a resolved thread with a reply', async () => {
    await code.command('Comments: Expand All Comments');
    const resolved = widget.filter({ hasText: 'I will.' });
    await resolved.locator('.review-thread-reply-button').click();
    await page.keyboard.type('Not yet.');
    await submit('Reply and Reopen');
    await code.counts(1);
    assert.equal((await workspace.list())[0].replies.at(-1).comment, 'Not yet.');
    await resolved.getByRole('button', { name: 'Resolve', exact: true }).click();
    await code.counts(0);
    await code.command('Comments: Collapse All Comments');
  });

  await t.test("a thread's button applies the wording that it shows", async () => {
    const id = await workspace.sidenote('add', 'plan.md', '--quote', 'happens', '--suggest', 'comes');
    await code.counts(1);
    await eventually(async () => {
      await code.command('Comments: Expand Unresolved Comments');
      await widget.getByRole('button', { name: 'Apply Suggestion' }).click({ timeout: 2000 });
    });
    await code.counts(0);
    await review.main.getByText('whatever comes').waitFor();
    await code.goTo(1, 1);
    await page.keyboard.press('Control+Z');
    await code.counts(1);
    await workspace.sidenote('delete', id);
    await code.counts(0);
  });

  await t.test('saves for the page, when unsaved text blocks Send', async () => {
    const before = workspace.read('plan.md');
    const id = await workspace.sidenote('add', 'plan.md', '--line', '1', '-m', 'A better title');
    await code.goTo(1, 3);
    await page.keyboard.type('Z');
    await tab.bringToFront();
    await tab.locator('#unsaved').waitFor();
    await tab.locator('#send').click();
    await tab.getByRole('button', { name: 'Save and send' }).click();
    await tab.getByText('Sent 1 comment').waitFor();
    assert.equal(workspace.read('plan.md'), before.replace('# ', '# Z'));
    await page.bringToFront();
    await page.keyboard.press('Backspace');
    await page.keyboard.press('Control+S');
    await workspace.sidenote('delete', id);
    await eventually(() => assert.equal(workspace.read('plan.md'), before));
  });

  await t.test('starts a thread on a selection, and suggests a wording', async () => {
    await code.goTo(9, 3);
    await page.keyboard.press('Control+Shift+ArrowRight');
    await code.command('Sidenote: Comment on Selection');
    await widget.locator('.monaco-editor.focused').waitFor();
    await page.keyboard.type('Closing what?');
    workspace.write(
      'plan.md',
      workspace.read('plan.md').replace('A closing', 'The agent wrote this meanwhile.\n\nAnd now a closing'),
    );
    await page.locator('.view-line', { hasText: 'meanwhile' }).waitFor();
    await submit('Comment');
    await code.counts(1);

    await code.goTo(1, 4);
    await code.command('Sidenote: Suggest Wording for Selection');
    await page.getByText('As the text should read').waitFor();
    await page.keyboard.type('The plan');
    await page.keyboard.press('Enter');
    await code.counts(2);
    const listed = (await workspace.list()).map(({ anchor, comment, after }) => [anchor.quote, comment || after]);
    assert.deepEqual(listed, [
      ['Plan', 'The plan'],
      ['closing', 'Closing what?'],
    ]);
  });

  await t.test('asks before it saves a gutter comment whose file changed meanwhile', async () => {
    await code.command('Comments: Collapse All Comments');
    await code.goTo(15, 1);
    await code.command('Comments: Add Comment on Current Selection');
    await widget.locator('.monaco-editor.focused').waitFor();
    await page.keyboard.type('Padding');
    workspace.write('plan.md', workspace.read('plan.md').replace('meanwhile', 'later'));
    await page.locator('.view-line', { hasText: 'later' }).waitFor();
    await submit('Comment');
    const dialog = page.getByRole('dialog').filter({ hasText: 'Filler paragraph number 1.' });
    await dialog.getByRole('button', { name: 'Yes' }).click();
    await code.counts(3);
    assert.equal((await workspace.list())[2].anchor.quote, 'Filler paragraph number 1.');
  });

  await t.test('shows the preview beside the editor, following the cursor and the document', async () => {
    await tab.close();
    await page.getByRole('button', { name: 'Open Preview Beside the Editor' }).click();
    const frame = await waitFor('the panel', () => page.frames().find((f) => f.url().includes('/proxy/')));
    const end = frame.getByRole('main').getByText('The very end.');
    await end.waitFor();
    assert.equal(await inView(end), false);
    await code.goTo(workspace.read('plan.md').split('\n').length - 1, 1);
    await waitFor('the end of the page', () => inView(end));

    await code.open('page.html');
    const inner = await waitFor('the HTML file', () => frame.childFrames()[0]);
    await inner.locator('sidenote-overlay').waitFor({ state: 'attached' });
    await inner.getByText('With a paragraph.').click({ button: 'right' });
    await frame.getByRole('textbox', { name: 'Comment' }).fill('In HTML too');
    await page.keyboard.press('Control+Enter');
    await code.counts(4);
  });

  await t.test('takes the comments along when a file is renamed', async () => {
    await page.locator('.view-line', { hasText: 'A web page' }).click(); // The panel has the keyboard.
    await code.command('File: Focus on Files Explorer');
    await page.locator('.explorer-folders-view').getByText('plan.md', { exact: true }).click();
    await page.keyboard.press('F2');
    await page.locator('.explorer-folders-view input').fill('roadmap.md');
    await page.keyboard.press('Enter');
    await waitFor('the threads to move', async () => (await workspace.list('roadmap.md').catch(() => [])).length === 3);
    const places = (await workspace.list()).map(({ file, anchor }) => `${file} ${anchor.state}`);
    assert.deepEqual(places, ['page.html exact', ...Array(3).fill('roadmap.md exact')]);
  });

  await t.test("shares the open file's comments, and says who can read them", async () => {
    await code.open('roadmap.md');
    await code.command("Sidenote: Share This File's Comments Through Git");
    await code.notification(/Shared \d+ threads on roadmap.md. Whoever can read/).waitFor();
    const shared = (await workspace.list()).map((thread) => thread.shared);
    assert.deepEqual(shared, [false, true, true, true]);
  });

  await t.test("shows a notebook's comments on their cells, applies one, and starts another", async () => {
    const cell = (...source) => ({ cell_type: 'code', execution_count: null, metadata: {}, outputs: [], source });
    const cells = [cell('import os'), cell('rate = 1\n', 'print("rate", rate)')];
    workspace.write('sums.ipynb', JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 }, null, 1));
    await workspace.sidenote('add', 'sums.ipynb', '--quote', '"rate"', '--suggest', '"Rate:"', '-m', 'A label');
    await code.counts(5);
    await code.open('sums.ipynb');
    const second = page.locator('.notebook-editor .code-cell-row', { hasText: 'print(' });
    await second.locator('.squiggly-info').waitFor();
    await second.locator('.cell-status-item', { hasText: 'A label' }).waitFor();
    await second.locator('.view-line', { hasText: 'print(' }).click({ position: { x: 70, y: 8 } });
    await code.quickFix('Apply suggestion');
    await second.locator('.view-line', { hasText: 'Rate:' }).waitFor();
    assert.deepEqual(JSON.parse(workspace.read('sums.ipynb')).cells[1].source, ['rate = 1\n', 'print("Rate:", rate)']);
    await code.counts(4);

    await second.locator('.view-line', { hasText: 'rate = 1' }).click();
    await code.command('Sidenote: Suggest Wording for Selection');
    const input = page.locator('.quick-input-box input');
    await eventually(async () => assert.equal(await input.inputValue(), 'rate = 1'));
    await input.fill('rate = 2');
    await input.press('Enter');
    await code.counts(5);
    const [{ anchor }] = await workspace.list('sums.ipynb');
    assert.deepEqual([anchor.quote, anchor.cell, anchor.cellLine], ['rate = 1', 2, 1]);
  });

  await t.test("pulls a pull request's review", async () => {
    workspace.git('commit', '--quiet', '--allow-empty', '--message=Start');
    workspace.git('switch', '--quiet', '--create', 'feature');
    workspace.git('add', 'roadmap.md');
    workspace.git('commit', '--quiet', '--message=Plan');
    workspace.git('push', '--quiet', 'origin', 'main', 'feature');
    const open = (await workspace.list()).length;
    hub.comment(hub.open('feature'), 'bob', { path: 'roadmap.md', line: 1, body: 'A better title?' });
    await code.command("Sidenote: Pull the Pull Request's Review");
    await code.notification(/Pull request 1: 1 new thread/).waitFor();
    await code.counts(open + 1);
  });

  await t.test('reviews the current branch', async () => {
    const [branch] = await Promise.all([
      code.context.waitForEvent('page'),
      code.command('Sidenote: Review the Current Branch'),
    ]);
    await branch.getByText('Against main').waitFor();
    await branch.getByRole('link', { name: 'added roadmap.md' }).waitFor();
  });
});
