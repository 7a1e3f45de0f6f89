// What a person calls a target: "Table cell".

import { elementAround } from './text.js';

/** @import { Target } from './targets.js' */

/** @type {Record<string, string>} */
const NAMES = {
  a: 'Link',
  b: 'Bold text',
  blockquote: 'Quote',
  button: 'Button',
  code: 'Code span',
  dd: 'Definition',
  del: 'Struck text',
  details: 'Details',
  dl: 'Definitions',
  dt: 'Term',
  em: 'Emphasis',
  figure: 'Figure',
  hr: 'Rule',
  i: 'Emphasis',
  img: 'Image',
  kbd: 'Key',
  li: 'List item',
  ol: 'List',
  p: 'Paragraph',
  pre: 'Code block',
  strong: 'Bold text',
  summary: 'Summary',
  svg: 'Drawing',
  table: 'Table',
  td: 'Table cell',
  th: 'Header cell',
  tr: 'Table row',
  ul: 'List',
};

// By the classes that a dialect's elements have.
const DIALECT_NAMES = {
  'markdown-alert': 'Note',
  'markdown-alert-title': 'Title',
  'box-label': 'Component',
  component: 'Component',
  'card-box': 'Card',
  'card-grid': 'Cards',
  box: 'Box',
  steps: 'Steps',
  tabs: 'Tabs',
  tab: 'Tab',
  'titled-code': 'Code block',
  prop: 'Property',
  source: 'Script',
  syntax: 'Site syntax',
};

const LINE = '.chunk .line';

/** @param {Target} target */
export function nameOf(target) {
  if (target instanceof Range) {
    const [first, last] = [target.startContainer, target.endContainer].map((node) =>
      elementAround(node)?.closest(LINE),
    );
    return first && first !== last ? 'Lines' : 'Phrase';
  }
  if (target.matches('del.diff')) return 'Removed text';
  if (target.matches(LINE)) return 'Line';
  if (target.matches('.chunk :is(.cell, .cell-source)')) return 'Cell';
  if (target.matches('.chunk .output')) return 'Output';
  if (/^h[1-6]$/.test(target.localName)) return 'Heading';
  if (target.matches('.math-inline, .math-display, pre:has(> .language-math)')) return 'Formula';
  if (target.matches('pre:has(> .language-mermaid)')) return 'Diagram';
  if (target.matches('details.front-matter')) return 'Front matter';
  for (const [name, title] of Object.entries(DIALECT_NAMES)) if (target.matches(`.document .${name}`)) return title;
  if (target.matches('.unpublished')) return 'Hidden elsewhere';
  return NAMES[target.localName] ?? `<${target.localName}>`;
}
