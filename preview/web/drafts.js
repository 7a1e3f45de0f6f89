// Words that were typed in this tab and are not saved: new comments, replies and edits. They outlast a reload, and a
// visit to another document.

import { file } from './address.js';
import { draftMemory } from './memory.js';
import { state, update, watch } from './store.js';

/** @typedef {'comment' | 'whole' | 'reply' | 'edit'} Form */

const ON_THREAD = ['reply', 'edit'];

/** @type {(form: Form, id: string) => string} */
const keyOf = (form, id) => JSON.stringify([file, form, id]);

/** @returns {[file: string, form: Form, id: string][]} */
const kept = () => draftMemory.names().map((name) => JSON.parse(name));

/** A reply to a thread that has been deleted has nowhere to go, so it is not counted. */
function count() {
  const live = kept().filter(
    ([other, form, id]) => other !== file || !ON_THREAD.includes(form) || state.threads.has(id),
  );
  update({ drafts: live.length });
}
watch(['threads'], count);

export const drafts = {
  /**
   * @param {Form} form
   * @param {string} id Of the thread.
   */
  recall: (form, id) => draftMemory.recall(keyOf(form, id)),
  /**
   * @param {Form} form
   * @param {string} id
   * @param {unknown} words Nothing to forget them.
   */
  keep(form, id, words) {
    draftMemory.keep(keyOf(form, id), words);
    count();
  },
  /** @param {string} renamed This document's new name. */
  carryTo(renamed) {
    for (const [, form, id] of kept().filter(([other]) => other === file)) {
      draftMemory.keep(JSON.stringify([renamed, form, id]), this.recall(form, id));
      draftMemory.keep(keyOf(form, id), undefined);
    }
  },
  /** Any one of this document's new comments. */
  comment() {
    const id = kept().find(([other, form]) => other === file && form === 'comment')?.[2];
    return id ? this.recall('comment', id) : undefined;
  },
};
