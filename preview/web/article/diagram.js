// Draws a Mermaid diagram without fetching anything. A diagram can name pictures in labels, shapes and styles, and an
// address can carry anything to its host.

import { element } from '../dom.js';

/** @typedef {{ initialize: (config: object) => void, render: (id: string, text: string) => Promise<{ svg: string }> }} Mermaid */

/** @type {Promise<Mermaid> | undefined} */
let loading;
let drawn = 0;

/**
 * Mermaid measures a diagram in a live document, so it gets one of its own, which may load no picture.
 * @param {string} src
 * @returns {Promise<Mermaid>}
 */
function openDrawingFrame(src) {
  const frame = Object.assign(element('iframe', ''), { title: 'Diagrams', inert: true, ariaHidden: 'true' });
  frame.srcdoc = `<!doctype html><meta http-equiv="Content-Security-Policy" content="img-src data:"><script src="${src}"></script>`;
  // In a shadow root it is no part of the page, whose own frame shows an HTML file.
  document.body.appendChild(element('div', '')).attachShadow({ mode: 'closed' }).append(frame);
  frame.style.cssText = 'position: fixed; inset: 0; width: 100%; border: 0; visibility: hidden';
  return new Promise((resolve, reject) => {
    frame.addEventListener('load', () => {
      const mermaid = frame.contentWindow && Reflect.get(frame.contentWindow, 'mermaid');
      if (mermaid) resolve(mermaid);
      else reject(new Error('Could not load mermaid.'));
    });
  });
}

const ADDRESSES = ['src', 'srcset', 'poster', 'background', 'data', 'href'];

/** @param {string} css */
const canFetch = (css) => /url\(|image-set|@import|\\/i.test(css.replace(/url\(["']?#/g, ''));

/** @param {DocumentFragment} drawing */
function dropAddresses(drawing) {
  for (const node of drawing.querySelectorAll('*')) {
    if (node.localName === 'style' && canFetch(node.textContent)) node.remove();
    for (const { name, localName, value } of [...node.attributes]) {
      const isAddress = ADDRESSES.includes(localName) && node.localName !== 'a' && !/^(#|data:[^\s]*$)/.test(value);
      if (isAddress || canFetch(value)) node.removeAttribute(name);
    }
  }
}

/**
 * @param {string} text
 * @param {string} src Mermaid's address.
 */
export async function diagramOf(text, src) {
  loading ??= openDrawingFrame(src);
  const mermaid = await loading;
  const dark = matchMedia('(prefers-color-scheme: dark)').matches;
  mermaid.initialize({ startOnLoad: false, securityLevel: 'strict', theme: dark ? 'dark' : 'neutral' });
  const { svg } = await mermaid.render(`diagram-${drawn++}`, text);
  const { content } = Object.assign(element('template', ''), { innerHTML: svg });
  dropAddresses(content);
  const drawing = content.querySelector('svg');
  if (drawing) drawing.ariaLabel ??= 'Diagram';
  return element('div', '', content);
}
