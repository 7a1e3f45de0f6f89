// A field for writing a comment or a reply: Ctrl or Cmd+Enter saves, `@` and `[[` offer completions, and a
// picture can be pasted.
//
// The field shows a mention as "@Ada Lovelace", with a chip below it; `value` has it as @[Ada Lovelace](mailto:…).

import { element } from '../dom.js';
import { completing } from './completions.js';
import { growWithText } from './grow.js';
import { takePastes } from './paste.js';

/** @import { Choice } from './completions.js' */

const MENTION = /@\[([^[\]\n]+)\]\(mailto:([^\s()]+)\)/g;
const PICTURE = /\]\((\.sidenote\/pasted\/\w+\.png)\)/g;

let fields = 0;

/**
 * Whether a key press belongs to an input method. Safari has already ended the composition when it reports the Enter
 * that confirms a candidate, and only the key code tells.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** @param {KeyboardEvent} event */
export const isSaveKey = (event) =>
  event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.shiftKey && !isComposing(event);

export class TextField {
  /** @type {Map<string, string>} Emails by label. */
  #mentions = new Map();
  /** @type {Choice[]} */
  #choices = [];
  #chosen = 0;
  #list = Object.assign(element('ul', 'choices'), { id: `completions-${fields++}`, role: 'listbox', hidden: true });
  #chips = element('div', 'mention-chips');
  #fit;
  #pasted;

  /** @param {HTMLTextAreaElement} input Inside a form, which the save key submits. */
  constructor(input) {
    this.input = input;
    this.#fit = growWithText(input);
    this.#pasted = takePastes(input, (text) => this.#insert(text));
    this.#list.ariaLabel = 'Completions';
    input.ariaAutoComplete = 'list';
    input.setAttribute('aria-controls', this.#list.id);
    input.after(this.#list, this.#chips);
    input.addEventListener('input', () => {
      this.#showChips();
      this.#offer();
    });
    input.addEventListener('blur', () => this.#show([]));
    input.addEventListener('keydown', (event) => this.#press(event));
    this.#list.addEventListener('mousedown', (event) => event.preventDefault()); // Keeps the focus in the field.
  }

  get value() {
    const labels = [...this.#mentions.keys()].sort((a, b) => b.length - a.length);
    return this.input.value.replace(/(?<![\p{L}\p{N}])@[^@\n]+/gu, (text) => {
      const label = labels.find(
        (name) => text.startsWith(name, 1) && !/^[\p{L}\p{N}]/u.test(text.slice(name.length + 1)),
      );
      return label ? `@[${label}](mailto:${this.#mentions.get(label)})${text.slice(label.length + 1)}` : text;
    });
  }

  set value(text) {
    this.#mentions.clear();
    this.input.value = text.replace(MENTION, (_, label, email) => {
      this.#mentions.set(label, email);
      return `@${label}`;
    });
    this.#showChips();
    this.#fit();
  }

  #completing() {
    return completing(this.input.value.slice(0, this.input.selectionStart));
  }

  async #offer() {
    const asked = this.#completing();
    const choices = (await asked?.choices()) ?? [];
    if (asked?.typed === this.#completing()?.typed) this.#show(choices);
  }

  /** @param {Choice[]} choices */
  #show(choices, chosen = 0) {
    [this.#choices, this.#chosen] = [choices, chosen];
    this.#list.hidden = !choices.length;
    this.#list.replaceChildren(
      ...choices.map((choice, index) => {
        const option = element('li', '', choice.label, ' ', element('small', '', choice.detail));
        option.addEventListener('click', () => this.#choose(choice));
        return Object.assign(option, {
          id: `${this.#list.id}-${index}`,
          role: 'option',
          ariaSelected: `${index === chosen}`,
        });
      }),
    );
    if (choices.length) this.input.setAttribute('aria-activedescendant', `${this.#list.id}-${chosen}`);
    else this.input.removeAttribute('aria-activedescendant');
  }

  /** @param {Choice} choice */
  #choose({ text, person }) {
    if (person) this.#mentions.set(person.label, person.email);
    this.input.selectionStart -= this.#completing()?.typed.length ?? 0;
    this.#insert(text);
  }

  /** @param {string} text Replaces the selection. */
  #insert(text) {
    this.input.setRangeText(text, this.input.selectionStart, this.input.selectionEnd, 'end');
    this.input.dispatchEvent(new Event('input', { bubbles: true }));
  }

  #showChips() {
    const mentioned = new Map([...this.value.matchAll(MENTION)].map(([, label, email]) => [label, email]));
    this.#chips.replaceChildren(
      ...[...mentioned].map(([label, title]) => Object.assign(element('span', 'mention', `@${label}`), { title })),
      ...[...this.value.matchAll(PICTURE)].map(([, path]) =>
        Object.assign(element('img', ''), { src: `pasted/${path}`, alt: 'Pasted picture' }),
      ),
    );
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const count = this.#choices.length;
    if (isSaveKey(event)) this.#pasted().then(() => this.input.form?.requestSubmit());
    else if (!count || isComposing(event)) return;
    else if (event.key === 'Enter' || event.key === 'Tab') this.#choose(this.#choices[this.#chosen]);
    else if (event.key === 'ArrowDown') this.#show(this.#choices, (this.#chosen + 1) % count);
    else if (event.key === 'ArrowUp') this.#show(this.#choices, (this.#chosen + count - 1) % count);
    else if (event.key === 'Escape') this.#show([]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
