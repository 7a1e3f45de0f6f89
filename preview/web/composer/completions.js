// What a text field offers while someone types: people after `@`, and documents and headings after `[[`.

import { request } from '../server.js';

/** @import { Person } from '../wire.js' */

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {string} detail
 * @property {string} text Replaces what was typed, from the `@` or `[[` on.
 * @property {Person} [person]
 */

const MAX_CHOICES = 6;

/** @type {Promise<Person[]> | undefined} Asked for again with each new `@`, since guests come and change their names. */
let everyone;

/**
 * @param {string} query
 * @returns {Promise<Choice[]>}
 */
async function people(query) {
  if (!query || !everyone)
    everyone = request('people').then(
      (answer) => answer.people ?? [],
      () => [],
    );
  return (await everyone)
    .map((person) => {
      const detail = person.email.endsWith('.invalid') ? '' : person.email;
      const label = person.label.replace(/[[\]]/g, ''); // They would end the mention.
      return { label, detail, text: `@${label} `, person: { ...person, label } };
    })
    .filter(({ label, detail }) => `${label} ${detail}`.toLowerCase().includes(query.toLowerCase()))
    .slice(0, MAX_CHOICES);
}

/** @type {(label: string, href: string) => string} */
export const markdownLink = (label, href) => `[${label.replace(/[[\]\\*_`]/g, '\\$&')}](${href})`;

/**
 * @param {string} query
 * @returns {Promise<Choice[]>}
 */
async function places(query) {
  /** @type {{ choices: { label: string, href: string }[] }} */
  const { choices } = await request('linkable', { query }).catch(() => ({ choices: [] }));
  return choices.map(({ label, href }) => ({
    label,
    detail: decodeURIComponent(href).slice(1),
    text: `${markdownLink(label, href)} `,
  }));
}

const SOURCES = [
  { trigger: /(?:^|[\s(])(@([^\s@]{0,30}))$/, choices: people },
  { trigger: /(?:^|[\s(])(\[\[([^[\]\n]{0,60}))$/, choices: places },
];

/**
 * What is being completed at the end of some text, if anything.
 * @param {string} before The text before the caret.
 */
export function completing(before) {
  for (const { trigger, choices } of SOURCES) {
    const [, typed, query] = trigger.exec(before) ?? [];
    if (typed) return { typed, choices: () => choices(query) };
  }
  return undefined;
}
