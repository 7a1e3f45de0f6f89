import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slotAt, stack } from '../web/article/stack.js';
import { seeded } from './random.js';

const cards = (...wants) => wants.map((want) => ({ want, height: 92 }));

test('cards with room sit beside their text', () => {
  assert.deepEqual(stack(cards(0, 200, 900), 0), [0, 200, 900]);
  assert.deepEqual(stack([], 0), []);
});

test('crowded cards give way on both sides of the pivot', () => {
  assert.deepEqual(stack(cards(500, 510, 520), 0), [500, 600, 700]);
  assert.deepEqual(stack(cards(500, 510, 520), 1), [410, 510, 610]);
});

test('cards never overlap, and the pivot gets its wish', () => {
  const random = seeded(5);
  for (let i = 0; i < 200; i++) {
    const some = Array.from({ length: 1 + random(12) }, () => ({ want: random(2000), height: 40 + random(300) }));
    const pivot = random(some.length);
    const tops = stack(some, pivot);
    assert.equal(tops[pivot], some[pivot].want);
    for (let j = 1; j < some.length; j++) assert.ok(tops[j] >= tops[j - 1] + some[j - 1].height);
  }
});

test('the pivot makes room for the cards above it, if they all fit within reach', () => {
  assert.deepEqual(stack(cards(20, 30, 40), 2, 700), [0, 100, 200]);
  assert.deepEqual(stack(cards(20, 30, 40), 2, 250), [-160, -60, 40]);
});

test('the composer goes after the cards above its text, as far as they have room', () => {
  assert.equal(slotAt(cards(0, 300, 900), 500, 700), 2);
  assert.equal(slotAt(cards(0, 10, 20, 30), 150, 700), 1);
  assert.equal(slotAt([], 0, 700), 0);
});

test('among more cards than fit, the composer goes where its card will', () => {
  assert.equal(slotAt(cards(0, 10, 20, 30, 150, 160), 150, 300), 5);
});
