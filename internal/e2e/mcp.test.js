import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createWorkspace } from './support/index.js';
import { connectAgent } from './support/mcp.js';

const FILES = { 'my docs/plan.md': '# Plan\n\nWe ship in spring.\n\nThe budget is small.\n\nNobody owns it.\n' };
const file = 'my docs/plan.md';

test('the tools are those of the contract, typed and hinted', async (t) => {
  const { tools, client } = await connectAgent(createWorkspace(t, FILES));
  const verbs = (chosen) => chosen.map(({ name }) => name.replace('sidenote_', '')).sort();
  const all =
    'add apply changes crop defer done fail images list open progress propose pull reply send show status summary wait';
  assert.deepEqual(verbs(tools), all.split(' '));
  const readers = tools.filter(({ annotations }) => annotations.readOnlyHint);
  assert.deepEqual(verbs(readers), ['changes', 'crop', 'images', 'list', 'show', 'status', 'summary', 'wait']);
  for (const { name, outputSchema } of tools) {
    assert.equal(outputSchema?.type, name === 'sidenote_images' ? undefined : 'object', name);
  }
  assert.doesNotMatch(JSON.stringify(tools), /"type":\[|additionalProperties|anyOf/);
  assert.ok(client.getInstructions().length <= 2048, 'Claude Code cuts the instructions');
  assert.match(client.getInstructions(), /Never poll/);
});

test('an agent works a review with every tool', async (t) => {
  const ws = createWorkspace(t, FILES);
  const agent = await connectAgent(ws);
  assert.equal((await agent.call('wait')).state, 'closed');
  const { url } = await agent.call('open', { path: file });
  assert.equal((await fetch(url)).status, 200);
  assert.equal((await agent.call('status')).state, 'idle');
  assert.match(await agent.refusal('open', { path: 'missing.md' }), /missing.md: no such file/);
  assert.match((await agent.call('open', { diff: true })).url, /&diff=base:#token=/);
  assert.match(await agent.refusal('open', { diff: true, base: 'nope' }), /"nope" is not a branch/);
  assert.equal((await agent.call('changes', { paths: [file] })).files[0].blocks[1].after, 'We ship in spring.');
  assert.match(await agent.refusal('pull'), /nothing has been sent/);
  assert.match(await agent.refusal('add', { file, line: 'three' }), /line/);

  const suggestion = await ws.sidenote('add', file, '--quote', 'spring', '--suggest', 'March');
  const budget = await ws.sidenote('add', file, '--quote', 'small', '-m', 'A number');
  await ws.sidenote('add', file, '--line', '7', '-m', 'Who?');
  const question = await agent.call('add', { file, range: [2, 6], comment: 'Rename?', for: 'human' });

  const waiting = agent.call('wait');
  assert.equal((await agent.call('send')).marks, 3);
  assert.equal((await waiting).state, 'ready');
  ws.write(file, ws.read(file).replace('\nNobody owns it.\n', ''));
  const { lease, marks, detached } = await agent.call('pull');
  assert.deepEqual(
    marks.map(({ address }) => address),
    [`${file}:3:12`, `${file}:5:15`, null],
  );
  assert.equal(detached[0].threads[0].anchor.quote, 'Nobody owns it.');
  assert.equal((await agent.call('show', { ref: '02', lease })).target.source, 'The budget is small.');

  assert.match((await agent.call('apply', { all: true, dryRun: true })).diff, /\+We ship in March/);
  assert.deepEqual((await agent.call('apply', { ids: [suggestion] })).applied, [suggestion]);
  assert.match(await agent.refusal('apply', { ids: [question.id] }), /no suggestion/);
  await agent.call('propose', { id: budget, source: '**€900**' });
  await agent.call('reply', { id: budget, text: 'From the ledger.' });
  assert.deepEqual((await agent.call('defer', { ref: '02', reason: 'Please confirm', lease })).pending, ['03']);
  const { threads } = await agent.call('list');
  assert.deepEqual(threads, await ws.list());
  assert.equal(threads.find(({ id }) => id === question.id).author.kind, 'agent');
  assert.match((await agent.call('fail', { reason: 'No owner' })).message, /1 applied, 1 deferred.*1 unreported/);

  await agent.call('send', { paths: ['my docs'] });
  await agent.call('pull');
  await agent.call('progress', { refs: ['04'] });
  assert.equal((await agent.call('done')).state, 'done');
  const { rounds, editsLanded, open } = await agent.call('summary');
  assert.deepEqual([rounds, editsLanded, open.length], [2, 2, 2]);

  await ws.sidenote('end');
  assert.equal((await agent.call('wait')).state, 'closed');
  assert.equal((await agent.call('open', { path: file })).url, url);
  assert.equal((await agent.call('status')).state, 'idle');
});

test('a ref names its mark in every tool, and a reply made during the run must be read', async (t) => {
  const ws = createWorkspace(t, FILES);
  const agent = await connectAgent(ws);
  const id = await ws.sidenote('add', file, '--quote', 'spring', '--suggest', 'March');
  await agent.call('send');
  await agent.call('pull');
  await ws.sidenote('reply', id, 'Also mention the beta');
  assert.match(await agent.refusal('progress', { refs: ['01'] }), /Also mention the beta/);
  assert.match(await agent.refusal('defer', { ref: '01', reason: 'Why?' }), /Also mention the beta/);
  assert.match(await agent.refusal('apply', { ids: ['01'] }), /Also mention the beta/);
  assert.equal(ws.read(file), FILES[file]);

  assert.equal((await agent.call('show', { ref: '01' })).target.threads[0].replies[0].comment, 'Also mention the beta');
  assert.equal((await agent.call('crop', { id: '01' })).id, id);
  await agent.call('reply', { id: '01', text: 'Done.' });
  await agent.call('propose', { id: '01', source: 'March, after the beta' });
  assert.deepEqual((await agent.call('apply', { ids: ['01'] })).applied, [id]);
  assert.match(ws.read(file), /We ship in March, after the beta\./);
  assert.match((await agent.call('done')).message, /1 applied$/);
});

test('a wait that times out is a normal result, and one that is cancelled or killed takes nothing', async (t) => {
  const ws = createWorkspace(t, FILES);
  await ws.open(file);
  const [agent, doomed] = [await connectAgent(ws), await connectAgent(ws)];
  const short = await agent.call('wait', { timeout: 1 });
  assert.deepEqual([short.timedOut, short.timeout], [true, 2]);
  assert.match(short.message, /again/);

  // Each is stopped by its first progress notification, so it is known to be waiting.
  const abort = new AbortController();
  await assert.rejects(agent.call('wait', {}, { signal: abort.signal, onprogress: () => abort.abort() }));
  await assert.rejects(doomed.call('wait', {}, { onprogress: doomed.kill }));
  await ws.sidenote('add', file, '--line', '3', '-m', 'When?');
  await ws.sidenote('send');
  assert.equal((await agent.call('wait')).timeout, 24);
  const long = await agent.call('wait', { timeout: 3600 });
  assert.deepEqual([long.state, long.timedOut, long.timeout], ['ready', false, 55]);
  assert.equal((await ws.list())[0].consumedAt, null);
  assert.equal((await agent.call('pull')).marks.length, 1);
});

test("it works in the client's project, and takes the client's own arguments but no misspelt one", async (t) => {
  const [ws, elsewhere] = [createWorkspace(t, FILES), createWorkspace(t)];
  const agent = await connectAgent(elsewhere, { CLAUDE_PROJECT_DIR: ws.root });
  await agent.call('add', { file, whole: true, line: null, comment: 'Long', wait_for_previous: true });
  assert.equal((await ws.list())[0].scope, 'file');
  assert.match(await agent.refusal('apply', { all: true, dry_run: true }), /no argument "dry_run".*dryRun/);
});

test('500 marks come in pages that no client cuts, and an agent that was superseded closes nothing', async (t) => {
  const lines = Array.from({ length: 400 }, (_, i) => `Paragraph ${i} says «${'more '.repeat(20)}» & so on.`);
  const ws = createWorkspace(t, { 'long.md': lines.join('\n\n') });
  const comments = Array.from({ length: 500 }, (_, i) => ({ file: 'long.md', line: i < 400 ? 2 * i + 1 : 1 }));
  const input = comments.map((at, i) => JSON.stringify({ ...at, comment: `Note ${i}` })).join('\n');
  await ws.run(['add', '--stdin'], { input });
  await ws.sidenote('send');
  const agent = await connectAgent(ws);
  const read = new Set();
  for (let page, more = true; more; ) {
    const { content, structuredContent: batch } = await agent.raw('pull', { page });
    assert.ok(Buffer.byteLength(content[0].text) < 20_000);
    const threads = batch.targets.flatMap((target) => target.threads);
    assert.deepEqual(
      batch.marks.map(({ ref }) => ref),
      threads.map(({ ref }) => ref),
    );
    assert.ok(threads.every(({ anchor }) => anchor.quote));
    for (const { comment } of batch.marks) read.add(comment);
    [page, more] = [batch.page + 1, batch.page < batch.pages];
    assert.match(batch.next ?? '', more ? new RegExp(`${500 - read.size} more marks?.*page ${page}`) : /^$/);
  }
  assert.equal(read.size, 500);
  assert.equal(JSON.parse(await ws.sidenote('pull', '--resume')).marks.length, 500);
  assert.match(await agent.refusal('fail', { reason: 'Late' }), /superseded/);

  /** All the items of a tool's pages. `between` runs after the first. */
  const readAll = async (verb, itemsOf, between) => {
    const items = [];
    for (let page = 1, pages = 1; page <= pages; page++) {
      const { content, structuredContent: result } = await agent.raw(verb, { page });
      assert.ok(Buffer.byteLength(content[0].text) < 20_000);
      assert.equal(Boolean(result.next), page < result.pages);
      items.push(...itemsOf(result));
      pages = result.pages;
      if (page === 1) await between?.(items);
    }
    return items;
  };
  assert.equal((await readAll('summary', ({ open }) => open)).length, 500);
  assert.equal((await readAll('changes', ({ files }) => files.flatMap(({ blocks }) => blocks))).length, 400);
  const resolveOne = ([first]) => ws.sidenote('resolve', first.id);
  const listed = await readAll('list', ({ threads }) => threads, resolveOne);
  assert.equal(new Set(listed.map(({ id }) => id)).size, 500);
  assert.match(await agent.refusal('list', { page: 999 }), /the result has \d+ pages/);
});
