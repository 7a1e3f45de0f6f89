// Asks the owner about what a document wants to load and may not yet: pictures from a host, or an HTML file's data.

import { notice } from './notices.js';
import { attempt, pushes } from './server.js';
import { state } from './store.js';

// More would cover the document. The next are asked about once these are allowed.
const MOST_HOSTS = 3;

/**
 * @param {string} label
 * @param {object} what
 */
function allowing(label, what) {
  if (state.welcome?.guest) return undefined;
  return { label, run: async () => (await attempt('allow', what)) && location.reload() };
}

/** @param {HTMLElement} main */
export function askAboutPictures(main) {
  const held = [...main.querySelectorAll('[data-held]')].map((node) => node.getAttribute('data-held'));
  const hosts = [...new Set(held.filter(Boolean))];
  for (let i = 0; i < MOST_HOSTS; i++) {
    const host = hosts[i];
    const text = host ? `Pictures from ${host} are not loaded, since no commit has their addresses.` : '';
    notice(`host-${i}`, text, allowing(`Load from ${host}`, { host }));
  }
}

pushes.on('wanted', ({ files }) => {
  const text = `This page asks to read ${files.join(', ')}. Its scripts could send that anywhere.`;
  notice('wanted', files.length > 0 ? text : '', allowing('Allow', { files }));
});
