// Colours code and draws diagrams and math, only once they are near the viewport. None of it changes an element's
// textContent, which positions are counted in: pictures go into shadow roots.

import { element } from '../dom.js';
import { contentsOf, piecesOf } from '../picker/text.js';
import { request } from '../server.js';
import { state } from '../store.js';
import { messageOf } from '../words.js';
import { diagramOf } from './diagram.js';

/** @typedef {{ class: string, length: number }} Token */
/** @typedef {{ render: (tex: string, into: Element, options: object) => void }} KaTeX */

/** @type {WeakSet<Element>} */
const done = new WeakSet();
/** @type {Promise<KaTeX> | undefined} */
let loading;

/** @param {string} path */
const libraryURL = (path) => new URL(`../lib/${path}`, import.meta.url).href;

/** @param {string} path */
const stylesheet = (path) => Object.assign(element('link', ''), { rel: 'stylesheet', href: libraryURL(path) });

/** @param {'katex' | 'mermaid'} name */
function scriptOf(name) {
  if (!state.welcome?.libraries[name]) throw new Error(`Shown as source: this build of Sidenote has no ${name}.`);
  return libraryURL(`${name}/${name}.min.js`);
}

/** @returns {Promise<KaTeX>} */
function loadKaTeX() {
  const script = Object.assign(element('script', ''), { src: scriptOf('katex') });
  // Fonts count only when the document declares them, not a shadow root.
  document.head.append(script, stylesheet('katex/katex.min.css'));
  return new Promise((resolve, reject) => {
    script.addEventListener('load', () => resolve(Reflect.get(window, 'katex')));
    script.addEventListener('error', () => reject(new Error('Could not load katex.')));
  });
}

/**
 * Shows `content` in place of the source that `holder` has as its text.
 * @param {Element} holder A <pre>, or a math span.
 * @param {Node[]} content
 */
function showInstead(holder, ...content) {
  const host = holder.matches('pre') ? holder.appendChild(element('div', 'picture')) : holder;
  host.attachShadow({ mode: 'open' }).append(...content);
  holder.classList.add('drawn');
}

/**
 * @param {Element} holder
 * @param {string} tex
 */
async function drawMath(holder, tex) {
  loading ??= loadKaTeX();
  const katex = await loading;
  const formula = element('span', '');
  katex.render(tex, formula, { displayMode: !holder.matches('.math-inline'), maxSize: 20, strict: false });
  showInstead(holder, stylesheet('katex/katex.min.css'), formula);
}

/**
 * Colours an element's text, which stays as it is, and so do the elements around it.
 * @param {Element} code
 * @param {Token[]} tokens
 */
export function paint(code, tokens) {
  for (const old of code.querySelectorAll('[class^=code-]')) old.replaceWith(...old.childNodes);
  code.normalize();
  let [index, used] = [0, 0];
  // A token may run through a change's marks, so each text is coloured where it is.
  for (const { node } of piecesOf(contentsOf(code))) {
    const coloured = new DocumentFragment();
    for (let at = 0; at < node.length; ) {
      const token = tokens[index] ?? { class: '', length: Number.POSITIVE_INFINITY };
      const piece = node.data.slice(at, at + token.length - used);
      coloured.append(token.class ? element('span', `code-${token.class}`, piece) : piece);
      at += piece.length;
      used += piece.length;
      if (used === token.length) [index, used] = [index + 1, 0];
    }
    node.replaceWith(coloured);
  }
}

/**
 * @param {Element} code
 * @param {string} language
 */
async function colour(code, language) {
  /** @type {{ tokens: Token[] }} */
  const { tokens } = await request('highlight', { language, text: code.textContent }).catch(() => ({ tokens: [] }));
  if (tokens.length) paint(code, tokens);
}

/**
 * @param {Element} node
 * @param {() => void} changed
 */
async function enrichOne(node, changed) {
  const language = /\blanguage-(\S+)/.exec(node.className)?.[1];
  const holder = node.closest('pre') ?? node;
  try {
    if (language === 'mermaid') showInstead(holder, await diagramOf(node.textContent, scriptOf('mermaid')));
    else if (language && language !== 'math') await colour(node, language);
    else await drawMath(holder, node.textContent);
  } catch (error) {
    holder.setAttribute('data-problem', messageOf(error));
    if (holder.matches('.math-inline')) holder.setAttribute('title', messageOf(error));
  }
  changed();
}

/**
 * @param {HTMLElement} main
 * @param {() => void} changed Called whenever text nodes or heights have changed.
 */
export function enrich(main, changed) {
  if (!state.welcome) return;
  for (const part of main.getElementsByClassName('near')) {
    for (const node of part.querySelectorAll('pre > code[class*="language-"], .math-inline, .math-display')) {
      if (!done.has(node)) enrichOne(node, changed);
      done.add(node);
    }
    // What scrolls sideways must be reachable by keyboard.
    for (const node of /** @type {Iterable<HTMLElement>} */ (part.querySelectorAll('pre, table'))) {
      if (!done.has(node))
        requestAnimationFrame(() => node.scrollWidth > node.clientWidth && node.setAttribute('tabindex', '0'));
      done.add(node);
    }
  }
}
