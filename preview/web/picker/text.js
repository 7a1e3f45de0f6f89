// Converts between DOM ranges and offsets into the textContent of source elements.

/** @import { Point, Source, Spot } from './protocol.js' */

/**
 * FNV-1a over UTF-16 units. The server computes the same, to tell whether a script has changed an element's text.
 * @param {string} text
 */
export function checksum(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/**
 * The parent element, also across the edge of a shadow root.
 * @param {Node} node
 */
export function parentOf(node) {
  return node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement;
}

/** @param {Node} node */
export function elementAround(node) {
  return node instanceof Element ? node : parentOf(node);
}

/**
 * The node itself or its nearest ancestor that comes from the source.
 * @param {Source} source
 * @param {Node} node
 */
export function sourceAround(source, node) {
  for (let element = elementAround(node); element; element = parentOf(element)) {
    const id = source.idOf(element);
    if (id !== undefined) return { element, id };
  }
  return undefined;
}

/**
 * @param {Source} source
 * @param {Node} node
 * @param {number} offset
 * @returns {Point | undefined}
 */
export function pointAt(source, node, offset) {
  const around = sourceAround(source, node);
  if (!around?.element.contains(node)) return undefined;
  const before = new Range();
  before.setStart(around.element, 0);
  before.setEnd(node, offset);
  const check = source.scripted ? checksum(around.element.textContent) : undefined;
  return { element: around.id, offset: before.toString().length, check };
}

/**
 * The parts of text nodes that a range covers.
 * @param {Range} range
 */
export function piecesOf(range) {
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  walker.currentNode = range.startContainer;
  const pieces = [];
  for (let node = /** @type {Node | null} */ (range.startContainer); node; node = walker.nextNode()) {
    if (!(node instanceof Text)) continue;
    if (range.comparePoint(node, 0) > 0) break;
    if (!range.intersectsNode(node)) continue;
    const start = node === range.startContainer ? range.startOffset : 0;
    pieces.push({ node, start, end: node === range.endContainer ? range.endOffset : node.length });
  }
  return pieces;
}

/**
 * The range without the white space at its ends, or nothing if that is all it holds.
 * @param {Range} range
 * @param {Element} root Text outside is left out too.
 */
export function trimmed(range, root) {
  const pieces = piecesOf(range)
    .map((piece) => ({ ...piece, text: piece.node.data.slice(piece.start, piece.end) }))
    .filter((piece) => piece.text.trim() && root.contains(piece.node));
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (!first || !last) return undefined;
  const result = new Range();
  result.setStart(first.node, first.end - first.text.trimStart().length);
  result.setEnd(last.node, last.start + last.text.trimEnd().length);
  return result;
}

/** @param {Node} node */
export function contentsOf(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

/**
 * The DOM position that lies `offset` units into some text.
 * @param {ReturnType<typeof piecesOf>} pieces
 * @param {number} offset
 * @param {boolean} forward Between two nodes, take the start of the second rather than the end of the first.
 * @returns {[Text, number] | undefined}
 */
export function positionIn(pieces, offset, forward) {
  let left = offset;
  for (const [index, { node, start, end }] of pieces.entries()) {
    const length = end - start;
    if (left < length || (left === length && (!forward || index === pieces.length - 1))) return [node, start + left];
    left -= length;
  }
  return undefined;
}

/**
 * The DOM range of a spot, or nothing if its text is not as the server knows it.
 * @param {Source} source
 * @param {Spot} spot
 */
export function rangeOf(source, { from, to }) {
  const empty = from.element === to.element && from.offset === to.offset;
  const [start, end] = [from, to].map((point, index) => {
    const element = source.elementOf(point.element);
    if (!element || (point.check !== undefined && point.check !== checksum(element.textContent))) return undefined;
    return positionIn(piecesOf(contentsOf(element)), point.offset, index === 0 && !empty);
  });
  if (!start || !end) return undefined;
  const range = new Range();
  range.setStart(...start);
  range.setEnd(...end);
  return range;
}

/**
 * The gap between words that is nearest to a position in a text node.
 * @param {Text} node
 * @param {number} offset
 */
export function nearestGap(node, offset) {
  const word = new Intl.Segmenter(undefined, { granularity: 'word' }).segment(node.data).containing(offset);
  if (!word) return offset;
  const end = word.index + word.segment.length;
  return offset - word.index < end - offset ? word.index : end;
}

/**
 * The DOM position under a point of the viewport. Safari before 26.2 has only the older of the two calls.
 * @param {number} x
 * @param {number} y
 */
export function caretAt(x, y) {
  if (document.caretPositionFromPoint) {
    const position = document.caretPositionFromPoint(x, y);
    return position ? { node: position.offsetNode, offset: position.offset } : undefined;
  }
  const range = document.caretRangeFromPoint(x, y);
  return range ? { node: range.startContainer, offset: range.startOffset } : undefined;
}
