// Works out what shows one mark: shapes on the overlay, and highlights on its text.

import { frameOf, isInline, padded, sharesLine, visiblePart } from './boxes.js';
import { boxOf, elementOf } from './targets.js';
import { contentsOf, parentOf, piecesOf, positionIn, trimmed } from './text.js';
import { pinOn } from './visual/pin.js';
import { diffWords } from './word-diff.js';

/** @import { Position, Shape } from './overlay.js' */
/** @import { Box, Mark, Source } from './protocol.js' */
/** @import { Target } from './targets.js' */

/**
 * @typedef {object} Drawing
 * @property {Shape[]} shapes
 * @property {{ kind: string, range: StaticRange }[]} highlights
 * @property {() => Box[]} boxes Where it can be clicked now.
 */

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

/**
 * @param {Source} source
 * @param {Mark} mark
 * @param {Target} target
 * @param {'' | 'active' | 'draft'} state
 * @param {(box: Position) => string} styleOf From the overlay.
 * @returns {Drawing}
 */
export function drawMark(source, mark, target, state, styleOf) {
  /** @type {Omit<Drawing, 'boxes'>} */
  const { shapes, highlights } = { shapes: [], highlights: [] };
  /** @type {(kind: string, range: Range) => void} Static ranges cost the browser nothing when the DOM changes. */
  const highlight = (kind, range) => highlights.push({ kind, range: new StaticRange(range) });
  const owner = elementOf(target);
  /** @type {(shape: string, box: Box, text?: string) => void} */
  const add = (shape, whole, text) => {
    const box = visiblePart(whole, owner && target === owner ? parentOf(owner) : owner);
    if (!box) return;
    const { left, top, height } = box;
    const sized = { box: frameOf(box, owner), caret: { left, top, height } }[shape];
    const crowded = shape === 'box' && owner && sharesLine(owner) ? ' crowded' : '';
    shapes.push({
      className: `${shape} ${mark.type} ${state}${crowded}`,
      style: styleOf(sized ?? { left, top }),
      text,
    });
  };

  if (target instanceof Range && target.collapsed) {
    add('caret', boxOf(target));
    return { shapes, highlights, boxes: () => [padded(boxOf(target), 6)] };
  }
  const pin = () => {
    const point = owner && pinOn(owner, mark, boxOf);
    return point ? [{ left: point.x, top: point.y, width: 1, height: 1 }] : [];
  };
  const [pinned] = mark.at || mark.node ? pin() : [];
  if (pinned) {
    add('pin', pinned);
    return { shapes, highlights, boxes: () => pin().map((box) => padded(box, 10)) };
  }

  // Measuring a block's text lays all of it out, which a minified line makes slow.
  const isBlock = target instanceof Element && !isInline(target);
  const needsText = !isBlock || mark.type === 'remove' || mark.after !== undefined;
  const text = target instanceof Range ? target : needsText && trimmed(contentsOf(target), source.root);
  const showsText = text && elementOf(text)?.checkVisibility() && text.getClientRects().length > 0;
  if (showsText && mark.type === 'remove') highlight('remove', text);
  if (showsText && mark.after !== undefined) {
    for (const { place, added } of trackedChanges(text, mark.after.trim())) {
      if (!added) highlight('remove', place);
      else if (state !== 'draft') {
        add('caret', boxOf(place));
        if (state) add('insert', boxOf(place), added.trim());
      }
    }
  }
  if (!showsText || isBlock) {
    add('box', boxOf(target));
    return { shapes, highlights, boxes: () => [boxOf(target)] };
  }
  if (state) highlight(state, text);
  else if (mark.type !== 'remove' && mark.after === undefined)
    highlight(mark.type === 'text' ? 'text' : 'comment', text);
  return { shapes, highlights, boxes: () => [...text.getClientRects()] };
}
