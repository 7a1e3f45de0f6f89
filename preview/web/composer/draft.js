// The comment being written: what it says, and where it belongs as the document changes under it.

import { kind } from '../address.js';
import { DRAFT } from '../picker/protocol.js';
import { request } from '../server.js';
import { keepCapture } from './captures.js';

/** @import { Look, Mark, MarkType, Pick } from '../picker/protocol.js' */
/** @import { Where } from '../wire.js' */

/**
 * @typedef {object} Draft
 * @property {string} id Chosen here, so that saving again after a lost answer adds nothing twice.
 * @property {MarkType} type
 * @property {string} comment
 * @property {string} after
 * @property {'agent' | 'human'} for
 * @property {Pick} pick
 * @property {Where} target
 * @property {Where} [gap] Where a point would go, if the target has text.
 */

/** The browser's own needs a secure context, which a page shared on the network is not. */
function randomUUID() {
  const digit = (/** @type {number} */ range) => crypto.getRandomValues(new Uint8Array(1))[0] % range;
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (c) =>
    (c === 'x' ? digit(16) : 8 + digit(4)).toString(16),
  );
}

/**
 * @param {Pick} pick
 * @param {MarkType} type
 * @returns {Draft}
 */
export function newDraft(pick, type) {
  const { revision, spot, caret, seen } = pick;
  const app = seen && { seen };
  const gap = caret && { revision, spot: { from: caret, to: caret } };
  return {
    id: randomUUID(),
    type,
    comment: '',
    after: pick.text,
    for: 'agent',
    pick,
    target: { revision, spot, app },
    gap,
  };
}

/** @param {Draft} draft */
export const hasWords = (draft) => Boolean(draft.comment.trim()) || draft.after !== draft.pick.text;

/** @param {Draft} draft */
export const whereOf = (draft) => (draft.type === 'point' && draft.gap) || draft.target;

/** @param {Draft} draft */
const locatorOf = (draft) => (draft.pick.made || whereOf(draft).altered ? draft.pick.locator : undefined);

/**
 * What makes a comment visual. A wording, or a point between words, is about prose wherever it is.
 * @param {Draft} draft
 * @returns {Look | undefined}
 */
function lookOf({ type, gap, pick: { look } }) {
  if (type !== 'point') return type === 'text' ? undefined : look;
  if (gap && !gap.altered) return undefined;
  return look && look.targetKind !== 'element' ? look : { targetKind: 'point', label: look?.label ?? '' };
}

/** @param {Draft} draft */
function pinOf(draft) {
  const look = lookOf(draft);
  return look && look.targetKind !== 'element' && draft.type !== 'remove' ? draft.pick.at : undefined;
}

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
 * The draft's mark, or nothing while its place in the revision on show is not known.
 * @param {Draft} draft
 * @param {string} revision
 * @returns {Mark | null}
 */
export function markOf(draft, revision) {
  const where = whereOf(draft);
  if (where.revision !== revision) return null;
  const after = draft.type === 'text' && kind === 'markdown' ? draft.after : undefined;
  return { key: DRAFT, type: draft.type, spot: where.spot, locator: locatorOf(draft), at: pinOf(draft), after };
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
