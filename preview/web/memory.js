// What the browser remembers. An embedded page may be denied storage; it then works and forgets.

import { file } from './address.js';

/**
 * @param {() => Storage} storage
 * @param {string} prefix
 */
function memory(storage, prefix) {
  return {
    /** @param {string} name */
    recall(name) {
      try {
        return JSON.parse(storage().getItem(prefix + name) ?? 'null') ?? undefined;
      } catch {
        return undefined;
      }
    },
    /**
     * @param {string} name
     * @param {unknown} value Nothing to forget it.
     */
    keep(name, value) {
      try {
        if (value === undefined || value === null) storage().removeItem(prefix + name);
        else storage().setItem(prefix + name, JSON.stringify(value));
      } catch {}
    },
    /** The names of all that is kept. */
    names() {
      try {
        return Object.keys(storage()).flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
      } catch {
        return [];
      }
    },
  };
}

/** Lasts through reloads of this document in this tab: its scroll position, or an app's route. */
export const tab = memory(() => sessionStorage, `sidenote:${location.pathname}:${file}:`);

/** Lasts through reloads of this tab: the drafts on every document. See drafts.js. */
export const draftMemory = memory(() => sessionStorage, `sidenote-drafts:${location.pathname}:`);

/** Lasts as this tab goes from one document to another. */
export const visit = memory(() => sessionStorage, `sidenote-visit:${location.pathname}:`);

/** Lasts through reloads of this tab: the round's message, and the revisions that were shown. See toolbar/. */
export const rounds = memory(() => sessionStorage, `sidenote-round:${location.pathname}:`);

/** Lasts on this device: the reviewer's name and settings. */
export const device = memory(() => localStorage, 'sidenote:');
