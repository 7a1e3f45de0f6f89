// Copying: the address that opens the page at one thread, and the whole review as Markdown.

import { addressOf, file } from '../address.js';
import { element } from '../dom.js';
import { toast } from '../notices.js';
import { attempt } from '../server.js';
import { counted } from '../words.js';

/**
 * The clipboard's own API needs a secure context, which a page shared on the network is not.
 * @param {string} text
 */
function copy(text) {
  const focused = document.activeElement;
  const field = document.body.appendChild(Object.assign(element('textarea', 'offstage'), { value: text }));
  field.select();
  const copied = document.execCommand('copy');
  field.remove();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  return copied;
}

/** @param {string} thread */
export function copyLink(thread) {
  const { href } = new URL(addressOf(file, { thread }), location.href);
  toast(copy(href) ? 'Link copied. It gives access to this review.' : 'The browser did not allow copying');
}

export async function copyReview() {
  /** @type {{ text: string, threads: number } | undefined} */
  const review = await attempt('export');
  if (!review) return;
  const copied = `Copied ${counted(review.threads, 'open thread')} as Markdown.`;
  if (!review.threads) toast('There are no open threads to copy.');
  else if (copy(review.text)) toast(copied);
  // A browser may allow copying only at once after a click.
  else toast('The review is ready.', { label: 'Copy', run: () => copy(review.text) && toast(copied) });
}
