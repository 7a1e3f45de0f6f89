/** @typedef {{ kind: 'same' | 'removed' | 'added', text: string }} Stretch */

// The table of common subsequences is quadratic. Past this many cells the differing middle is shown as replaced whole.
const MAX_CELLS = 4_000_000;

/** @type {Intl.Segmenter | undefined} */
let segmenter;

/** @param {string} text */
function words(text) {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
  return Array.from(segmenter.segment(text), (word) => word.segment);
}

/**
 * Any white space equals any other, as it does on the page.
 * @param {string} a
 * @param {string} b
 */
const alike = (a, b) => a === b || (a <= ' ' && b <= ' ');

/**
 * The pairs of indexes at which two lists of words agree.
 * @param {string[]} a
 * @param {string[]} b
 * @param {typeof alike} same
 */
function commonWords(a, b, same) {
  let head = 0;
  while (head < a.length && head < b.length && same(a[head], b[head])) head++;
  let tail = 0;
  while (tail < Math.min(a.length, b.length) - head && same(a[a.length - 1 - tail], b[b.length - 1 - tail])) tail++;
  const [rows, columns] = [a.length - head - tail, b.length - head - tail];

  const pairs = Array.from({ length: head }, (_, i) => [i, i]);
  if (rows * columns <= MAX_CELLS) {
    const longest = Array.from({ length: rows + 1 }, () => new Uint16Array(columns + 1));
    for (let i = rows - 1; i >= 0; i--) {
      for (let j = columns - 1; j >= 0; j--) {
        const matched = same(a[head + i], b[head + j]);
        longest[i][j] = matched ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
      }
    }
    for (let i = 0, j = 0; i < rows && j < columns; ) {
      if (same(a[head + i], b[head + j])) pairs.push([head + i++, head + j++]);
      else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
      else j++;
    }
  }
  for (let i = tail; i > 0; i--) pairs.push([a.length - i, b.length - i]);
  return pairs;
}

/**
 * Compares two texts word by word. `same` and `removed` stretches add up to `before`; `same` and `added` ones to
 * `after`, but for the kind of white space.
 * @param {string} before
 * @param {string} after
 * @param {boolean} [asAfter] Take the white space of `same` stretches from `after` instead.
 * @param {boolean} [exact] White space must be the same too, as in code.
 */
export function diffWords(before, after, asAfter, exact) {
  const [a, b] = [words(before), words(after)];
  // A space alone between two changes would chop one rewritten phrase into many.
  const pairs = commonWords(a, b, exact ? Object.is : alike).filter(([i, j], index, all) => {
    const [previous, next] = [all[index - 1] ?? [-1, -1], all[index + 1] ?? [a.length, b.length]];
    const alone = i - previous[0] + j - previous[1] > 2 && next[0] - i + next[1] - j > 2;
    return !alone || a[i].trim();
  });

  /** @type {Stretch[]} */
  const stretches = [];
  /** @type {(kind: Stretch['kind'], text: string) => void} */
  const add = (kind, text) => {
    const last = stretches.at(-1);
    if (last?.kind === kind) last.text += text;
    else if (text) stretches.push({ kind, text });
  };
  let [i, j] = [0, 0];
  for (const [nextI, nextJ] of [...pairs, [a.length, b.length]]) {
    add('removed', a.slice(i, nextI).join(''));
    add('added', b.slice(j, nextJ).join(''));
    add('same', (asAfter ? b[nextJ] : a[nextI]) ?? '');
    [i, j] = [nextI + 1, nextJ + 1];
  }
  return stretches;
}
