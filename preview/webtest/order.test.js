import assert from 'node:assert/strict';
import { test } from 'node:test';
import { byName, inOrder, neighbour, treeOf } from '../web/files/order.js';

const FILES = ['a.md', 'docs/api/v1/x.md', 'docs/api/v1/y.md', 'docs/b.md', 'site/deep/c.html', 'z.md'];

test("a folder's own files come first, and a chain of folders is one row", () => {
  const tree = treeOf(FILES);
  assert.deepEqual([...tree.folders.keys()], ['docs/', 'site/deep/']);
  assert.deepEqual([...tree.folders.get('docs/').folders.keys()], ['docs/api/v1/']);
  assert.deepEqual(inOrder(tree), ['a.md', 'z.md', 'docs/b.md', ...FILES.slice(1, 3), 'site/deep/c.html']);
});

test('the next file goes round the end, and is never the same one', () => {
  const files = ['a', 'b', 'c', 'd'];
  assert.deepEqual([neighbour(files, 'd', 1), neighbour(files, 'a', -1), neighbour(files, 'b', -1)], ['a', 'd', 'a']);
  assert.equal(
    neighbour(files, 'c', 1, (file) => file === 'b'),
    'b',
  );
  assert.equal(
    neighbour(files, 'c', 1, (file) => file === 'c'),
    undefined,
  );
});

test('numbers in names count as numbers', () => {
  assert.deepEqual(byName(['step 10.md', 'Z.md', 'step 2.md']), ['step 2.md', 'step 10.md', 'Z.md']);
});
