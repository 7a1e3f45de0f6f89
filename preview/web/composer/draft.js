// The comment being written: what it says, and where it belongs as the document changes under it.

import { DRAFT } from '../picker/protocol.js';
import { state } from '../store.js';

/** @import { Look, Mark, MarkType, Pick } from '../picker/protocol.js' */
/** @import { Match, Suggestion, Where } from '../wire.js' */

/**
 * @typedef {object} Draft
 * @property {string} id Chosen here, so that saving again after a lost answer adds nothing twice.
 * @property {MarkType} type
 * @property {string} comment
 * @property {string} after
 * @property {string} base What `after` started from.
 * @property {boolean} [source] Both are source, and not the text as it reads.
 * @property {Match[]} [places] Where else the same change is asked for.
 * @property {Carried} [carried] A wording for the target before, until the server has fitted it to this one.
 * @property {'agent' | 'human'} for
 * @property {Pick} pick
 * @property {Where} target
 * @property {Where} [gap] Where a point would go, if the target has text.
 */

/** @typedef {{ from: Where, base: string, after: string }} Carried */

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
    base: pick.text,
    for: state.welcome?.audience ?? 'agent',
    pick,
    target: { revision, spot, app },
    gap,
  };
}

/**
 * Whether a draft is worth keeping. A removal is complete without a word.
 * @param {Draft} draft
 */
export const saysSomething = ({ type, comment, after, base, carried }) =>
  type === 'remove' || Boolean(comment.trim() || carried) || after !== base;

/** @param {Draft} draft */
export const whereOf = (draft) => (draft.type === 'point' && draft.gap) || draft.target;

/**
 * Whether the draft's text goes in between two words. On a picture or in an app, Insert only says that something should.
 * @param {Draft} draft
 */
export const isInsertion = ({ type, gap, target }) => type === 'point' && Boolean(gap && !gap.altered && !target.app);

/**
 * The edit that a draft asks for, if it is a suggestion.
 * @param {Draft} draft
 * @returns {Suggestion | undefined}
 */
export function suggestionOf(draft) {
  const { type, after, source } = draft;
  const places = source ? undefined : draft.places;
  if (isInsertion(draft)) return { type: 'text', after: draft.comment.trim(), source, spaced: true };
  if (type === 'remove') return { type, after: '', places };
  return type === 'text' ? { type, after, source, places } : undefined;
}

/**
 * Starts the wording from the server's, which knows what the browser's text leaves out. A picture has only source.
 * @param {Draft} draft
 */
export function adoptWording(draft) {
  const { wording, markup, state, altered } = draft.target;
  if (wording === undefined || state !== 'exact' || altered || draft.pick.made || draft.after !== draft.base) return;
  if ((draft.target.inSource || (!wording && markup)) && draft.type === 'text') draft.source = true;
  if (draft.target.inSource && draft.type === 'point') draft.source = true;
  draft.after = draft.base = draft.source ? (markup ?? '') : wording;
}

/**
 * How to find a target that a script made or wrote. The file does not hold its text, so no edit is made there. A
 * comment on a whole section needs none just because a figure in it has changed.
 * @param {Draft} draft
 */
export function locatorOf(draft) {
  const { pick, type } = draft;
  const isOnSection = type === 'comment' && pick.spot?.whole && !pick.plain;
  return pick.made || (whereOf(draft).altered && !isOnSection) ? pick.locator : undefined;
}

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
  const after = draft.type === 'text' && !framed && !draft.source ? draft.after : undefined;
  return { key: DRAFT, type: draft.type, spot: where.spot, locator: locatorOf(draft), at: pinOf(draft), after };
}

/** @param {Draft} draft */
export const canReword = ({ pick, target }) =>
  Boolean(pick.text || (target.markup && !pick.made)) && !target.tooLong && !target.old;
