// Takes a draft to the server: to follow its target through edits, and to save it.

import { post, request } from '../server.js';
import { keepCapture } from './captures.js';
import { adoptWording, isInsertion, locatorOf, lookOf, suggestionOf, whereOf } from './draft.js';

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
  adoptWording(draft);
}

/**
 * Fits the wording that a draft brought along to its new target, and tells whether that could be done.
 * @param {Draft} draft
 */
export async function carryWording(draft) {
  const { carried, source, target, base } = draft;
  if (!carried) return true;
  const answer = await request('rebase', { ...carried, to: target, text: base, source }).catch(() => undefined);
  if (draft.carried !== carried) return true;
  draft.carried = undefined;
  draft.after = answer?.after ?? base;
  return answer?.after !== undefined;
}

/**
 * The draft's target with its anchor. Unlike `relocate`, this fails with the server's reason.
 * @param {Draft} draft
 */
async function anchored(draft) {
  const where = whereOf(draft);
  return where.anchor ? where : Object.assign(where, await request('locate', { where }));
}

/** @param {Draft} draft It becomes the thread with its id. */
export async function save(draft) {
  const where = await anchored(draft);
  const look = lookOf(draft);
  await post('add', {
    id: draft.id,
    type: draft.type,
    comment: isInsertion(draft) ? '' : draft.comment.trim(),
    ...suggestionOf(draft),
    for: draft.for,
    where,
    locator: locatorOf(draft),
    viewport: draft.pick.viewport,
    visual: look && { ...look, ...draft.pick.at },
  });
  if (look) keepCapture(draft.id, draft.pick);
}

/**
 * Attaches an existing thread to what was picked.
 * @param {{ id: string, from: string }} thread
 * @param {Draft} draft
 */
export async function attach({ id, from }, draft) {
  const where = await anchored(draft);
  await request('move', {
    id,
    from,
    type: draft.type,
    where,
    locator: locatorOf(draft),
    viewport: draft.pick.viewport,
  });
}
