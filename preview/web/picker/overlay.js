// The layer that the picker draws on. It lives in a shadow root outside <body>, and text is marked with CSS custom
// highlights, so the content keeps its own elements, attributes and layout.

import { contains } from './boxes.js';

/** @import { Box } from './protocol.js' */
/** @typedef {{ left: number, top: number, width?: number, height?: number }} Position In the viewport. */
/** @typedef {{ className: string, style: string, text?: string }} Shape Its style comes from `styler`. */

const LAYER_STYLE = `
:host { all: initial !important; position: absolute !important; inset: 0 auto auto 0 !important;
  z-index: var(--sidenote-layer, 2147483647) !important; pointer-events: none !important; }
div, span { position: absolute; box-sizing: border-box; }
.box, .outline, .pulse { border-radius: 4px; }
.comment { --ink: 234 160 20; }
.text { --ink: 30 160 100; }
.remove { --ink: 225 70 70; }
.point, .draft { --ink: 80 110 240; }
.box { background: rgb(var(--ink) / .08); box-shadow: -2px 0 0 rgb(var(--ink) / .85); border-radius: 0 4px 4px 0; }
.box.crowded { box-shadow: 0 2px 0 rgb(var(--ink) / .85); border-radius: 4px 4px 0 0; }
.box.active, .box.draft { background: rgb(var(--ink) / .09); box-shadow: 0 0 0 1.5px rgb(var(--ink)); border-radius: 4px; }
.outline { outline: 1px solid rgb(110 130 220 / .45); }
.outline.keyboard { outline: 2px solid rgb(80 110 240); }
.caret { width: 2px; margin-left: -1px; background: rgb(var(--ink)); }
.caret::after { content: ''; position: absolute; left: -4px; top: 100%; margin-top: -3px; border: 5px solid transparent;
  border-top: 0; border-bottom: 6px solid rgb(var(--ink)); }
.pin { width: 18px; height: 18px; margin: -9px; border-radius: 50%; border: 3px solid #fff; background: rgb(var(--ink));
  box-shadow: 0 1px 4px rgb(0 0 0 / .5); }
.pin.active, .caret.active { scale: 1.25; }
.marks { isolation: isolate; }
.pin, .insert { z-index: 1; }
.insert, .chip, .tools { font: 500 12px/1.5 system-ui, sans-serif; white-space: pre; }
.insert { translate: -50% -70%; max-width: 18em; overflow: hidden; text-overflow: ellipsis; padding: 0 4px;
  border-radius: 4px; font-size: 11px; line-height: 13px; color: #fff; background: #17794c; }
.insert.active { max-width: 40em; z-index: 2; }
.chip { padding: 0 6px; border-radius: 4px; font-size: 11px; color: #fff; background: #2c3040; }
.chip span { position: static; margin-left: 7px; font-weight: 400; color: #c3c8dc; }
.chip span:empty { display: none; }
.chip button { all: unset; display: inline-block; position: relative; width: 16px; text-align: center; color: #c3c8dc;
  cursor: pointer; pointer-events: auto; }
.chip button:hover { color: #fff; background: #4a5068; }
.chip button::after { content: ''; position: absolute; inset: -4px 0; }
.chip .narrower { margin-left: -4px; }
.chip .narrower::before { content: '−'; }
.chip .wider { margin-right: 4px; }
.chip .wider::before { content: '+'; }
.tools { display: flex; padding: 3px; border-radius: 9px; background: #2c3040; pointer-events: auto; user-select: none;
  box-shadow: 0 4px 14px rgb(0 0 0 / .3); animation: appear .1s; }
.tools button { all: unset; padding: 4px 10px; border-radius: 6px; font-size: 13px; color: #fff; cursor: pointer; }
.tools button:hover, .tools button:focus-visible { background: #4a5068; }
.pulse { animation: pulse .9s ease-out forwards; }
[hidden] { display: none; }
@keyframes appear { from { opacity: 0; } }
@keyframes pulse { from { box-shadow: 0 0 0 0 rgb(234 160 20 / .8); } to { box-shadow: 0 0 0 12px rgb(234 160 20 / 0); } }
@media (pointer: coarse) { .tools button { padding: 10px 14px; } }
@media print { div { display: none; } }`;

// Later kinds paint over earlier ones.
const HIGHLIGHTS = ['comment', 'text', 'remove', 'active', 'draft'];
const HIGHLIGHT_STYLE = `
::highlight(sidenote-comment) { background-color: rgb(250 190 40 / .3); }
::highlight(sidenote-text) { background-color: rgb(40 180 110 / .17); }
::highlight(sidenote-remove) { background-color: rgb(235 80 80 / .15); text-decoration: line-through 1.5px #dc4646; }
::highlight(sidenote-active) { background-color: rgb(250 175 20 / .4); }
::highlight(sidenote-draft) { background-color: rgb(90 125 250 / .28); }`;

const PRESSES = /** @type {const} */ (['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']);

/** @param {string} text */
function sheet(text) {
  const result = new CSSStyleSheet();
  result.replaceSync(text);
  return result;
}

export class Overlay {
  host = document.createElement('sidenote-overlay');
  #root = this.host.attachShadow({ mode: 'open' });
  #highlights = sheet(HIGHLIGHT_STYLE);
  /** @type {Element | undefined} */
  #below;
  #marks = this.add('marks');
  /** @type {Map<string, HTMLElement>} The shapes on show, by how they look and where they are. */
  #shapes = new Map();

  constructor() {
    this.#root.adoptedStyleSheets = [sheet(LAYER_STYLE)];
    this.attach();
  }

  /** Puts the layer in the document, again if a script has thrown it out. */
  attach() {
    if (!this.host.isConnected) document.documentElement.append(this.host);
    if (!document.adoptedStyleSheets.includes(this.#highlights)) document.adoptedStyleSheets.push(this.#highlights);
  }

  /** A modal dialog or a popover lies above any z-index. Only a popover that was shown later lies above that. */
  stayOnTop() {
    const top = [...document.querySelectorAll(':modal, :popover-open')].findLast((other) => other !== this.host);
    if (top === this.#below) return;
    this.#below = top;
    this.host.popover = null;
    if (!top) return;
    this.host.popover = 'manual';
    this.host.showPopover();
  }

  /**
   * Keeps presses on the layer's buttons from the content, where a dialog would close at a press outside it. A button
   * is found by its place, since beside a modal <dialog> it is inert and the press goes to what is under it.
   */
  keepPresses() {
    /** @param {MouseEvent} event */
    const keep = (event) => {
      const button = [...this.#root.querySelectorAll('button')].find(
        (other) =>
          other.checkVisibility({ visibilityProperty: true }) && contains(other.getBoundingClientRect(), event),
      );
      if (!button || !event.isTrusted || event.button !== 0) return;
      event.stopImmediatePropagation();
      if (event.type === 'mousedown' || event.type === 'click') event.preventDefault();
      if (event.type === 'click') button.dispatchEvent(new MouseEvent('click'));
    };
    for (const type of PRESSES) addEventListener(type, keep, true);
  }

  /** @param {string} className */
  add(className) {
    const node = document.createElement('div');
    node.className = className;
    this.#root.append(node);
    return node;
  }

  /**
   * Returns a function that gives the style for a position. It reads no layout itself, so many nodes can be moved at once.
   * @returns {(box: Position) => string}
   */
  styler() {
    const origin = this.host.getBoundingClientRect();
    const edge = document.documentElement.clientWidth;
    return ({ left, top, width, height }) =>
      `left: ${left - origin.left}px; top: ${top - origin.top}px;` +
      // Reaching past the right edge would give the content a scroll bar.
      (width === undefined ? '' : `width: ${Math.min(width, edge - left)}px;`) +
      (height === undefined ? '' : `height: ${height}px;`);
  }

  /**
   * @param {HTMLElement} node
   * @param {Position} box
   */
  place(node, box) {
    node.style.cssText = this.styler()(box);
  }

  /**
   * Replaces the marks' shapes. Those that are the same stay, so that the browser paints only what has changed. Equal
   * ones are drawn once, or several comments on one block would tint it ever darker.
   * @param {Shape[]} shapes
   */
  showShapes(shapes) {
    const before = this.#shapes;
    this.#shapes = new Map();
    for (const { className, style, text = '' } of shapes) {
      const key = `${className} ${style} ${text}`;
      let node = before.get(key) ?? this.#shapes.get(key);
      if (!node) {
        node = Object.assign(document.createElement('div'), { className, textContent: text });
        node.style.cssText = style;
        this.#marks.append(node);
      }
      this.#shapes.set(key, node);
    }
    for (const [key, node] of before) if (!this.#shapes.has(key)) node.remove();
  }

  /**
   * Puts a label above a box, or below it when there is no room, and keeps it in the viewport.
   * @param {HTMLElement} node
   * @param {Box} box
   * @param {number} ceiling How much of the viewport's top is covered.
   */
  placeBeside(node, box, ceiling) {
    const above = box.top - node.offsetHeight - 4;
    const below = box.height < innerHeight / 2 ? box.top + box.height + 4 : ceiling + 4;
    const left = Math.max(4, Math.min(box.left, document.documentElement.clientWidth - node.offsetWidth - 4));
    this.place(node, { left, top: above >= ceiling ? above : below });
  }

  /** @param {{ kind: string, range: StaticRange }[]} highlights Replaces all the marks' highlights. */
  showHighlights(highlights) {
    if (!CSS.highlights) return; // The page says that the browser is too old. Boxes and pins are still drawn.
    for (const kind of HIGHLIGHTS) {
      const highlight = CSS.highlights.get(`sidenote-${kind}`) ?? new Highlight();
      highlight.clear();
      for (const one of highlights) if (one.kind === kind) highlight.add(one.range);
      CSS.highlights.set(`sidenote-${kind}`, highlight);
    }
  }
}
