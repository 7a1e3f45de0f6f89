// The outline and chip that show what would be picked, and the keys that move them.

import { frameOf, isInline, visiblePart } from './boxes.js';
import { nameOf } from './names.js';
import { boxOf, narrower, pickableAround, wider } from './targets.js';
import { contentsOf, parentOf, sourceAround, trimmed } from './text.js';

/** @import { Overlay } from './overlay.js' */
/** @import { FromPicker, Source } from './protocol.js' */

const BLOCKS =
  'p, h1, h2, h3, h4, h5, h6, li, td, th, pre, img, hr, summary, dt, dd, figcaption, button, input, select, textarea, ' +
  'svg, canvas, video, .chunk .line';

// Until the chip can be seen, its buttons must not take a click that was meant for the page.
const APPEAR = { opacity: [0, 0, 0, 1], visibility: ['hidden', 'hidden', 'hidden', 'visible'] };

/** How much of the viewport's top a toolbar covers. */
export const ceiling = () => Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;

export class Pointer {
  /** @type {Element | undefined} */
  element;
  byKeyboard = false;
  /** @type {{ element: Element, id?: number } | undefined} Where the keys go on from, once the outline has gone. */
  #last;
  /** @type {Element[]} The elements that were widened from, innermost first. */
  #trail = [];
  #name = new Text();
  #label = document.createElement('span');
  #source;
  #overlay;
  #emit;
  #outline;
  #chip;

  /**
   * @param {Source} source
   * @param {Overlay} overlay
   * @param {(message: FromPicker) => void} emit
   */
  constructor(source, overlay, emit) {
    this.#source = source;
    this.#overlay = overlay;
    this.#emit = emit;
    this.#outline = overlay.add('outline');
    this.#chip = overlay.add('chip');
    this.#chip.role = 'status';
    this.#chip.append(this.#resizer(false), this.#resizer(true), this.#name, this.#label);
    this.draw();
  }

  /**
   * One of the chip's buttons. They are for the mouse, so they stay out of the tab order and leave the focus alone.
   * @param {boolean} widen
   */
  #resizer(widen) {
    const button = document.createElement('button');
    const [className, title] = widen ? ['wider', 'Wider ([)'] : ['narrower', 'Narrower (])'];
    Object.assign(button, { className, title, tabIndex: -1, ariaHidden: 'true' });
    button.addEventListener('mousedown', (event) => event.preventDefault());
    button.addEventListener('click', (event) => {
      event.stopPropagation();
      this.resize(widen);
    });
    return button;
  }

  /**
   * Follows the mouse. A widened outline stays while the mouse is on the element that it was widened from.
   * @param {Element | null} under
   */
  hover(under) {
    const element = pickableAround(this.#source, under);
    if (element === (this.#trail[0] ?? this.element)) return;
    this.#trail = [];
    this.#show(element, false);
  }

  /** @param {boolean} widen */
  resize(widen) {
    if (!this.element) return;
    const next = widen
      ? wider(this.#source, this.element)
      : (this.#trail.pop() ?? narrower(this.#source, this.element));
    if (next && widen) this.#trail.push(this.element);
    if (next) this.#show(next, true);
  }

  /**
   * Makes the keys go on from the block that holds an element.
   * @param {Element | null | undefined} inner
   */
  resumeAt(inner) {
    const element = inner?.closest(BLOCKS) ?? inner;
    if (element) this.#last = { element, id: this.#source.idOf(element) };
  }

  /**
   * Moves to the next or previous block; from off screen, to the first one in view.
   * @param {boolean} forward
   */
  step(forward) {
    const top = ceiling();
    // An edit replaces a block's element, and the new one has its number.
    const last = this.#last?.element.isConnected ? this.#last.element : this.#source.elementOf(this.#last?.id ?? -1);
    const box = last?.getBoundingClientRect();
    const from = box && box.bottom > top && box.top < innerHeight ? last : undefined;
    const isNear = this.#source.nearTest();
    const isBelowTop = (/** @type {Element} */ element) => {
      const id = this.#source.idOf(element);
      return (id === undefined || isNear(id)) && element.getBoundingClientRect().top >= top;
    };
    const walker = document.createTreeWalker(this.#source.root, NodeFilter.SHOW_ELEMENT);
    if (from) walker.currentNode = from;
    const next = () => /** @type {Element | null} */ (forward || !from ? walker.nextNode() : walker.previousNode());
    for (let element = next(); element; element = next()) {
      if ((!from && !isBelowTop(element)) || !this.#isStop(element)) continue;
      element.scrollIntoView({ block: 'nearest' });
      getSelection()?.removeAllRanges();
      this.#trail = [];
      this.#show(element, true);
      return;
    }
  }

  /** @param {Element} element */
  #isStop(element) {
    if (pickableAround(this.#source, element) !== element || !element.checkVisibility()) return false;
    if (element.matches(BLOCKS)) return !element.matches('li:has(> p), pre:has(.line), :disabled');
    return [...element.childNodes].some((node) => node instanceof Text && node.data.trim()) && !isInline(element);
  }

  /**
   * Selects the next or previous word of the outlined element, or with `extend` moves the selection's end by a word.
   * @param {boolean} forward
   * @param {boolean} extend
   */
  selectWord(forward, extend) {
    const selection = getSelection();
    const text = this.element && trimmed(contentsOf(this.element), this.#source.root);
    if (!selection || !text) return;
    if (selection.isCollapsed || !text.intersectsNode(selection.anchorNode ?? document)) {
      selection.collapse(text.startContainer, text.startOffset);
      selection.modify('extend', 'forward', 'word');
    } else if (extend) {
      selection.modify('extend', forward ? 'forward' : 'backward', 'word');
    } else {
      if (forward) selection.collapseToEnd();
      else selection.collapseToStart();
      if (forward) selection.modify('move', 'forward', 'word');
      selection.modify('move', 'backward', 'word');
      selection.modify('extend', 'forward', 'word');
    }
  }

  /**
   * @param {number} element
   * @param {string} text
   */
  label(element, text) {
    if (!this.element || sourceAround(this.#source, this.element)?.id !== element) return;
    this.#label.textContent = text;
    this.draw();
  }

  /**
   * @param {Element | undefined} element
   * @param {boolean} byKeyboard
   */
  #show(element, byKeyboard) {
    [this.element, this.byKeyboard] = [element, byKeyboard];
    this.resumeAt(element);
    this.#outline.classList.toggle('keyboard', byKeyboard);
    this.#chip.ariaLive = byKeyboard ? 'polite' : 'off';
    this.#label.textContent = '';
    if (element) this.#name.data = nameOf(element);
    // The chip waits for the pointer to rest, so that it does not flicker over the text of someone who is reading.
    for (const animation of this.#chip.getAnimations()) animation.cancel();
    if (element && !byKeyboard) this.#chip.animate(APPEAR, 450);
    const around = element && sourceAround(this.#source, element);
    if (around) this.#emit({ type: 'hover', element: around.id });
    this.draw();
  }

  draw() {
    const box = this.element?.isConnected && visiblePart(boxOf(this.element), parentOf(this.element));
    this.#outline.hidden = !box;
    this.#chip.hidden = !box;
    if (!box) return;
    const outline = frameOf(box, this.element);
    this.#overlay.place(this.#outline, outline);
    if (this.#chip.matches(':hover')) return; // Its buttons stay under the mouse.
    // Over a wide block the chip goes to the right, where lines end and it hides the least.
    const spare = outline.width - this.#chip.offsetWidth;
    const left = outline.left + (spare > this.#chip.offsetWidth ? spare : 0);
    this.#overlay.placeBeside(this.#chip, { ...outline, left, top: outline.top + 3 }, ceiling());
  }
}
