// The comment being written: what it says, and where it belongs as the document changes under it.

import { DRAFT } from '../picker/protocol.js';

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

/**
 * Whether a draft is worth keeping. A removal is complete without a word.
 * @param {Draft} draft
 */
export const saysSomething = ({ type, comment, after, pick }) =>
  type === 'remove' || Boolean(comment.trim()) || after !== pick.text;

/** @param {Draft} draft */
export const whereOf = (draft) => (draft.type === 'point' && draft.gap) || draft.target;

/** @param {Draft} draft */
export const locatorOf = (draft) => (draft.pick.made || whereOf(draft).altered ? draft.pick.locator : undefined);

/**
 * What makes a comment visual. A wording, or a point between words, is about prose wherever it is.
 * @param {Draft} draft
 * @returns {Look | undefined}
 */
export function lookOf({ type, gap, pick: { look } }) {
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
 * The draft's mark, or nothing while its place in the revision on show is not known.
 * @param {Draft} draft
 * @param {string} revision
 * @param {boolean} framed The mark goes to someone's program, which must not learn what the reviewer wrote.
 * @returns {Mark | null}
 */
export function markOf(draft, revision, framed) {
  const where = whereOf(draft);
  if (where.revision !== revision) return null;
  const after = draft.type === 'text' && !framed ? draft.after : undefined;
  return { key: DRAFT, type: draft.type, spot: where.spot, locator: locatorOf(draft), at: pinOf(draft), after };
}
