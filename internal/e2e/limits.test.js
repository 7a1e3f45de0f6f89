import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { test } from 'node:test';
import { openPullRequest } from './support/github.js';
import { BINARY, createWorkspace } from './support/index.js';

const MB = 1 << 20;
/** A text repeated to just under the largest size of a document. */
const filled = (text) => text.repeat((15 * MB) / JSON.stringify(text).slice(1, -1).length);
const notebook = (...cells) => JSON.stringify({ nbformat: 4, cells });

/** Runs the binary with at most `mb` of memory and a minute of processor time. Past either, the system kills it. */
function capped(ws, mb, args, input) {
  const program = ws.spawn('sh', ['-c', `ulimit -d ${mb * 1024} && ulimit -t 60 && exec "$@"`, 'sh', BINARY, ...args]);
  program.child.stdin.end(input);
  return program.exited;
}

test('past each limit, the refusal is clear and needs little memory', async (t) => {
  const ws = createWorkspace(t, {
    'plan.md': '# Plan\n',
    'huge.md': '',
    'deep.md': `${'>'.repeat(MB)} text\n`,
    'deep.html': '<div>'.repeat(MB / 4),
    'brackets.md': '[a](\n'.repeat(MB / 4),
    'crowded/plan.md': '# Plan\n',
    'crowded/feedback-plan.jsonl': '',
  });
  truncateSync(ws.path('huge.md'), 4000 * MB);
  truncateSync(ws.path('crowded/feedback-plan.jsonl'), 4000 * MB);
  const request = (size) => JSON.stringify({ file: 'plan.md', line: 1, comment: 'x'.repeat(size) });
  const add = (file) => ['add', file, '--line', '1', '-m', 'x'];
  for (const [reason, args, input] of [
    [/huge\.md.*16 MB/, add('huge.md')],
    [/deep\.md.*400/, add('deep.md')],
    [/deep\.html.*400/, add('deep.html')],
    [/brackets\.md.*line/, add('brackets.md')],
    [/feedback-plan\.jsonl.*256 MB/, add('crowded/plan.md')],
    [/64 KB/, ['add', '--stdin'], request(64 * 1024 + 1)],
    [/2 MB/, ['add', '--stdin'], request(50 * MB)],
  ]) {
    const { code, stderr } = await capped(ws, 400, args, input);
    assert.equal(code, 1, stderr);
    assert.match(stderr, reason);
    assert.equal(stderr.split('\n').length, 2, stderr);
  }
});

test('a file of too many parts is refused before they take the memory', async (t) => {
  const files = {
    'table.md': `a|b\n-|-\n${'|c|d|\n'.repeat(1_150_000)}`,
    'list.md': filled('- item\n'),
    'list.mdx': filled('- item\n'),
    'tags.mdx': filled('<A b="c" />'),
    'list.html': filled('<li>a'),
    'table.html': `<table>${filled('<tr><td>a')}`,
    'lines.go': filled('a\n'),
    'cell.ipynb': notebook({ cell_type: 'markdown', source: filled('- item\n') }),
    'cells.ipynb': notebook(...Array(9999).fill({ cell_type: 'code', source: 'a\n'.repeat(400) })),
  };
  const ws = createWorkspace(t, files);
  for (const file of Object.keys(files)) {
    const { code, stderr } = await capped(ws, 600, ['add', file, '--line', '1', '-m', 'x']);
    assert.equal(code, 1, stderr);
    assert.match(stderr, new RegExp(`^sidenote: ${file}: .*more than a million.*\\n$`));
  }
});

test("a hook's input and GitHub's reply are refused past their limits", async (t) => {
  const ws = createWorkspace(t, { 'plan.md': '# Plan\n' });
  const hook = await capped(ws, 400, ['hook', 'claude'], `{"tool_input": {"plan": "${'x'.repeat(41 * MB)}`);
  assert.deepEqual([hook.code, hook.stdout], [0, ''], hook.stderr);
  assert.match(hook.stderr, /limit of 40 MB/);

  const { hub } = await openPullRequest(ws, { 'plan.md': '# A plan\n' });
  hub.before = () => ({ body: { data: 'x'.repeat(33 * MB) } });
  const pull = await capped(ws, 400, ['pr', 'pull']);
  assert.equal(pull.code, 1, pull.stderr);
  assert.match(pull.stderr, /limit of 32 MB/);
});

test('a change reads 128 MB of each side, and lists the other files as large', async (t) => {
  const ws = createWorkspace(t);
  // The files are holes, which take no room on disk.
  const add = (prefix, count) => {
    for (let n = 0; n < count; n++) {
      ws.write(`${prefix}${n}.bin`, `${prefix}${n}`);
      truncateSync(ws.path(`${prefix}${n}.bin`), 16 * MB);
    }
  };
  add('old', 9);
  ws.commit();
  ws.git('rm', '--quiet', '*.bin');
  add('new', 100);
  const { code, stdout, stderr } = await capped(ws, 800, ['changes', '--json']);
  assert.equal(code, 0, stderr);
  const counts = {};
  for (const { status, opaque } of JSON.parse(stdout).files) {
    counts[`${status} ${opaque}`] = (counts[`${status} ${opaque}`] ?? 0) + 1;
  }
  assert.deepEqual(counts, { 'added binary': 8, 'added large': 92, 'deleted binary': 8, 'deleted large': 1 });
});

test('a document and a comment just inside the limits work', async (t) => {
  let text = '';
  for (let n = 0; text.length < 16 * MB - 200; n++)
    text += `Step ${n} moves *crate* ${n % 997} to the ship, unless the tide is out.\n\n`;
  const ws = createWorkspace(t, { 'big.md': `${text}The very end.\n` });
  const added = await capped(ws, 1500, ['add', 'big.md', '--quote', 'very end', '-m', 'x'.repeat(64 * 1024)]);
  assert.equal(added.code, 0, added.stderr);
  ws.write('big.md', `# Title\n\n${text}The very end.\n`);
  const listed = await capped(ws, 1500, ['list', '--json']);
  assert.equal(JSON.parse(listed.stdout).threads[0].anchor.start, text.length + '# Title\n\nThe '.length);
});
