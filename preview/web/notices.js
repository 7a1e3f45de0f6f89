// Passing messages at the bottom of the page, and lasting ones under the toolbar.

import { element, find } from './dom.js';
import { sentence } from './words.js';

/** @typedef {{ label: string, run: () => unknown }} Action */

const TOAST_MS = 8000;

/**
 * @param {HTMLElement} message Goes when the button is pressed.
 * @param {Action} action
 */
function addButton(message, { label, run }) {
  message.appendChild(element('button', '', label)).addEventListener('click', () => {
    message.remove();
    run();
  });
}

/**
 * @param {string} text
 * @param {Action} [action]
 */
export function toast(text, action) {
  const node = element('div', 'toast', element('span', '', sentence(text)));
  if (action) addButton(node, action);
  find('#toasts').replaceChildren(node);
  const expire = () => (node.matches(':hover, :focus-within') ? setTimeout(expire, TOAST_MS) : node.remove());
  setTimeout(expire, TOAST_MS);
}

/**
 * Shows a notice until it is called again for the same topic with no text.
 * @param {string} topic
 * @param {string} text
 * @param {Action[]} actions
 */
export function notice(topic, text, ...actions) {
  const notices = find('#notices');
  const old = notices.querySelector(`[data-topic="${topic}"]`);
  if ((old?.firstChild?.textContent ?? '') === text) return;
  old?.remove();
  if (!text) return;
  const node = element('p', '', text);
  node.dataset.topic = topic;
  for (const action of actions) addButton(node, action);
  notices.append(node);
}
