import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { test } from 'node:test';
import { BINARY, createWorkspace } from './support/index.js';

const MB = 1 << 20;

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
