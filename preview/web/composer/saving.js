// Takes a draft to the server: to follow its target through edits, and to save it.

import { request } from '../server.js';
import { keepCapture } from './captures.js';
import { locatorOf, lookOf, whereOf } from './draft.js';

/** @import { Draft } from './draft.js' */
/** @import { Where } from '../wire.js' */

/**
 * Asks the server where the draft's target is now. If it cannot be reached, what is known stays.
 * @param {Draft} draft
 */
export async function relocate(draft) {
  /** @type {(where: Where) => Promise<Where>} */
  const locate = (where) => request('locate', { where }).catch(() => where);
  [draft.target, draft.gap] = await Promise.all([locate(draft.target), draft.gap && locate(draft.gap)]);
}

/**
 * The draft's target with its anchor. Unlike `relocate`, this fails with the server's reason.
 * @param {Draft} draft
 */
async function anchored(draft) {
  const where = whereOf(draft);
  return where.anchor ? where : Object.assign(where, await request('locate', { where }));
}

/**
 * @param {Draft} draft
 * @returns {Promise<string>} The new thread's id.
 */
export async function save(draft) {
  const where = await anchored(draft);
  const look = lookOf(draft);
  const { id } = await request('add', {
    id: draft.id,
    type: draft.type,
    comment: draft.comment.trim(),
    after: draft.type === 'text' ? draft.after : '',
    for: draft.for,
    where,
    locator: locatorOf(draft),
    visual: look && { ...look, ...draft.pick.at },
  });
  if (look) keepCapture(id, draft.pick);
  return id;
}

/**
 * Attaches an existing thread to what was picked.
 * @param {string} id
 * @param {Draft} draft
 */
export async function attach(id, draft) {
  await request('move', { id, type: draft.type, where: await anchored(draft), locator: locatorOf(draft) });
}
