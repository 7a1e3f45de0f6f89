import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checksum, nearestGap, positionIn } from '../web/picker/text.js';

test('the checksum is FNV-1a, as on the server', () => {
  assert.deepEqual(['', 'a', 'foobar'].map(checksum), [0x811c9dc5, 0xe40c292c, 0xbf9cf968]);
  assert.notEqual(checksum('😀'), checksum('😁'));
});

test('an offset is found across text nodes, on the side asked for', () => {
  const pieces = [
    { node: 'first', start: 2, end: 5 },
    { node: 'second', start: 0, end: 4 },
  ];
  assert.deepEqual(positionIn(pieces, 0, true), ['first', 2]);
  assert.deepEqual(positionIn(pieces, 3, false), ['first', 5]);
  assert.deepEqual(positionIn(pieces, 3, true), ['second', 0]);
  assert.deepEqual(positionIn(pieces, 7, true), ['second', 4]);
  assert.equal(positionIn(pieces, 8, false), undefined);
  assert.equal(positionIn([], 0, false), undefined);
});

test('the nearest gap is at the edge of a word, never inside a character', () => {
  const gaps = (data, ...offsets) => offsets.map((offset) => nearestGap({ data }, offset));
  assert.deepEqual(gaps('one failover', 5, 10, 12), [4, 12, 12]);
  assert.deepEqual(gaps('a 👩‍💻 b', 3, 6), [2, 7]);
});
