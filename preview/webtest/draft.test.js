import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lookOf, markOf, newDraft, saysSomething, whereOf } from '../web/composer/draft.js';

const caret = { element: 3, offset: 4 };
const spot = { from: { element: 3, offset: 0 }, to: { element: 3, offset: 9 } };
const phrase = { revision: 'r1', text: 'some text', spot, caret, at: { x: 0.2, y: 0.4 } };
const picture = { ...phrase, text: '', caret: undefined, look: { targetKind: 'image', label: 'Logo' } };

test('each draft has an id of its own, which is a UUID', () => {
  const ids = Array.from({ length: 50 }, () => newDraft(phrase, 'comment').id);
  assert.equal(new Set(ids).size, 50);
  for (const id of ids) assert.match(id, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
});

test('a draft is worth keeping once it says something', () => {
  const draft = newDraft(phrase, 'text');
  assert.equal(saysSomething(draft), false);
  assert.equal(saysSomething({ ...draft, comment: ' \n' }), false);
  assert.equal(saysSomething({ ...draft, comment: 'Why?' }), true);
  assert.equal(saysSomething({ ...draft, type: 'remove' }), true);
  assert.equal(saysSomething({ ...draft, after: '' }), true);
});

test('a point goes between words if there are any, else on the picture', () => {
  assert.deepEqual(whereOf(newDraft(phrase, 'point')).spot, { from: caret, to: caret });
  assert.equal(lookOf(newDraft(phrase, 'point')), undefined);
  assert.deepEqual(whereOf(newDraft(picture, 'point')).spot, spot);
  assert.deepEqual(markOf(newDraft(picture, 'point'), 'r1', false).at, picture.at);
  assert.equal(markOf(newDraft(picture, 'remove'), 'r1', false).at, undefined);
});

test('a mark is drawn only in its own revision, and a frame never gets the wording', () => {
  const draft = { ...newDraft(phrase, 'text'), after: 'secret' };
  assert.equal(markOf(draft, 'r2', false), null);
  assert.equal(markOf(draft, 'r1', false).after, 'secret');
  assert.doesNotMatch(JSON.stringify(markOf(draft, 'r1', true)), /secret/);
});
