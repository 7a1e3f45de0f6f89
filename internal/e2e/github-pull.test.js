// `pr pull` against the stand-in, with real git.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPullRequest } from './support/github.js';
import { createWorkspace } from './support/index.js';
import { connectAgent } from './support/mcp.js';
import { sourceOf } from './support/review-page.js';
import { AFTER, BEFORE, lineOf } from './testdata/pull-request.js';

async function start(t, options) {
  const ws = createWorkspace(t, BEFORE);
  return { ws, ...(await openPullRequest(ws, AFTER, options)) };
}

const on = (file, text, more) => ({ path: file, line: lineOf(AFTER[file], text), ...more });
const byComment = async (ws, ...args) =>
  Object.fromEntries((await ws.list('--all', ...args)).map((thread) => [thread.comment, thread]));
const queues = (ws) => ws.spawn('sh', ['-c', 'find .sidenote/private -type f | sort | xargs -d "\n" cat']).exited;

test('every kind of thread lands on its text, through later commits and edits', async (t) => {
  const { ws, hub, pull } = await start(t);
  const plan = 'docs/Release plan.md';
  const month = hub.comment(pull, 'bob', on(plan, 'in spring', { body: 'Which month?' }));
  hub.reply(month, null, 'March, I think.');
  hub.reply(month, 'cy', 'Or April.');
  hub.comment(pull, 'bob', on(plan, 'Write the guide', { startLine: lineOf(AFTER[plan], 'Fix the'), body: 'Both?' }));
  hub.comment(pull, 'bob', { path: plan, side: 'LEFT', line: lineOf(BEFORE[plan], 'Nobody owns'), body: 'Why cut?' });
  hub.comment(pull, 'bob', { path: 'old.txt', side: 'LEFT', line: 1, body: 'Still used.' });
  hub.comment(pull, 'bob', { path: 'notes/moved.md', side: 'LEFT', line: 5, body: 'Was right.' });
  hub.comment(pull, 'bob', { path: 'cart.go', body: 'Needs tests.' }).resolved = true;
  const twin = lineOf(AFTER['cart.go'], 'return err', 1);
  hub.comment(pull, 'bob', {
    path: 'cart.go',
    line: twin,
    body: 'Wrap it.\r\n```suggestion\r\n\t\treturn wrap(err)\r\n```',
  });
  hub.comment(pull, 'cy', on(plan, 'Tell the press', { body: '```suggestion\n```' }));
  hub.comment(pull, 'ada', on(plan, 'in spring', { body: 'My draft' }), hub.review(pull, 'ada', 'PENDING'));
  hub.review(pull, 'bob', 'CHANGES_REQUESTED', 'Two things.\x1b[2J');
  hub.review(pull, 'cy', 'COMMENTED');

  ws.write('cart.go', `// Package cart adds up.\n\n${AFTER['cart.go']}`);
  ws.commit();
  ws.git('push', '--quiet');
  ws.write(plan, AFTER[plan].replace('# Plan', '# Plan\n\nAn unpushed opening.'));
  ws.commit();
  ws.write(plan, ws.read(plan).replace('with luck', 'with care'));
  const status = ws.git('status', '--porcelain');

  const said = await ws.sidenote('pr', 'pull');
  assert.match(
    said,
    /^Pull request 1: 8 new threads.*7 open on GitHub\.\nbob asked for changes\n +Two things\.[^\n]*$/,
  );
  assert.ok(!said.includes('\x1b'));
  assert.equal(ws.git('status', '--porcelain'), status);
  const threads = await byComment(ws);
  const first = threads['Which month?'];
  assert.equal(sourceOf(ws, first), 'We ship in spring, with care.');
  assert.deepEqual(first.origin, { url: month.comments[0].url, id: month.id });
  assert.deepEqual([first.author.name, first.resolutionTarget, first.shared], ['bob', 'human', false]);
  assert.deepEqual(
    first.replies.map(({ author, comment }) => `${author.name}: ${comment}`),
    ['ghost: March, I think.', 'cy: Or April.'],
  );
  assert.equal(sourceOf(ws, threads['Both?']), '- Fix the **cart**\n- Write the guide');
  const removed = (comment) => [threads[comment].file, threads[comment].side, threads[comment].anchor.quote];
  assert.deepEqual(removed('Why cut?'), [plan, 'old', 'Nobody owns the launch.']);
  assert.deepEqual(removed('Still used.'), ['old.txt', 'old', 'Obsolete.']);
  assert.deepEqual(removed('Was right.'), ['notes/moved.md', 'old', 'It closes at five.']);
  assert.deepEqual([threads['Needs tests.'].scope, threads['Needs tests.'].status], ['file', 'resolved']);

  const before = await queues(ws);
  assert.match(await ws.sidenote('pr', 'pull', '1'), /nothing new/);
  assert.deepEqual(await queues(ws), before);

  const [code, text] = [ws.read('cart.go'), ws.read(plan)];
  await ws.sidenote('apply', threads['Wrap it.'].id, threads['Suggested change'].id);
  assert.equal(ws.read('cart.go'), code.replace(/(tax[^}]*)return err/, '$1return wrap(err)'));
  assert.equal(ws.read(plan), text.replace('- Tell the press\n', ''));
});

test('without its commit a thread is found by its hunk, and never on a look-alike', async (t) => {
  const { ws, hub, pull } = await start(t);
  const lost = (line, body) =>
    Object.assign(hub.comment(pull, 'bob', { path: 'cart.go', line, body }), { commit: 'f'.repeat(40) });
  lost(lineOf(AFTER['cart.go'], 'return err', 1), 'Second.\n```suggestion\n\t\treturn nil\n```');
  const hunk = '@@ -1,2 +1,3 @@\n func refund() error {\n+\tif err := undo(); err != nil {\n+\t\treturn err';
  hub.plant(pull, 'bob', { file: 'cart.go', line: 3, commit: null, hunk, body: 'Gone.' });
  ws.write('cart.go', `// New.\n${AFTER['cart.go']}`.replaceAll('\n', '\r\n'));
  await ws.sidenote('pr', 'pull');
  const threads = await byComment(ws);
  assert.equal(threads['Second.'].anchor.line, lineOf(ws.read('cart.go'), 'return err', 1));
  assert.match(threads['Gone.'].anchor.state, /detached|ambiguous/);
  const code = ws.read('cart.go');
  await ws.sidenote('apply', threads['Second.'].id);
  assert.equal(ws.read('cart.go'), code.replace(/(tax[^}]*)return err/, '$1return nil'));
});

test('all pages come, edits and deletions follow, and what changed only here stays', async (t) => {
  const { ws, hub, pull } = await start(t);
  const model = hub.comment(pull, 'bob', on('cart.go', 'func Total', { body: 'Long' }));
  const place = { file: model.file, line: model.line, commit: model.commit, hunk: model.hunk };
  for (let i = 0; i < 205; i++) hub.reply(model, 'cy', `Reply ${i}`);
  const others = Array.from({ length: 104 }, (_, i) => hub.plant(pull, 'bob', { ...place, body: `Thread ${i}` }));
  const fence = (name) => `\n\`\`\`suggestion\nfunc ${name}() error {\n\`\`\``;
  const [edited, deleted, answered, closed, mine, headless, suggested] = others;
  suggested.comments[0].body += fence('Sum');
  hub.reply(headless, 'cy', 'I stay.');
  await ws.sidenote('pr', 'pull');
  let threads = await byComment(ws);
  assert.equal(Object.keys(threads).length, 105);
  assert.deepEqual(
    threads.Long.replies.map(({ comment }) => comment),
    Array.from({ length: 205 }, (_, i) => `Reply ${i}`),
  );

  await ws.sidenote('reply', threads['Thread 2'].id, 'Not published yet.');
  await ws.sidenote('resolve', threads['Thread 4'].id);
  edited.comments[0].body = 'Thread 0, reworded';
  model.comments[1].body = 'Reply 0, reworded';
  closed.resolved = true;
  suggested.comments[0].body = `Thread 6${fence('Add')}`;
  const gone = [deleted.comments[0], answered.comments[0], model.comments[2], headless.comments[0]];
  hub.remove(pull, (comment) => gone.includes(comment));
  assert.match(await ws.sidenote('pr', 'pull'), /0 new threads, 5 updated, 2 deleted/);
  threads = await byComment(ws);
  assert.ok(threads['Thread 0, reworded'] && !threads['Thread 0'] && !threads['Thread 1']);
  assert.deepEqual(
    threads.Long.replies.slice(0, 2).map(({ comment }) => comment),
    ['Reply 0, reworded', 'Reply 2'],
  );
  assert.equal(threads['Thread 2'].replies[0].comment, 'Not published yet.');
  assert.deepEqual([threads['Thread 3'].status, threads['Thread 4'].status], ['resolved', 'resolved']);
  assert.equal(threads['(Deleted on GitHub.)'].replies[0].comment, 'I stay.');
  assert.equal(threads['Thread 6'].proposal, 'func Add() error {');
  assert.match(await ws.sidenote('pr', 'pull'), /nothing new/);

  closed.resolved = false;
  hub.reply(mine, 'bob', 'Not so fast.');
  await ws.sidenote('pr', 'pull');
  threads = await byComment(ws);
  assert.deepEqual([threads['Thread 3'].status, threads['Thread 4'].status], ['open', 'open']);
});

test('the agent reads what a stranger wrote only once it is handed over', async (t) => {
  const { ws, hub, pull } = await start(t);
  const first = hub.comment(pull, 'eve', on('cart.go', 'func Total', { body: 'STRANGER one' }));
  hub.comment(pull, 'eve', on('cart.go', 'func Total', { body: 'STRANGER two' }));
  hub.review(pull, 'eve', 'COMMENTED', 'STRANGER summary');
  for (const file of ['../outside.md', '.git/config', '.sidenote/plans/x.md', '/etc/passwd']) {
    hub.plant(pull, 'eve', { file, line: 1, commit: first.commit, body: 'STRANGER path' });
  }
  await ws.sidenote('share', 'cart.go');
  const pulled = await ws.run(['pr', 'pull', '--as', 'agent']);
  assert.equal(pulled.stderr.match(/was left out/g).length, 4);
  await ws.sidenote('add', 'cart.go', '--line', '3', '-m', 'Mine');
  await ws.sidenote('send');
  const agent = await connectAgent(ws);
  const seen = [pulled.stdout, ws.read('feedback-cart.jsonl'), await ws.sidenote('list', '--as', 'agent')];
  for (const tool of ['list', 'summary', 'pull']) seen.push(JSON.stringify(await agent.call(tool)));
  assert.match(seen.at(-1), /Mine/);
  assert.doesNotMatch(seen.join(), /STRANGER/);
  assert.match((await ws.run(['pr', 'hand', '--as', 'agent'])).stderr, /for a human/);
  await ws.sidenote('done');

  assert.equal(await ws.sidenote('pr', 'hand'), 'Handed 2 threads to the agent.');
  hub.reply(first, 'eve', 'UNREAD');
  assert.match(await ws.sidenote('pr', 'pull'), /Taken back from the agent.*1 thread/);
  await ws.sidenote('send');
  const batch = JSON.parse(await ws.sidenote('pull'));
  const imported = batch.targets.flatMap(({ threads }) => threads).filter(({ origin }) => origin);
  assert.deepEqual(
    imported.map(({ author, comment }) => [author, comment]),
    [['eve', 'STRANGER two']],
  );
  assert.match(batch.instructions.at(-1), /written on GitHub/);
});

test('each failure names its cure, and the token goes nowhere else', async (t) => {
  const { ws, hub, pull } = await start(t);
  hub.comment(pull, 'bob', on('cart.go', 'func Total', { body: 'Kept' }));
  await ws.sidenote('pr', 'pull');
  const before = await queues(ws);
  const fails = async (cure, env = {}, args = []) => {
    const { code, stdout, stderr } = await ws.run(['pr', 'pull', ...args], { env: { GH_DEBUG: 'api', ...env } });
    assert.equal(code, 1, stdout);
    assert.match(stderr, cure);
    assert.doesNotMatch(stdout + stderr, /secret-of/);
  };
  await fails(/no token for github.com; run `gh auth login`/, { GH_TOKEN: '' });
  await fails(/GH_ENTERPRISE_TOKEN/, { GITHUB_GRAPHQL_URL: '', GH_REPO: 'localhost/acme/shop' });
  await fails(/must be an https address/, { GITHUB_GRAPHQL_URL: 'ftp://localhost/' });
  await fails(/token is wrong or has expired/, { GH_TOKEN: 'stale' });
  await fails(/acme\/secret is not on github.com, or the token has no access/, { GH_REPO: 'acme/secret' });
  await fails(/has no pull request 7/, {}, ['7']);
  await fails(/"seven" is not the number/, {}, ['seven']);
  const reset = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.floor(Date.now() / 1000) + 3000) };
  const partly = { data: { node: { reviewThreads: { nodes: [] } } }, errors: [{ message: 'Something went wrong' }] };
  for (const [cure, answer] of [
    [
      /rate limit.*again after \d\d:\d\d/,
      { headers: reset, body: { errors: [{ type: 'RATE_LIMITED', message: 'Spent' }] } },
    ],
    [/Something went wrong; nothing is lost/, { body: partly }],
    [/not complete/, { body: { data: { node: null } } }],
    [/answered 502 \(token \[token\]\).*try again/, { status: 502, body: { message: 'token secret-of-ada' } }],
    [/answered 307/, { status: 307, headers: { location: `${hub.url}/elsewhere` }, body: {} }],
    [/limit of 500 pages/, { body: { data: { node: { reviewThreads: { pageInfo: { hasNextPage: true } } } } } }],
  ]) {
    hub.before = ({ query }) => (query.includes('reviewThreads') ? answer : undefined);
    await fails(cure);
  }
  hub.before = () => {
    hub.before = undefined;
    return {
      status: 403,
      headers: { 'retry-after': '0' },
      body: { message: 'You have exceeded a secondary rate limit' },
    };
  };
  assert.match(await ws.sidenote('pr', 'pull'), /nothing new/);

  ws.git('switch', '--quiet', 'main');
  await fails(/main has no open pull request in acme\/shop; open one/);
  hub.open('main', { owner: 'eve', ref: 'feature' });
  await fails(/number 2 is from a branch of that name in eve's fork/);
  ws.git('switch', '--quiet', '--detach');
  await fails(/give the pull request's number/);
  ws.git('remote', 'set-url', 'origin', 'https://localhost/acme/shop.git');
  await fails(/no git remote is on GitHub/, { GITHUB_GRAPHQL_URL: '', GH_ENTERPRISE_TOKEN: 'secret-of-work' });
  await hub.stop();
  await fails(/cannot reach 127.0.0.1.*check the network/, {}, ['1']);
  assert.deepEqual(await queues(ws), before);
});
