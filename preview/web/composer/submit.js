// Saving what the smaller forms hold: a reply, an edit, and a comment on the whole file.

import { element, say } from '../dom.js';
import { messageOf } from '../words.js';

/**
 * Saves a form once at a time. If that fails, its words stay and it says why. As it grows, its button stays on screen.
 * @param {HTMLFormElement} form
 * @param {() => Promise<unknown>} save
 */
export function onSubmit(form, save) {
  const problem = Object.assign(element('p', 'problem'), { role: 'alert', hidden: true });
  form.append(problem);
  new ResizeObserver(() => form.matches(':focus-within') && form.scrollIntoView({ block: 'nearest' })).observe(form);
  let saving = false;
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (saving) return;
    saving = true;
    say(problem, '');
    await save().catch((error) => say(problem, `Not saved: ${messageOf(error)}`));
    saving = false;
  });
}
