// Nothing is lost to git or published by accident, under a running page and editor.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, renameSync } from 'node:fs';
import { test } from 'node:test';
import { startMock } from './support/dev-server.js';
import { createWorkspace, eventually } from './support/index.js';
import { connectAgent } from './support/mcp.js';
import { NEOVIMS, Neovim } from './support/neovim.js';
import { PLAN, press, shareBrowser } from './support/review-page.js';

const review = shareBrowser();
const GUIDE = '# Guide\n\nInstall the tool first.\n\nThen run it twice, and read what it prints.\n';

test('threads outlast git, go with their branch, and follow a rename', async (t) => {
  const r = await review(t, { 'docs/guide.md': GUIDE, 'plan.md': PLAN }, { committed: true });
  const nvim = await Neovim.start(r.ws, NEOVIMS.at(-1), 'docs/guide.md');
  await nvim.attached();
  const everywhere = async (count) => {
    await r.counts(count);
    await eventually(async () => assert.equal((await nvim.diagnostics()).length, count));
    assert.equal((await r.ws.list()).length, count);
  };
  await r.pickPhrase(r.main.getByText('Install'), 'the tool');
  await r.save('Which tool?');
  assert.equal(r.ws.git('status', '--porcelain'), '');

  const waiting = r.ws.run(['wait']);
  r.ws.git('clean', '-fdx');
  await r.ws.sidenote('add', 'docs/guide.md', '--quote', 'twice', '-m', 'Why twice?');
  await everywhere(2);
  // The server is about to announce itself again, and git cannot remove a folder that is being written to.
  await eventually(() => assert.ok(readdirSync(r.ws.path('.sidenote/live')).some((name) => name.endsWith('.json'))));
  r.ws.git('stash', '--all');
  await r.send.click();
  assert.equal((await waiting).code, 0, 'the waiting agent was told that the review is over');

  r.ws.git('checkout', '--quiet', '-b', 'work');
  r.ws.commit();
  await r.ws.sidenote('add', 'docs/guide.md', '--line', '1', '-m', 'On the branch');
  await everywhere(3);
  r.ws.git('checkout', '--quiet', 'main');
  await everywhere(2);

  await r.pick(r.main.getByRole('heading'));
  await r.box.fill('Half a thought');
  renameSync(r.ws.path('docs'), r.ws.path('manual'));
  await r.page.waitForURL(/file=manual\/guide\.md/);
  await r.highlights('comment', ['the tool', 'twice']);
  assert.equal(await r.box.inputValue(), 'Half a thought');
  await r.save();
  await nvim.keys(':edit manual/guide.md<CR>');
  await everywhere(3);
  const { marks } = JSON.parse(await r.ws.sidenote('pull'));
  assert.deepEqual(
    marks.map((mark) => mark.address),
    ['manual/guide.md:3:9', 'manual/guide.md:5:13'],
  );
});

test('a built site has no comment until it is shared, and none after the line that sharing names', async (t) => {
  const files = { 'docs/index.md': GUIDE, 'docs/other.md': '# Other\n', 'mkdocs.yml': 'site_name: Guide\n' };
  const r = await review(t, files, { committed: true, comments: [{ quote: 'twice', comment: 'Why twice?' }] });
  const published = async () => {
    const built = await r.ws.spawn('mkdocs', ['build', '--quiet', '--site-dir', '../site']).exited;
    assert.equal(built.code, 0, built.stderr);
    return readdirSync(r.ws.path('../site'), { recursive: true }).filter((name) => name.includes('feedback'));
  };
  assert.deepEqual(await published(), []);

  await press(r.page, 'Private');
  const dialog = r.page.getByRole('dialog');
  const [line] = /exclude_docs: \S+/.exec(await dialog.getByText('MkDocs').textContent());
  await dialog.getByText('name and email address').waitFor();
  await press(dialog, 'Share');
  await r.page.getByRole('button', { name: 'Shared' }).waitFor();
  assert.deepEqual(await published(), ['feedback-index.jsonl']);
  r.ws.write('mkdocs.yml', `site_name: Guide\n${line}\n`);
  assert.deepEqual(await published(), []);

  const nvim = await Neovim.start(r.ws, NEOVIMS[0], 'docs/other.md');
  await nvim.attached();
  await nvim.keys(':Sidenote share<CR>');
  await nvim.message(/Whoever can read the repository/);
  assert.ok(existsSync(r.ws.path('docs/feedback-other.jsonl')));
});

test('Attach again crosses documents, and leaves a private thread private', async (t) => {
  const files = { 'a.md': GUIDE, 'b.md': '# Steps\n\nRun it two times.\n' };
  const r = await review(t, files, { args: ['.'], comments: [{ quote: 'twice', comment: 'Why twice?' }] });
  await r.ws.sidenote('share', 'b.md');
  r.ws.write('a.md', '# Guide\n\nSee [the steps](b.md).\n');
  await r.page.goto(r.server.url.replace('/#', '/?file=a.md#'));
  await r.card('Why twice?').click();
  await press(r.card('Why twice?'), 'Attach again');
  await r.main.getByRole('link').click();
  await r.page.getByText('the text that this comment belongs to').waitFor();
  await r.pickPhrase(r.main.getByText('Run it'), 'two times');
  await r.page.getByRole('button', { name: 'Partly shared' }).waitFor();
  const [{ file, shared, anchor }] = await r.ws.list();
  assert.deepEqual([file, shared, anchor.quote], ['b.md', false, 'two times']);
});

test('a new picture waits for a click, a committed one does not, and a diagram fetches nothing', async (t) => {
  const asked = [];
  const host = await startMock(t, (request, response) => {
    asked.push(request.url);
    response.writeHead(200, { 'Content-Type': 'image/svg+xml' });
    response.end('<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>');
  });
  const at = `http://127.0.0.1:${host.port}`;
  const readme = `# Tool\n\n![badge](${at}/badge)\n`;
  const r = await review(t, { 'README.md': readme }, { committed: true });
  await eventually(() => assert.deepEqual(asked, ['/badge']));

  const diagrams = [
    `flowchart LR\n  A["<img src='${at}/label'>"] --> B["<b style='background:url(${at}/style)'>Bold</b>"]`,
    `flowchart LR\n  A@{ img: "${at}/shape", label: "Shape" }`,
  ];
  const fenced = diagrams.map((diagram) => `\`\`\`mermaid\n${diagram}\n\`\`\`\n`).join('\n');
  r.ws.write('README.md', `${readme}\n![chart](${at}/chart?secret=1)\n\n${fenced}`);
  await r.main.getByText('Bold', { exact: true }).waitFor();
  await eventually(async () => assert.equal(await r.main.locator('pre.drawn, pre[data-problem]').count(), 2));
  assert.deepEqual([...new Set(asked)], ['/badge']);

  const question = r.page.getByText(`new pictures from 127.0.0.1:${host.port}`);
  await question.getByRole('button', { name: 'Not now' }).click();
  r.ws.write('README.md', `${readme}\n![chart](${at}/chart?secret=1)\n\nLater.\n`);
  await r.main.getByText('Later.').waitFor();
  assert.equal(await question.count(), 0);

  await r.page.reload();
  await question.getByRole('button', { name: 'Load them' }).click();
  await eventually(() => assert.deepEqual([...new Set(asked)], ['/badge', '/chart?secret=1']));
});

test('a downloaded HTML file reads the data beside it only after a click', async (t) => {
  const script = "fetch('keys.json').then((r) => r.ok ? r.text() : 'refused').then((text) => out.append(text))";
  const r = await review(t, {
    'download.html': `<p id="out"></p><script>${script}</script>`,
    'keys.json': '"hunter2"',
  });
  await r.frame.getByText('refused').waitFor();
  await r.page.getByText('This page asks to read keys.json').waitFor();
  await press(r.page, 'Allow');
  await r.frame.getByText('hunter2').waitFor();
  assert.equal(await r.page.getByText('asks to read').count(), 0);
});

test('through MCP, an ignored file is out of reach until a person comments on it', async (t) => {
  const ws = createWorkspace(t, { '.gitignore': 'keys.txt\n', 'keys.txt': 'hunter2\n', '.env': 'KEY=hunter2\n' });
  const agent = await connectAgent(ws);
  for (const file of ['.env', 'keys.txt']) {
    const refusal = await agent.refusal('add', { file, line: 1, comment: 'Look' });
    assert.match(refusal, /hidden|ignored/);
    assert.doesNotMatch(refusal, /hunter2/);
  }
  await ws.sidenote('add', 'keys.txt', '--line', '1', '-m', 'Rotate this');
  await agent.call('add', { file: 'keys.txt', line: 1, comment: 'Done' });
  assert.equal((await agent.call('list')).threads.length, 2);
});

test("Accept on a copied folder's card edits the copy alone", async (t) => {
  const r = await review(t, { 'docs/a.md': GUIDE }, { args: ['.'], comments: [{ quote: 'twice', suggest: 'once' }] });
  await r.ws.sidenote('share', 'docs/a.md');
  cpSync(r.ws.path('docs'), r.ws.path('v2'), { recursive: true });
  await r.page.goto(r.server.url.replace('/#', '/?file=v2/a.md#'));
  await r.card('once').click();
  await press(r.card('once'), 'Accept');
  await eventually(() => assert.equal(r.ws.read('v2/a.md'), GUIDE.replace('twice', 'once')));
  assert.equal(r.ws.read('docs/a.md'), GUIDE);
  assert.equal((await r.ws.list('docs/a.md')).length, 1);
});
