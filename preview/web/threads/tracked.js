import { element } from '../dom.js';
import { diffWords } from '../picker/word-diff.js';

// Characters of unchanged text that are kept on each side of a change.
const CONTEXT = 40;

/**
 * Spells out a text's breaks, so that one which comes or goes can be seen.
 * @param {string} text
 * @param {boolean} lines A single line end counts too, and is not just where a long line was wrapped.
 */
const withBreaks = (text, lines) =>
  text.replace(/ *\n(\s*\n)?/g, (_, blank) => (blank ? ' ¶\n' : lines ? ' ↵\n' : ' '));

/**
 * Two texts as tracked changes, with long unchanged stretches cut short.
 * @param {string} before
 * @param {string} after
 * @param {boolean} [isSource] White space counts as it is written.
 */
export function tracked(before, after, isSource) {
  const [old, now] = [before, after].map((text) => (isSource ? text : withBreaks(text, before.includes('\n'))));
  return diffWords(old, now, true, isSource).map(({ kind, text }, index, all) => {
    if (kind !== 'same') return element(kind === 'added' ? 'ins' : 'del', '', text);
    if (text.length <= 2.5 * CONTEXT) return text;
    const head = index > 0 ? text.slice(0, CONTEXT).replace(/\s\S*$/, ' ') : '';
    const tail = index < all.length - 1 ? text.slice(-CONTEXT).replace(/^\S*\s/, ' ') : '';
    return `${head}…${tail}`;
  });
}
