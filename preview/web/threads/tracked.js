import { element } from '../dom.js';
import { diffWords } from '../picker/word-diff.js';

// Characters of unchanged text that are kept on each side of a change.
const CONTEXT = 40;

/**
 * Two texts as tracked changes, with long unchanged stretches cut short.
 * @param {string} before
 * @param {string} after
 */
export function tracked(before, after) {
  return diffWords(before, after).map(({ kind, text }, index, all) => {
    if (kind !== 'same') return element(kind === 'added' ? 'ins' : 'del', '', text);
    if (text.length <= 2.5 * CONTEXT) return text;
    const head = index > 0 ? text.slice(0, CONTEXT).replace(/\s\S*$/, ' ') : '';
    const tail = index < all.length - 1 ? text.slice(-CONTEXT).replace(/^\S*\s/, ' ') : '';
    return `${head}…${tail}`;
  });
}
