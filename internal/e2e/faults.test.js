import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { chmodSync, copyFileSync, existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';
import { BINARY, createWorkspace, eventually, waitFor } from './support/index.js';
import { connectAgent } from './support/mcp.js';
import { shareBrowser } from './support/review-page.js';

const review = shareBrowser();
const PLAN = '# Plan\n\nWe ship in spring.\n\nThe budget is small.\n';

test('eight writers, killed at random moments, lose no acknowledged record', async (t) => {
  const reviewer = await review(t, { 'plan.md': PLAN });
  const { ws } = reviewer;
  // The page's own request, for the browser's writers to repeat.
  await reviewer.pick(reviewer.main.getByText('We ship'));
  const [request] = await Promise.all([reviewer.page.waitForRequest(/api\/add/), reviewer.save('first')]);
  await reviewer.server.stop();

  // Each starts a process, and gives `write`, which resolves once a comment is acknowledged, and `kill`.
  const faces = {
    async browser() {
      const server = await ws.open('plan.md');
      const call = new URL(request.url());
      call.port = new URL(server.url).port;
      const headers = { 'Sidenote-Token': request.headers()['sidenote-token'] };
      const write = async (comment) => {
        const body = JSON.stringify({ ...request.postDataJSON(), id: crypto.randomUUID(), comment });
        const response = await fetch(call, { method: 'POST', headers, body });
        assert.equal(response.status, 200, await response.text());
      };
      return { write, kill: () => server.stop('SIGKILL') };
    },
    async editor() {
      const server = spawn(BINARY, ['lsp'], { cwd: ws.root, env: ws.env, stdio: ['pipe', 'pipe', 'inherit'] });
      const kill = () => server.kill('SIGKILL');
      ws.onClose(kill);
      const reader = new StreamMessageReader(server.stdout);
      reader.partialMessageTimeout = 0; // Else half a message from a killed server keeps a timer going for ever.
      const rpc = createMessageConnection(reader, new StreamMessageWriter(server.stdin));
      server.stdin.on('error', () => {}); // Writing to it as it dies is the point.
      server.on('close', () => rpc.dispose());
      rpc.listen();
      await rpc.sendRequest('initialize', { processId: null, rootUri: `${pathToFileURL(ws.root)}`, capabilities: {} });
      await rpc.sendNotification('initialized', {});
      const range = { start: { line: 2, character: 3 }, end: { line: 2, character: 7 } };
      const write = (comment) =>
        rpc.sendRequest('workspace/executeCommand', {
          command: 'sidenote.comment',
          arguments: [`${pathToFileURL(ws.path('plan.md'))}`, { range, comment }],
        });
      return { write, kill };
    },
    async mcp() {
      const agent = await connectAgent(ws);
      return { write: (comment) => agent.call('add', { file: 'plan.md', line: 5, comment }), kill: agent.kill };
    },
    async cli() {
      let running;
      const write = async (comment) => {
        running = ws.spawn(BINARY, ['add', 'plan.md', '--line', '1', '-m', comment]);
        assert.equal((await running.exited).code, 0, running.stderr);
      };
      return { write, kill: () => running.stop('SIGKILL') };
    },
  };

  let seed = 7;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const acknowledged = [];
  const writer = async (face, number) => {
    for (let life = 0; life < 5; life++) {
      const { write, kill } = await faces[face]();
      let killed = false;
      let death;
      for (let n = 0; !killed; n++) {
        const comment = `${face} ${number}.${life}.${n} ${'x'.repeat(random() * 9000)}`;
        try {
          await write(comment);
          acknowledged.push(comment);
        } catch (error) {
          if (!killed) throw error;
        }
        death ??= sleep(random() * 120).then(() => {
          killed = true;
          return kill();
        });
      }
      await death;
    }
  };
  await Promise.all(Object.keys(faces).flatMap((face) => [writer(face, 1), writer(face, 2)]));

  const stored = (await ws.list()).map(({ comment }) => comment);
  assert.ok(acknowledged.length >= 40);
  assert.deepEqual(
    acknowledged.filter((comment) => !stored.includes(comment)),
    [],
  );
  assert.equal(new Set(stored).size, stored.length);
  await ws.sidenote('add', 'plan.md', '--line', '1', '-m', 'the lock is free');
});

test('a read-only folder reports the failure, and can still be read', async (t) => {
  const ws = createWorkspace(t, { 'docs/plan.md': PLAN, 'docs/new.md': PLAN });
  const id = await ws.sidenote('add', 'docs/plan.md', '--quote', 'spring', '--suggest', 'March');
  // Root may write anywhere, so then the binary runs as nobody, from a place that nobody can reach.
  const binary = path.join(ws.scratch, 'sidenote');
  copyFileSync(BINARY, binary);
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const run = (...args) => ws.spawn(binary, args, user).exited;
  await ws.sidenote('share', 'docs/plan.md', 'docs/new.md');
  await ws.spawn('chmod', ['-R', 'a+rwX', ws.scratch]).exited;
  for (const name of ['plan', 'new']) chmodSync(ws.path(`docs/feedback-${name}.jsonl`), 0o444);
  chmodSync(ws.path('docs'), 0o555);
  ws.onClose(() => chmodSync(ws.path('docs'), 0o755));

  for (const args of [
    ['add', 'docs/new.md', '--line', '1', '-m', 'x'],
    ['reply', id, 'x'],
    ['apply', id],
  ]) {
    const { code, stdout, stderr } = await run(...args);
    assert.deepEqual([code, stdout], [1, '']);
    assert.match(stderr, /^sidenote: .*docs\/.*permission denied\n$/);
  }
  assert.equal(ws.read('docs/plan.md'), PLAN);
  assert.equal(JSON.parse((await run('list', '--json')).stdout).threads.length, 1);
});

test('the page follows a checkout, a stash and the merge of two clones', async (t) => {
  const reviewer = await review(t, { 'docs/plan.md': PLAN }, { comments: [{ line: 3, comment: 'Shared' }] });
  const { ws, ids } = reviewer;
  const commit = (...where) => {
    ws.git(...where, 'add', '--all');
    ws.git(...where, 'commit', '--quiet', '--message=Review');
  };
  const shows = async (...comments) => {
    await reviewer.counts(comments.length);
    for (const comment of comments) await reviewer.card(comment).waitFor();
  };
  await ws.sidenote('share', 'docs/plan.md');
  commit();
  await shows('Shared');

  ws.git('checkout', '--quiet', '-b', 'empty');
  ws.git('rm', '--quiet', '-r', 'docs');
  commit();
  assert.ok(!existsSync(ws.path('docs')));
  await shows();
  ws.git('checkout', '--quiet', 'main');
  await shows('Shared');

  await ws.sidenote('add', 'docs/plan.md', '--line', '5', '-m', 'Ours');
  await shows('Shared', 'Ours');
  ws.git('stash', '--quiet');
  assert.doesNotMatch(ws.read('docs/feedback-plan.jsonl'), /Ours/);
  await reviewer.page.reload();
  await shows('Shared', 'Ours');
  ws.git('stash', 'pop', '--quiet');
  await shows('Shared', 'Ours');

  const clone = path.join(ws.scratch, 'clone');
  ws.git('clone', '--quiet', '.', clone);
  await ws.sidenote('reply', ids[0], 'Answered here');
  commit();
  await ws.sidenote('add', path.join(clone, 'docs/plan.md'), '--line', '1', '-m', 'Theirs');
  await ws.sidenote('edit', '--root', clone, ids[0], 'Shared, and edited there');
  commit('-C', clone);
  ws.git('pull', '--quiet', '--no-rebase', '--no-edit', clone, 'main');
  await shows('Theirs', 'edited there', 'Ours');
  await reviewer.card('Answered here').waitFor();
  await reviewer.pick(reviewer.main.getByText('The budget'));
  await reviewer.save('After the merge');
  const { stdout, stderr } = await ws.run(['list', '--json']);
  assert.deepEqual(
    [JSON.parse(stdout).threads.map(({ anchor }) => anchor.state), stderr],
    [Array(4).fill('exact'), ''],
  );
});

test('a comment deleted in the browser while the CLI appends stays deleted after a restart', async (t) => {
  const reviewer = await review(t, { 'plan.md': PLAN }, { comments: [{ line: 1, comment: 'Doomed' }] });
  const { ws } = reviewer;
  await reviewer.card('Doomed').click();
  const adds = ['3', '5', '3', '5'].map((line) => ws.sidenote('add', 'plan.md', '--line', line, '-m', 'Kept'));
  await Promise.all([...adds, reviewer.card('Doomed').getByRole('button', { name: 'Delete' }).click()]);
  await waitFor('the deletion', async () => (await ws.list()).length === 4);
  await reviewer.server.stop('SIGKILL');
  const again = await reviewer.open((await ws.open('plan.md')).url);
  await eventually(async () => assert.deepEqual([await again.cards.count(), await again.card('Kept').count()], [4, 4]));
});

test('the demo serves its sample with comments waiting', async (t) => {
  const ws = createWorkspace(t, {});
  const demo = ws.spawn(BINARY, ['demo'], { env: { TMPDIR: ws.scratch } });
  const [, sample] = await demo.printed(/The sample is (.*)\n[\s\S]*serving at [\s\S]*4 comments are already waiting/);
  assert.deepEqual(
    (await ws.list(sample)).map(({ anchor }) => anchor.state),
    Array(4).fill('exact'),
  );
  const { files } = JSON.parse(await ws.sidenote('changes', '--json', '--root', sample.replace('plan.md', '')));
  assert.deepEqual(
    files.map(({ file, blocks }) => `${file} ${blocks.length > 2}`),
    ['plan.md true', 'sync.py true'],
  );
});

test('a second demo goes on with the first, and starts afresh once its folder is gone', async (t) => {
  const ws = createWorkspace(t, {});
  const demo = async () => {
    const program = ws.spawn(BINARY, ['demo'], { env: { TMPDIR: ws.scratch } });
    const [, sample] = await program.printed(/The sample is (.*)\n[\s\S]*serving at/);
    await program.stop();
    return sample;
  };
  const first = await demo();
  await ws.sidenote('add', first, '--quote', 'Unknown', '-m', 'Mine');
  assert.equal(await demo(), first);
  assert.equal((await ws.list(first)).length, 5);
  rmSync(first);
  assert.equal((await ws.list(await demo())).length, 4);
});
