// Asks the owner about what a document wants to load and may not yet: pictures from a host, or an HTML file's data.

import { notice } from './notices.js';
import { attempt, pushes } from './server.js';
import { state } from './store.js';

// More would cover the document. The next are asked about once these are allowed.
const MOST_HOSTS = 3;

/** @type {Set<string>} Questions that are not asked again until the page reloads. */
const declined = new Set();

/**
 * @param {string} topic
 * @param {string} question Empty to withdraw it.
 * @param {string} label Of the button that allows.
 * @param {object} what
 */
function ask(topic, question, label, what) {
  const allow = { label, run: async () => (await attempt('allow', what)) && location.reload() };
  const decline = { label: 'Not now', run: () => declined.add(question) };
  const actions = state.welcome?.guest ? [decline] : [allow, decline];
  notice(topic, declined.has(question) ? '' : question, ...actions);
}

/** @param {HTMLElement} main */
export function askAboutPictures(main) {
  const held = [...main.querySelectorAll('[data-held]')].map((node) => node.getAttribute('data-held'));
  const hosts = [...new Set(held.filter(Boolean))];
  for (let i = 0; i < MOST_HOSTS; i++) {
    const host = hosts[i];
    ask(`host-${i}`, host ? `This file has new pictures from ${host}.` : '', 'Load them', { host });
  }
}

export function askAboutData() {
  pushes.on('wanted', ({ files }) => {
    const text = `This page asks to read ${files.join(', ')}. Its scripts could send that anywhere.`;
    ask('wanted', files.length > 0 ? text : '', 'Allow', { files });
  });
}
