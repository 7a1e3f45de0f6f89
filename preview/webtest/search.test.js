import assert from 'node:assert/strict';
import { test } from 'node:test';
import { search } from '../web/overview/search.js';

const listed = (file, thread) => ({ file, thread: { author: { name: 'Ada' }, comment: '', quote: '', ...thread } });
const THREADS = [
  listed('docs/plan.md', { comment: 'Too vague', quote: '先备份数据' }),
  listed('notes.md', { after: 'in March', replies: [{ author: { name: 'Zoë' }, comment: 'Still (vague)' }] }),
];
const found = (query) => search(THREADS, query).map(({ file }) => file);

test('every word must be somewhere in the thread, whatever its case or accents', () => {
  assert.deepEqual(found(' '), ['docs/plan.md', 'notes.md']);
  assert.deepEqual(found('VAGUE'), ['docs/plan.md', 'notes.md']);
  assert.deepEqual(found('vague plan 备份'), ['docs/plan.md']);
  assert.deepEqual(found('zoe march (vague'), ['notes.md']);
  assert.deepEqual(found('vague june'), []);
});
