import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { launchBrowser, openPage } from './support/browser.js';
import { BINARY, createWorkspace } from './support/index.js';
import { PLAN, press, ReviewPage } from './support/review-page.js';

let browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

const visit = async (t, url) => new ReviewPage(t, await openPage(t, browser, url));
const served = async (program) => (await program.printed(/serving at (\S+)\s/))[1];
const say = (page, text) => page.getByRole('textbox', { name: 'Message for the agent' }).fill(text);

test('a plan is sent back, comes again in the same tab with its changes marked, and is approved', async (t) => {
  const ws = createWorkspace(t);
  const opened = path.join(ws.scratch, 'opened');
  writeFileSync(`${opened}.sh`, `#!/bin/sh\ntouch '${opened}'\n`, { mode: 0o755 });
  const hook = (plan, ...flags) => {
    const program = ws.spawn(BINARY, ['hook', 'claude', ...flags], { env: { BROWSER: `${opened}.sh` } });
    const input = { session_id: 's', cwd: ws.root, tool_name: 'ExitPlanMode', tool_input: { plan } };
    program.child.stdin.end(JSON.stringify(input));
    return program;
  };
  const decision = async (program) => JSON.parse((await program.exited).stdout).hookSpecificOutput.decision;
  const plan = `# Launch\n\nWe ship in spring.\n\nThe budget is small.\n\n${PLAN}`;

  const first = hook(plan, '--no-browser');
  const reviewer = await visit(t, await served(first));
  const { page, main } = reviewer;
  await page.getByText('Claude Code waits for your verdict').waitFor();
  await reviewer.pick(main.getByText('We ship in spring'));
  await reviewer.save('Which month?');
  await press(page, 'More');
  await press(page, 'Comment on the whole file');
  await page.getByRole('dialog').getByRole('textbox').fill('Too long');
  await page.keyboard.press('Escape');
  await press(page, 'Approve');
  await page.getByText('1 draft would not go with the approval').waitFor();
  await press(page, 'More');
  await press(page, 'Comment on the whole file');
  await page.keyboard.press('Control+Enter');
  await page.getByRole('article').first().getByText('On the whole file').waitFor();
  await say(page, 'Nearly there.');
  await press(page, 'Send');
  const { behavior, message } = await decision(first);
  assert.equal(behavior, 'deny');
  assert.match(message, /Nearly there\.[\s\S]*Too long[\s\S]*Line 3, on "We ship in spring\.":\n> Which month\?/);
  await page.getByText('The agent has your answer').waitFor();

  const revised = plan.replace('in spring', 'in March');
  const second = hook(revised);
  await page.getByText('waits for your verdict · 1 block changed').waitFor();
  assert.deepEqual(await main.locator('.revised').allTextContents(), ['We ship in March.']);
  await press(page.getByRole('article').filter({ hasText: 'Which month?' }), 'Resolve');
  await page.locator('#send[data-count="1"]').waitFor();
  await press(page, 'Approve');
  const { updatedInput } = await decision(second);
  assert.ok(updatedInput.plan.startsWith(revised.trimEnd()));
  assert.match(updatedInput.plan, /Notes from the user[\s\S]*Too long/);
  assert.doesNotMatch(updatedInput.plan, /Which month/);
  assert.ok(!existsSync(opened), 'a second tab was opened');
  assert.equal(ws.git('status', '--porcelain'), '');
  page.errors.length = 0; // It tries to reach the server that has stopped.
});

test('an ask takes over an idle tab, and a file that changed out of sight is not approved', async (t) => {
  const ws = createWorkspace(t, { 'a.md': '# A\n\nOne.\n', 'b.md': '# B\n\nWe ship in spring.\n', 'c.md': '# C\n' });
  const { url } = await ws.open('c.md');
  const { page, main } = await visit(t, url);
  await page.getByRole('button', { name: 'Approve' }).waitFor();
  const ask = ws.spawn(BINARY, ['ask', 'b.md', 'a.md', '--no-browser']);
  assert.equal(await served(ask), url.replace('c.md', 'b.md'));
  await main.getByText('We ship in spring').waitFor();
  await page.getByText('The agent waits for your verdict').waitFor();
  await page.goto(url.replace('c.md', 'a.md'));
  await page.getByText('The agent waits for your verdict').waitFor();
  ws.write('b.md', '# B\n\nWe ship in autumn.\n');
  await press(page, 'Approve');
  await page.getByText('Not approved: b.md has changed').waitFor();
  assert.equal(await main.locator('ins').textContent(), 'autumn');
  await press(page, 'Approve');
  const { code, stdout } = await ask.exited;
  assert.deepEqual([code, Object.keys(JSON.parse(stdout).approved)], [0, ['a.md', 'b.md']]);

  await say(page, 'Now <b>shorter</b>.');
  await press(page, 'Send');
  await page.getByText('Waiting for the agent: your message').waitFor();
  assert.equal(JSON.parse(await ws.sidenote('pull')).message, 'Now <b>shorter</b>.');
  await ws.sidenote('done', '-m', 'Cut <i>a third</i>.');
  await page.getByText('The agent says: Cut <i>a third</i>.').waitFor();
});

test('a killed ask loses nothing, and a hook that crashes decides nothing', async (t) => {
  const ws = createWorkspace(t, { 'a.md': '# A\n' });
  const doomed = ws.spawn(BINARY, ['ask', 'a.md', '--no-browser']);
  await served(doomed);
  doomed.child.kill('SIGKILL');
  await doomed.exited;
  await ws.sidenote('approve');
  assert.equal(JSON.parse(await ws.sidenote('ask', 'a.md', '--no-browser')).verdict, 'approved');

  const hook = ws.spawn(BINARY, ['hook', 'claude', '--no-browser']);
  hook.child.stdin.end(JSON.stringify({ session_id: 's', tool_name: 'ExitPlanMode', tool_input: { plan: '# P' } }));
  await served(hook);
  // Like a panic, this signal has a Go program print its stacks and exit 2.
  const { stdout: worker } = await ws.spawn('sh', ['-c', `cat /proc/${hook.child.pid}/task/*/children`]).exited;
  process.kill(Number(worker), 'SIGQUIT');
  const { code, stdout, stderr } = await hook.exited;
  assert.deepEqual([code, stdout], [0, '']);
  assert.match(stderr, /exit status 2/);
});
