// Small helpers for wording what the page says.

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

// Enough to tell one comment from another in a toast.
const EXCERPT = 24;

/**
 * The start of a text, in quotation marks.
 * @param {string} text
 */
export function excerpt(text, length = EXCERPT) {
  const letters = [...text.trim().replace(/\s+/g, ' ')];
  return letters.length ? `“${letters.slice(0, length).join('').trim()}${letters.length > length ? '…' : ''}”` : '';
}

/**
 * The server's messages start in lower case, as Go's do. A file's name is left as it is.
 * @param {string} text
 */
export const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
