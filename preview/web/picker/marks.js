// Draws marks on their targets, and tells which one is under the pointer.

import { behindModal } from './app/layers.js';
import { contains } from './boxes.js';
import { drawMark } from './drawing.js';
import { DRAFT } from './protocol.js';
import { elementOf, targetOf } from './targets.js';

/** @import { Drawing } from './drawing.js' */
/** @import { Overlay } from './overlay.js' */
/** @import { Box, Mark, Source } from './protocol.js' */

export class Marks {
  /** @type {Mark[]} */
  marks = [];
  /** @type {Mark | null} */
  draft = null;
  /** @type {number | null} */
  active = null;
  /** @type {{ key: number, boxes: () => Box[] }[]} */
  #drawn = [];
  /** @type {Map<string, Drawing>} By all that a mark's drawing depends on, besides the content. */
  #drawings = new Map();
  #source;
  #overlay;

  /**
   * @param {Source} source
   * @param {Overlay} overlay
   */
  constructor(source, overlay) {
    this.#source = source;
    this.#overlay = overlay;
  }

  /** @param {number} key */
  find(key) {
    const mark = key === DRAFT ? this.draft : this.marks.find((other) => other.key === key);
    return mark ? targetOf(this.#source, mark) : undefined;
  }

  /** Has the next `draw` measure every mark again. Until then a mark that is the same keeps its drawing. */
  forget() {
    this.#drawings = new Map();
  }

  /** Draws the marks near the viewport, and returns those whose locator finds nothing. */
  draw() {
    const source = this.#source;
    const [known, styleOf, isNear] = [this.#drawings, this.#overlay.styler(), source.nearTest()];
    const isCovered = source.scripted ? behindModal() : () => false;
    const missing = [];
    this.#drawings = new Map();
    this.#drawn = [];
    for (const mark of this.draft ? [...this.marks, this.draft] : this.marks) {
      const { key, spot } = mark;
      if (spot && !isNear(spot.from.element) && !isNear(spot.to.element)) continue;
      const state = key === DRAFT ? 'draft' : key === this.active ? 'active' : '';
      const look = JSON.stringify({ ...mark, key: state });
      let drawing = this.#drawings.get(look) ?? known.get(look);
      if (!drawing) {
        const target = targetOf(source, mark);
        if (!target && mark.locator) missing.push({ key, closed: source.isClosed?.(mark.locator) });
        if (!target || (key !== DRAFT && isCovered(elementOf(target) ?? source.root))) continue;
        drawing = drawMark(source, mark, target, state, styleOf);
      }
      this.#drawings.set(look, drawing);
      this.#drawn.push({ key, boxes: drawing.boxes });
    }
    const drawings = [...this.#drawings.values()];
    this.#overlay.showShapes(drawings.flatMap(({ shapes }) => shapes));
    this.#overlay.showHighlights(drawings.flatMap(({ highlights }) => highlights));
    return missing;
  }

  /**
   * The key of the smallest mark at a point. Clicking again goes on to the next larger one, since marks nest.
   * @param {{ x: number, y: number }} point
   */
  at(point) {
    const keys = this.#drawn
      .map(({ key, boxes }) => ({ key, boxes: boxes() }))
      .filter(({ key, boxes }) => key !== DRAFT && boxes.some((box) => contains(box, point)))
      .map(({ key, boxes }) => ({ key, area: boxes.reduce((sum, box) => sum + box.width * box.height, 0) }))
      .sort((a, b) => a.area - b.area)
      .map(({ key }) => key);
    return keys.length ? keys[(keys.indexOf(this.active ?? DRAFT) + 1) % keys.length] : null;
  }
}
