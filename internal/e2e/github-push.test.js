// `pr push` against the stand-in, with real git.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPullRequest } from './support/github.js';
import { BINARY, createWorkspace } from './support/index.js';
import { sourceOf } from './support/review-page.js';
import { AFTER, BEFORE, lineOf } from './testdata/pull-request.js';

const PLAN = 'docs/Release plan.md';

async function start(t, options) {
  const ws = createWorkspace(t, BEFORE);
  return { ws, ...(await openPullRequest(ws, AFTER, options)) };
}

/** Adds comments for a human, as `add --stdin` takes them, and gives their ids. */
async function add(ws, ...comments) {
  const input = comments.map((comment) => JSON.stringify({ file: PLAN, for: 'human', ...comment })).join('\n');
  const { code, stdout, stderr } = await ws.run(['add', '--stdin'], { input });
  assert.equal(code, 0, stderr);
  return stdout.trim().split('\n');
}

const shown = ({ body }) => body.replace(/<!--.*?-->\n*/, '').trim();
const saying = (pull, text) => pull.threads.find(({ comments }) => comments[0].body.includes(text));
const said = (pull) => pull.threads.map(({ comments }) => comments.map((comment) => shown(comment).split('\n').at(-1)));

test('a review arrives on the lines of the head, and comes back to its phrases in another clone', async (t) => {
  const { ws, hub, pull } = await start(t);
  ws.write(PLAN, AFTER[PLAN].replace('# Plan', '# Plan\n\nAn unpushed opening.'));
  ws.commit();
  await add(
    ws,
    { quote: 'in spring', comment: 'Which month, @[Bo Li](mailto:bo@example.com)?' },
    { quote: '5 € @bob, or less, over', comment: 'Across lines' },
    { quote: 'is small', comment: 'Outside the diff' },
    { quote: 'unpushed opening', comment: 'Not in the head' },
    { file: 'cart.go', line: 8, comment: 'Whole line' },
    { file: 'README.md', line: 1, comment: 'PRIVATE other file' },
    { quote: 'with luck', comment: 'PRIVATE for the agent', for: 'agent' },
  );
  await ws.sidenote('add', 'cart.go', '--whole', '--for', 'human', '-m', 'Whole file');
  await ws.sidenote('add', PLAN, '--side', 'old', '--quote', 'the launch', '--for', 'human', '-m', 'Removed');
  const agents = await ws.sidenote('add', PLAN, '--quote', 'guide', '--for', 'human', '--as', 'agent', '-m', 'PRIVATE');

  const push = ['pr', 'push', '--verdict', 'request-changes', '-m', 'Close.'];
  const preview = await ws.sidenote(...push, '--dry-run');
  assert.match(preview, /Release plan.md:17: comment\n +> `in spring`\n\s+Which month, Bo Li\?/);
  assert.match(preview, /1 thread by somebody else\n.*1 thread for the agent\n.*1 thread on files/);
  assert.deepEqual(hub.mutations, []);
  assert.match(await ws.sidenote(...push), /a request for changes, 7 comments/);
  assert.deepEqual(
    pull.reviews.map(({ state, body }) => [state, body]),
    [['CHANGES_REQUESTED', 'Close.']],
  );
  assert.doesNotMatch(JSON.stringify(hub.mutations), /PRIVATE|example\.com/);
  const at = (text) => {
    const { side, startLine, line, comments } = saying(pull, text);
    return [line ? `${side} ${startLine ?? line}-${line}` : 'FILE', shown(comments[0])];
  };
  assert.deepEqual(at('Which'), ['RIGHT 17-17', '> `in spring`\n\nWhich month, Bo Li?']);
  assert.deepEqual(at('Across'), ['RIGHT 23-24', '> ```\n> 5 € @bob, or less,\n> over\n> ```\n\nAcross lines']);
  assert.deepEqual(at('Outside'), ['FILE', '> Line 3: `is small`\n\nOutside the diff']);
  assert.match(at('Not in').join(), /^FILE,> Near line 3.*`unpushed opening`/);
  assert.deepEqual(at('Whole line'), ['RIGHT 8-8', 'Whole line']);
  assert.deepEqual(at('Whole file'), ['FILE', 'Whole file']);
  assert.deepEqual(at('Removed'), ['LEFT 19-19', '> `the launch`\n\nRemoved']);

  const writes = hub.mutations.length;
  assert.match(await ws.sidenote(...push), /Nothing to publish/);
  assert.match(await ws.sidenote('pr', 'pull'), /nothing new/);
  assert.equal(hub.mutations.length, writes);
  await ws.sidenote('pr', 'push', '--thread', agents);
  assert.equal(at('PRIVATE')[1], '> `guide`\n\nFrom `agent`:\n\nPRIVATE');

  const bobs = createWorkspace(t);
  hub.join(bobs, 'bob');
  bobs.git('fetch', '--quiet');
  bobs.git('switch', '--quiet', 'feature');
  await bobs.sidenote('pr', 'pull');
  const back = Object.fromEntries((await bobs.list()).map((thread) => [thread.comment, thread]));
  assert.equal(sourceOf(bobs, back['Which month, Bo Li?']), 'in spring');
  assert.equal(sourceOf(bobs, back['Across lines']), '5 € @bob, or `less`,\nover');
  assert.equal(sourceOf(bobs, back['Outside the diff']), 'is small');
  assert.deepEqual([back.Removed.side, back.Removed.anchor.quote], ['old', 'the launch']);
});

test("a suggestion's fence gives exactly the edit that Accept makes, here and in another clone", async (t) => {
  const { ws, hub, pull } = await start(t);
  const suggestions = [
    { quote: 'in spring', suggest: 'in *March*' },
    { quote: 'the cart', suggest: 'the basket' },
    { quote: 'less, over two', suggest: 'more over three', comment: 'An open fence:\n```' },
    { quote: 'Tell the press', remove: true },
    { quote: 'This paragraph goes.', remove: true },
    { file: 'cart.go', line: 8, suggest: 'return errors.New("```")' },
    { file: 'sums.ipynb', quote: '"sum"', suggest: '"a\\b"' },
    { file: 'sums.ipynb', quote: 'done()', suggest: 'check()\ndone()' },
    { file: 'windows.md', quote: 'Windows', suggest: 'DOS' },
    { file: 'windows.md', quote: 'with CRLF', suggest: 'with care.\n\nAnd CRLF' },
    { file: 'windows.md', quote: 'end here', suggest: 'end at all' },
    { file: 'windows.md', quote: 'No line end here', remove: true },
  ];
  const ids = await add(ws, ...suggestions, { quote: 'is small', suggest: 'is tight' });
  await ws.sidenote('pr', 'push');
  assert.equal(
    shown(saying(pull, ids.at(-1)).comments[0]),
    '> Line 3: `is small`\n\nSuggested wording:\n\n```\nis tight\n```',
  );
  const bobs = createWorkspace(t);
  hub.join(bobs, 'bob');
  bobs.git('fetch', '--quiet');
  bobs.git('switch', '--quiet', 'feature');
  await bobs.sidenote('pr', 'pull');
  const imported = await bobs.list();
  for (const [i, { file = PLAN }] of suggestions.entries()) {
    const thread = saying(pull, ids[i]);
    await Promise.all([
      ws.sidenote('apply', ids[i]),
      bobs.sidenote('apply', imported.find(({ origin }) => origin.id === thread.id).id),
    ]);
    assert.equal(hub.committed(thread), ws.read(file), JSON.stringify(suggestions[i]));
    assert.equal(bobs.read(file), ws.read(file), JSON.stringify(suggestions[i]));
    for (const clone of [ws, bobs]) clone.write(file, AFTER[file]);
  }
});

test('replies and resolves go to their threads, but not what was meant for the agent', async (t) => {
  const { ws, hub, pull } = await start(t, { author: 'ada' });
  const on = (body) => hub.comment(pull, 'bob', { path: PLAN, line: lineOf(AFTER[PLAN], 'in spring'), body });
  const [answered, reopened, handed, locked, overtaken] = ['A', 'B', 'C', 'D', 'E'].map(on);
  reopened.resolved = true;
  await ws.sidenote('pr', 'pull');
  const id = Object.fromEntries((await ws.list('--all')).map((thread) => [thread.comment, thread.id]));
  await ws.sidenote('reply', id.A, 'Done.');
  await ws.sidenote('reply', id.A, 'PRIVATE', '--as', 'agent');
  await ws.sidenote('reopen', id.B);
  await ws.sidenote('pr', 'hand', id.C);
  await ws.sidenote('reply', id.C, 'PRIVATE');
  await ws.sidenote('resolve', id.C, '--as', 'agent');
  await ws.sidenote('edit', id.C, '--for', 'human');
  for (const each of [id.A, id.D, id.E]) await ws.sidenote('resolve', each);
  locked.isLocked = true;
  hub.reply(overtaken, 'bob', 'Wait.');

  assert.match((await ws.run(['pr', 'push', '--verdict', 'approve'])).stderr, /own pull request.*verdict comment/);
  assert.match((await ws.run(['pr', 'push', '--as', 'agent'])).stderr, /only a person/);
  assert.deepEqual(hub.mutations, []);
  assert.match((await ws.run(['pr', 'push'])).stderr, /is published at.*\n.*cannot resolve.*token needs access/);
  locked.isLocked = false;
  assert.match(await ws.sidenote('pr', 'push'), /: 1 resolve\./);
  assert.deepEqual(said(pull), [['A', 'Done.'], ['B'], ['C'], ['D'], ['E', 'Wait.']]);
  assert.deepEqual(
    [answered, reopened, handed, locked, overtaken].map(({ resolved }) => resolved),
    [true, false, false, true, false],
  );
  assert.equal(pull.reviews.length, 1);
  assert.equal((await ws.list('--all')).find(({ comment }) => comment === 'A').replies.length, 2);
});

test('a push that is killed after any request is finished by the next, with nothing twice', async (t) => {
  const { ws, hub, pull } = await start(t);
  hub.comment(pull, 'bob', { path: 'cart.go', line: 4, body: 'Theirs' });
  await ws.sidenote('pr', 'pull');
  const [theirs] = await ws.list();
  const [mine] = await add(ws, { quote: 'in spring', comment: 'One' }, { quote: 'is small', comment: 'Two' });
  await ws.sidenote('reply', mine, 'And more');
  await ws.sidenote('reply', theirs.id, 'Answer');
  await ws.sidenote('resolve', theirs.id);
  const push = ['pr', 'push', '--verdict', 'approve', '-m', 'Fine.'];
  let kills = 0;
  for (let code; code !== 0; kills++) {
    const program = ws.spawn(BINARY, push);
    hub.after = ({ query }) => query.startsWith('mutation') && program.stop('SIGKILL');
    ({ code } = await program.exited);
    assert.ok(code === 0 || code === 'SIGKILL', program.stderr);
    if (kills === 3) await ws.sidenote('edit', mine, 'One, reworded');
  }
  assert.ok(kills > 7, `${kills} runs`);
  assert.deepEqual(said(pull), [['Theirs', 'Answer'], ['Two'], ['One, reworded', 'And more']]);
  assert.deepEqual(
    pull.reviews.map(({ state, body }) => [state, body]),
    [['APPROVED', 'Fine.']],
  );
  assert.ok(pull.threads[0].resolved);
  assert.match(await ws.sidenote('pr', 'pull'), /nothing new/);
  assert.deepEqual(
    (await ws.list('--all')).map(({ replies }) => replies.length),
    [1, 0, 1],
  );
});

test('lines that GitHub refuses, in any of its ways, go on the file', async (t) => {
  const { ws, hub, pull } = await start(t);
  hub.takesNoLines = true;
  for (hub.outside of ['null', 'null line', 'error']) {
    await add(ws, { quote: 'in spring', comment: hub.outside });
    assert.match((await ws.run(['pr', 'push'])).stderr, /refused these lines/);
  }
  assert.deepEqual(
    pull.threads.map(({ line, comments }) => [line, shown(comments[0])]),
    ['null', 'null line', 'error'].map((text) => [undefined, `> Line 17: \`in spring\`\n\n${text}`]),
  );
});

test("a terminal asks first, the user's pending review is left alone, and a moved head stops a push", async (t) => {
  const { ws, hub, pull } = await start(t);
  await add(ws, { quote: 'in spring', comment: 'Ours' });
  const pending = hub.review(pull, 'ada', 'PENDING', 'Begun there.');
  hub.comment(pull, 'ada', { path: 'cart.go', line: 4, body: 'Theirs' }, pending);
  assert.match(
    (await ws.run(['pr', 'push', '--yes'])).stderr,
    /pending review on GitHub, with 1 comment.*--with-pending/,
  );

  const answer = async (text, meanwhile) => {
    const terminal = ws.spawn('script', ['--quiet', '--return', '--command', 'sidenote pr push -m More.', '/dev/null']);
    await terminal.printed(/Ours[\s\S]*submit your pending review with it\? \[y\/N\]/);
    await meanwhile?.();
    terminal.child.stdin.write(`${text}\n`);
    return (await terminal.exited).stdout;
  };
  assert.match(await answer(''), /nothing was published/);
  assert.match(await answer('y', () => add(ws, { quote: 'guide', comment: 'Unseen' })), /changed since the preview/);
  assert.deepEqual(hub.mutations, []);
  ws.env.SIDENOTE_GITHUB_PAUSE = '100ms';
  assert.match(await answer('y'), /Published/);
  assert.deepEqual([pending.state, pending.body], ['COMMENTED', 'Begun there.\n\nMore.']);
  assert.deepEqual(said(pull), [['Theirs'], ['Ours'], ['Unseen']]);
  assert.ok(hub.mutations[1].at - hub.mutations[0].at >= 100);

  const author = ['-c', 'user.name=Bob', '-c', 'user.email=bob@example.com'];
  hub.git(
    'update-ref',
    'refs/heads/feature',
    hub.git(...author, 'commit-tree', '-p', 'feature', '-m', 'More', 'feature^{tree}').trim(),
  );
  assert.match((await ws.run(['pr', 'push', '--verdict', 'approve'])).stderr, /has moved to \w{7}.*git pull origin/);
});
