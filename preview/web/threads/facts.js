// Questions that many parts of the page ask about a thread.

/** @import { AnchorState, Place, Thread } from '../wire.js' */

/**
 * Whether a thread has a place to be drawn at. An element that a script made needs none in the source.
 * @param {Thread} thread
 * @param {Place} place
 */
export const isPlaced = (thread, place) => Boolean(place.spot || thread.app || (thread.locator && !isAdrift(place)));

/**
 * Whether the text of a thread or a draft is gone, or could be in several places.
 * @param {{ state?: AnchorState }} place
 */
export const isAdrift = ({ state }) => state === 'detached' || state === 'ambiguous';

/**
 * Whether a thread asks for an edit that is still to be accepted or rejected.
 * @param {Thread} thread
 */
export const hasOpenEdit = ({ hasEdit, resolved, applied }) => hasEdit && !resolved && !applied;
