// The message for the whole round, which goes with Send or Approve. It outlasts a reload, and a visit to another document.

import { find } from '../dom.js';
import { rounds } from '../memory.js';

const field = find('#message', document, HTMLTextAreaElement);

export const message = {
  text: () => field.value.trim(),
  clear() {
    field.value = '';
    rounds.keep('message', undefined);
  },
};

export function startMessage() {
  field.value = rounds.recall('message') ?? '';
  field.addEventListener('input', () => rounds.keep('message', field.value || undefined));
  field.addEventListener('keydown', ({ key }) => key === 'Escape' && field.blur());
}
