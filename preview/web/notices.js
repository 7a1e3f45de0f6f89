// Passing messages at the bottom of the page, and lasting ones under the toolbar.

import { element, find } from './dom.js';

const TOAST_MS = 8000;

/**
 * @param {string} text
 * @param {{ label: string, run: () => unknown }} [action]
 */
export function toast(text, action) {
  const node = element('div', 'toast', element('span', '', sentence(text)));
  if (action) {
    const button = element('button', '', action.label);
    button.addEventListener('click', () => {
      node.remove();
      action.run();
    });
    node.append(button);
  }
  find('#toasts').replaceChildren(node);
  const expire = () => (node.matches(':hover, :focus-within') ? setTimeout(expire, TOAST_MS) : node.remove());
  setTimeout(expire, TOAST_MS);
}

/** Presses the button of the toast on show, such as Undo. */
export function pressToast() {
  find('#toasts').querySelector('button')?.click();
}

/**
 * Shows a notice until it is called again for the same topic with no text.
 * @param {string} topic
 * @param {string} text
 */
export function notice(topic, text) {
  const notices = find('#notices');
  const old = notices.querySelector(`[data-topic="${topic}"]`);
  if ((old?.textContent ?? '') === text) return;
  old?.remove();
  if (!text) return;
  const node = element('p', '', text);
  node.dataset.topic = topic;
  notices.append(node);
}

/**
 * The server's messages start in lower case, as Go's do. A file's name is left as it is.
 * @param {string} text
 */
export const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
