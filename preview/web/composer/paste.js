// Pasting into a comment: a picture is stored and named, and the address of one of this review's pages becomes a link.

import { toast } from '../notices.js';
import { request } from '../server.js';
import { messageOf } from '../words.js';
import { base64Of } from './captures.js';
import { markdownLink } from './completions.js';

// The longest side that is kept, in pixels. Models scale a larger picture down anyway.
const MAX_SIDE = 1568;

/** @param {File} picture In any format that the browser reads. */
async function store(picture) {
  const bitmap = await createImageBitmap(picture);
  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const { path } = await request('paste', { png: await base64Of(await canvas.convertToBlob()) });
  return `![picture](${path}) `;
}

/**
 * The link for the address of a page, without its token, which must not get into a comment.
 * @param {string} text
 */
function linkFor(text) {
  const url = /^\S+$/.test(text) ? URL.parse(text) : null;
  const file = url?.origin === location.origin && url.searchParams.get('file');
  if (!url || !file) return undefined;
  const start = new URLSearchParams(url.hash.slice(1));
  const [thread, at] = [start.get('thread'), start.get('at')];
  const escaped = (/** @type {string} */ part) =>
    encodeURIComponent(part).replaceAll('(', '%28').replaceAll(')', '%29');
  const fragment = thread ? `#thread=${escaped(thread)}` : at ? `#${escaped(at)}` : '';
  return markdownLink(
    thread ? `a thread on ${file}` : file + (at ? `#${at}` : ''),
    `/${file.split('/').map(escaped).join('/')}${fragment}`,
  );
}

/**
 * Returns a function that tells when every picture that was pasted is in the text.
 * @param {HTMLTextAreaElement} input
 * @param {(text: string) => void} insert
 */
export function takePastes(input, insert) {
  /** @type {Promise<unknown>} */
  let storing = Promise.resolve();
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const take = (event, data) => {
    // Text that is copied from a spreadsheet comes with a picture of itself.
    const isText = data?.types.includes('text/plain') && data.types.includes('text/html');
    const pictures = isText ? [] : [...(data?.files ?? [])].filter(({ type }) => type.startsWith('image/'));
    const link = linkFor(data?.getData('text/plain').trim() ?? '');
    if (link || pictures.length) event.preventDefault();
    if (link) insert(link);
    for (const picture of pictures) {
      storing = storing
        .then(() => store(picture))
        .then(insert, (error) => toast(`The picture was not added: ${messageOf(error)}`));
    }
  };
  input.addEventListener('paste', (event) => take(event, event.clipboardData));
  input.addEventListener('drop', (event) => take(event, event.dataTransfer));
  return () => storing;
}
