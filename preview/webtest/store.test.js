import assert from 'node:assert/strict';
import { beforeEach, test } from 'node:test';
import { shownThreads, state, update, updateThreads, watch } from '../web/store.js';
import { isPlaced } from '../web/threads/facts.js';

const initial = { ...state };
beforeEach(() => update(initial));

function hold(...threads) {
  update({
    threads: new Map(threads.map((thread) => [thread.id, { for: 'agent', resolved: false, ...thread }])),
    places: threads.map(({ id }) => ({ id, state: 'exact' })),
  });
}

function shown(changes) {
  update(changes);
  return shownThreads().map(({ thread }) => thread.id);
}

test('a watcher runs at once, then once for each update that changes one of its keys', () => {
  const seen = [];
  watch(['active', 'filter'], () => seen.push(`${state.active} ${state.filter}`));
  update({ active: 'a', filter: 'me' });
  update({ active: 'a' });
  update({ drawerOpen: true });
  assert.deepEqual(seen, ['null all', 'a me']);
});

test("each filter shows its threads, in the document's order", () => {
  update({ welcome: { address: 'Ada@example.com' } });
  const mentions = [{ label: 'A. L.', email: 'ada@EXAMPLE.com' }];
  hold({ id: 'c' }, { id: 'b', for: 'human', mentions }, { id: 'a', resolved: true, mentions });
  assert.deepEqual(
    ['all', 'agent', 'me', 'resolved'].map((filter) => shown({ filter })),
    [['c', 'b'], ['c'], ['b'], ['a']],
  );
});

test('a card that is being typed in outlasts its filter', () => {
  hold({ id: 'a', resolved: true });
  assert.deepEqual(shown({ typingIn: 'a' }), ['a']);
  assert.deepEqual(shown({ typingIn: null }), []);
});

test('a thread is drawn only where its place is certain', () => {
  assert.equal(isPlaced({}, { state: 'exact', spot: {} }), true);
  assert.equal(isPlaced({}, { state: 'ambiguous' }), false);
  assert.equal(isPlaced({ locator: {} }, { state: 'changed' }), true);
  assert.equal(isPlaced({ locator: {} }, { state: 'detached' }), false);
});

test('news of the threads replaces a stretch of them, and leaves the others the same objects', () => {
  hold({ id: 'a' }, { id: 'b' }, { id: 'c' }, { id: 'd' });
  const before = shownThreads();
  const places = [{ id: 'new' }, { id: 'c', line: 9 }];
  updateThreads({ revision: 'r', changed: [{ id: 'new' }], places, keepFirst: 1, keepLast: 1 });
  const after = shownThreads();
  assert.deepEqual(shown({}), ['a', 'new', 'c', 'd']);
  assert.deepEqual([...state.threads.keys()].sort(), ['a', 'c', 'd', 'new']);
  assert.deepEqual(
    after.map(({ thread, place }, i) => [thread === before[i].thread, place === before[i].place]),
    [
      [true, true],
      [false, false],
      [true, false],
      [true, true],
    ],
  );
});
