import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findUnread } from '../web/threads/unread.js';

const [me, sam, agent] = [
  { name: 'Me', kind: 'human' },
  { name: 'Sam', kind: 'human' },
  { name: 'Agent', kind: 'agent' },
];
const at = (minute) => `2026-01-01T10:0${minute}:00Z`;
const said = (author, minute) => ({ author, created: at(minute) });
const open = (...replies) => ({ id: 'a', resolved: false, replies });
const resolved = (resolvedBy, ...replies) => ({ id: 'a', resolved: true, resolvedBy, resolvedAt: at(5), replies });

/** How the last of some states of one thread stands, for a page that has seen them in turn. */
function after(...states) {
  const read = {};
  return states.map((thread) => findUnread([thread], read, me).get('a')).at(-1);
}

test('replies that a card has shown are read', () => {
  assert.equal(after(open(said(agent, 1)), resolved(me, said(agent, 1))), undefined);
  assert.equal(after(resolved(me, said(sam, 1))), undefined);
});

test("a reply after the resolve is unread, unless it is one's own", () => {
  assert.equal(after(resolved(me, said(agent, 6))), 'open');
  assert.equal(after(resolved(agent), resolved(agent, said(agent, 6))), 'open');
  assert.equal(after(resolved(agent), resolved(agent, said(me, 6))), undefined);
});

test('an older reply that a merge brings is unread', () => {
  assert.equal(after(resolved(me, said(me, 3)), resolved(me, said(sam, 2), said(me, 3))), 'open');
});

test('the last word of whoever resolved it does not keep the card', () => {
  assert.equal(after(open(), resolved(agent, said(agent, 4))), 'closing');
});
