// Where a thread or a draft on a running app is, in words and for the picker.

import { element } from '../dom.js';
import { isSamePage, isSameRoute } from '../picker/app/route.js';
import { state } from '../store.js';
import { surface } from '../surface.js';
import { sentence } from '../words.js';

/** @import { Locator, MarkType } from '../picker/protocol.js' */
/** @import { AppThread, Place, Thread, Where } from '../wire.js' */

/**
 * Whether a thread belongs to another route. Under another query it does only if its element is not here.
 * @param {Thread} thread
 */
export function isElsewhere({ id, app }) {
  if (!app || isSameRoute(app.route, state.route)) return false;
  return !isSamePage(app.route, state.route) || state.missing.has(id);
}

/**
 * What has become of the element of a thread on this route. See internal/review/capture.
 * @param {Thread} thread
 * @param {Place} place
 */
export function sightingOf({ id }, place) {
  const hasSource = place.state !== 'detached';
  if (state.missing.has(id)) return state.closed.has(id) && hasSource ? 'closed' : 'gone';
  return hasSource ? 'shown' : 'rewritten';
}

/**
 * @param {Thread} thread
 * @param {Place} place
 * @returns {Locator | undefined}
 */
export function locatorFor({ locator, app }, place) {
  if (!locator || !app) return locator;
  return { ...locator, route: app.route, edited: place.state === 'changed' || place.state === 'detached' };
}

/** @type {(address: string, kind?: string) => string} */
function labelled(address, kind) {
  if (kind?.endsWith('-file')) return address.replace(/:\d+$/, '');
  return kind === 'text-match' ? `${address} (by its text)` : address;
}

/**
 * The address that a draft will be saved with.
 * @param {NonNullable<Where['app']>} app
 * @param {MarkType} type
 */
export function draftAddress({ seen, located, element: whole, text }, type) {
  const source = ((type === 'text' || seen.phrase) && text) || whole;
  if (!source) return located ? 'no source found' : '';
  return labelled(source.address.replace(/^.*\/|:\d+$/g, ''), source.kind);
}

/**
 * Why an open thread is not drawn, or cannot be accepted.
 * @param {Thread} thread
 * @param {AppThread} app
 * @param {Place} place
 */
export function explainInApp(thread, app, place) {
  if (state.missing.has(thread.id) && !isElsewhere(thread)) {
    if (app.target !== state.welcome?.app?.target) return `This was written on ${app.target}.`;
    if (sightingOf(thread, place) === 'closed') return 'Not on screen: it is in a closed dialog, menu or tab.';
    return 'Orphaned: the page does not show this element now.';
  }
  if (place.state === 'detached') return 'Its source has been rewritten since.';
  if (place.state === 'ambiguous') return `Ambiguous: its source could be at line ${place.candidates?.join(' or ')}.`;
  return place.refusal ? `${sentence(place.refusal)}, so it cannot be accepted here.` : '';
}

/**
 * A card's line with the source address, and the link to a thread's route if that is not on show.
 * @param {Thread} thread
 * @param {AppThread} app
 */
export function whereabouts(thread, app) {
  const nodes = [];
  if (isElsewhere(thread)) {
    const link = Object.assign(element('a', '', app.route), { href: location.hash });
    link.addEventListener('click', (event) => {
      event.preventDefault();
      surface.go(app.route);
    });
    nodes.push(element('span', '', 'On ', link));
  }
  if (app.address) nodes.push(element('span', '', labelled(app.address, app.kind)));
  return nodes;
}
