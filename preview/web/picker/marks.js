// Draws marks on their targets, and tells which one is under the pointer.

import { behindModal } from './app/layers.js';
import { contains, frameOf, isCrowded, isInline, padded, visiblePart } from './boxes.js';
import { locate } from './locator.js';
import { DRAFT } from './protocol.js';
import { elementOf } from './targets.js';
import { contentsOf, parentOf, piecesOf, positionIn, rangeOf, trimmed } from './text.js';
import { pinOn } from './visual/pin.js';
import { diffWords } from './word-diff.js';

/** @import { Overlay, Shape } from './overlay.js' */
/** @import { Box, Mark, Source } from './protocol.js' */
/** @import { Target } from './targets.js' */

/**
 * Where a mark belongs now.
 * @param {Source} source
 * @param {Partial<Mark>} mark
 * @returns {Target | undefined}
 */
export function targetOf(source, { spot, locator }) {
  if (locator)
    return source.locate ? source.locate(locator) : locate(locator, spot && source.elementOf(spot.from.element));
  if (!spot) return undefined;
  return (spot.whole ? undefined : rangeOf(source, spot)) ?? source.elementOf(spot.from.element);
}

/**
 * The box of a target, or of what stands in for it while it is folded away or drawn as a picture.
 * @param {Target} target
 * @returns {Box}
 */
export function boxOf(target) {
  let shown = elementOf(target);
  const own = target.getBoundingClientRect();
  if (own.height && shown?.checkVisibility()) return own;
  for (; shown && !shown.checkVisibility(); shown = parentOf(shown)) {
    const title = shown.matches('.tab:not([open])') ? shown.firstElementChild : null;
    if (title?.checkVisibility()) return title.getBoundingClientRect();
  }
  return (shown ?? target).getBoundingClientRect();
}

/**
 * The words that a suggestion strikes out, and the gaps where it puts new ones.
 * @param {Range} range
 * @param {string} after
 */
function trackedChanges(range, after) {
  const pieces = piecesOf(range);
  const changes = [];
  let offset = 0;
  for (const { kind, text } of diffWords(range.toString(), after)) {
    const end = kind === 'added' ? offset : offset + text.length;
    const [from, to] = [positionIn(pieces, offset, end > offset), positionIn(pieces, end, false)];
    offset = end;
    if (kind === 'same' || !from || !to) continue;
    const place = new Range();
    place.setStart(...from);
    place.setEnd(...to);
    changes.push({ place, added: kind === 'added' ? text : '' });
  }
  return changes;
}

export class Marks {
  /** @type {Mark[]} */
  marks = [];
  /** @type {Mark | null} */
  draft = null;
  /** @type {number | null} */
  active = null;
  /** @type {{ key: number, boxes: () => Box[] }[]} */
  #drawn = [];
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

  /** Draws the marks near the viewport, and returns those whose locator finds nothing. */
  draw() {
    /** @type {Record<string, Range[]>} */
    const highlights = { comment: [], text: [], remove: [], active: [], draft: [] };
    /** @type {Shape[]} */
    const shapes = [];
    const missing = [];
    const isCovered = this.#source.scripted ? behindModal() : () => false;
    const isNear = this.#source.nearTest();
    this.#drawn = [];
    for (const mark of this.draft ? [...this.marks, this.draft] : this.marks) {
      const { spot } = mark;
      if (spot && !isNear(spot.from.element) && !isNear(spot.to.element)) continue;
      const target = targetOf(this.#source, mark);
      if (!target && mark.locator) missing.push({ key: mark.key, closed: this.#source.isClosed?.(mark.locator) });
      if (!target || (mark.key !== DRAFT && isCovered(elementOf(target) ?? this.#source.root))) continue;
      this.#drawn.push({ key: mark.key, boxes: this.#plan(mark, target, highlights, shapes) });
    }

    this.#overlay.showShapes(shapes);
    for (const [kind, ranges] of Object.entries(highlights)) this.#overlay.highlight(kind, ranges);
    return missing;
  }

  /**
   * Adds what shows one mark to `highlights` and `shapes`, and returns a way to get its clickable boxes.
   * @param {Mark} mark
   * @param {Target} target
   * @param {Record<string, Range[]>} highlights
   * @param {Shape[]} shapes
   * @returns {() => Box[]}
   */
  #plan(mark, target, highlights, shapes) {
    const state = mark.key === DRAFT ? 'draft' : mark.key === this.active ? 'active' : '';
    const owner = elementOf(target);
    /** @type {(shape: string, box: Box, text?: string) => void} */
    const add = (shape, whole, text) => {
      const box = visiblePart(whole, owner && target === owner ? parentOf(owner) : owner);
      if (!box) return;
      const { left, top, height } = box;
      const sized = { box: frameOf(box, owner), caret: { left, top, height } }[shape];
      const crowded = shape === 'box' && owner && isCrowded(owner) ? ' crowded' : '';
      shapes.push({ className: `${shape} ${mark.type} ${state}${crowded}`, box: sized ?? { left, top }, text });
    };

    if (target instanceof Range && target.collapsed) {
      add('caret', boxOf(target));
      return () => [padded(boxOf(target), 6)];
    }
    const pin = () => {
      const point = owner && pinOn(owner, mark, boxOf);
      return point ? [{ left: point.x, top: point.y, width: 1, height: 1 }] : [];
    };
    const [pinned] = mark.at || mark.node ? pin() : [];
    if (pinned) {
      add('pin', pinned);
      return () => pin().map((box) => padded(box, 10));
    }

    // Measuring a block's text lays all of it out, which a minified line makes slow.
    const isBlock = target instanceof Element && !isInline(target);
    const needsText = !isBlock || mark.type === 'remove' || mark.after !== undefined;
    const text = target instanceof Range ? target : needsText && trimmed(contentsOf(target), this.#source.root);
    const showsText = text && elementOf(text)?.checkVisibility() && text.getClientRects().length > 0;
    if (showsText && mark.type === 'remove') highlights.remove.push(text);
    if (showsText && mark.after !== undefined) {
      for (const { place, added } of trackedChanges(text, mark.after.trim())) {
        if (!added) highlights.remove.push(place);
        else if (mark.key !== DRAFT) {
          add('caret', boxOf(place));
          if (state) add('insert', boxOf(place), added.trim());
        }
      }
    }
    if (!showsText || isBlock) {
      add('box', boxOf(target));
      return () => [boxOf(target)];
    }
    if (state) highlights[state].push(text);
    else if (mark.type !== 'remove' && mark.after === undefined)
      highlights[mark.type === 'text' ? 'text' : 'comment'].push(text);
    return () => [...text.getClientRects()];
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
