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
  };
}

/** Lasts through reloads of this document in this tab: drafts and the scroll position. */
export const tab = memory(() => sessionStorage, `sidenote:${location.pathname}:${file}:`);

/** Lasts on this device: the reviewer's name and settings. */
export const device = memory(() => localStorage, 'sidenote:');
