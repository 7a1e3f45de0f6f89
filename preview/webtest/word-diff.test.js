import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diffWords } from '../web/picker/word-diff.js';
import { seeded } from './random.js';

const WRAPS = { same: ['', ''], removed: ['[-', '-]'], added: ['{+', '+}'] };
const shown = (...texts) =>
  diffWords(...texts)
    .map(({ kind, text }) => WRAPS[kind].join(text))
    .join('');

test('whole words change, in any script', () => {
  assert.equal(shown('We recieve it.', 'We receive it.'), 'We [-recieve-]{+receive+} it.');
  assert.equal(shown('שלום עולם', 'שלום לכולם'), 'שלום [-עולם-]{+לכולם+}');
  assert.equal(shown('我们明天发布', '我们今天发布'), '我们[-明天-]{+今天+}发布');
  assert.equal(shown('by 👩‍💻 now', 'by 👨‍💻 now'), 'by [-👩‍💻-]{+👨‍💻+} now');
  assert.equal(shown('', 'new'), '{+new+}');
  assert.equal(shown('old', ''), '[-old-]');
});

test('a rewritten phrase is one change, not one a word', () => {
  assert.equal(shown('a very quick fox', 'a rather slow fox'), 'a [-very quick-]{+rather slow+} fox');
});

test('wrapping a line again is no change', () => {
  assert.equal(shown('one\ntwo', 'one two'), 'one\ntwo');
  assert.equal(shown('one\ntwo', 'one two', true), 'one two');
});

test('the stretches add up to both texts', () => {
  const random = seeded(11);
  const text = () =>
    Array.from({ length: random(12) }, () => ['a', 'the', 'é', '日本', '😀', ','][random(6)]).join(' ');
  for (let i = 0; i < 300; i++) {
    const [before, after] = [text(), text()];
    const without = (kind) => diffWords(before, after).flatMap((part) => (part.kind === kind ? [] : part.text));
    assert.deepEqual([without('added').join(''), without('removed').join('')], [before, after]);
  }
});

test('a huge rewrite keeps its ends, and replaces the middle whole', () => {
  const text = (letter) =>
    `Start ${Array.from({ length: 1500 }, (_, i) => `${letter}${i} and`).join(' ')} ${letter} end`;
  assert.deepEqual(
    diffWords(text('a'), text('b')).map(({ kind }) => kind),
    ['same', 'removed', 'added', 'same'],
  );
});
