// Finds the part of a Mermaid diagram that was clicked, and its line in the fence. When in doubt it gives no line.

/** @import { Click } from '../targets.js' */

/** Text between brackets, quotes or bars is a label, in which a node's id is only a word. */
const LABELS = /"[^"]*"|(?<=\[)[^\]]*|(?<=\()[^)]*|(?<=\{)[^}]*|\|[^|]*\||(?<=:)(?!:).*|%%.*/g;

/**
 * The line that gives a node its shape, else the first that names it.
 * @param {string[]} lines
 * @param {string} id
 */
function lineOfNode(lines, id) {
  const name = `(?<![\\p{L}\\p{N}_])${id.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}`;
  const bare = lines.map((line) => line.replace(/^\s*(flowchart|graph)\s+\w+/, '').replace(LABELS, ''));
  const find = (/** @type {string} */ after) => bare.findIndex((line) => new RegExp(name + after, 'u').test(line)) + 1;
  return find('(?:[[({>]|@\\{|\\s+\\{)') || find('(?![\\p{L}\\p{N}_])');
}

/**
 * The only line that has some text.
 * @param {string[]} lines
 * @param {string} text
 */
function lineOfText(lines, text) {
  const numbers = lines.flatMap((line, index) => (line.includes(text) ? index + 1 : []));
  return numbers.length === 1 ? numbers[0] : 0;
}

const NODES = 'g.node[data-id], g[data-et=participant][data-id]';
const PARTS = 'g.node, text, foreignObject';

/** @param {Element | null} element */
const partAround = (element) => element?.closest(NODES) ?? element?.closest(PARTS);

/** @param {Element} part */
const labelOf = (part) => part.textContent.replace(/\s+/g, ' ').trim() || idOf(part);

/** @param {Element} part */
const idOf = (part) => (part.matches(NODES) && part.getAttribute('data-id')) || '';

/**
 * The only part of a diagram that has a label.
 * @param {Element} drawing
 * @param {string} label
 */
export function partNamed(drawing, label) {
  const parts = new Set([...drawing.querySelectorAll(`${NODES}, ${PARTS}`)].flatMap((part) => partAround(part) ?? []));
  const named = [...parts].filter((part) => labelOf(part) === label);
  const outermost = named.filter((part) => !named.some((other) => other !== part && other.contains(part)));
  return outermost.length === 1 ? outermost[0] : undefined;
}

/**
 * @param {Element} drawing
 * @param {Click} click
 * @param {string} fence The diagram's source.
 * @returns {{ label: string, fenceLine?: number } | undefined}
 */
export function nodeAt(drawing, { x, y }, fence) {
  const hit = /** @type {ShadowRoot} */ (drawing.getRootNode()).elementFromPoint(x, y);
  const part = partAround(hit);
  if (!part || !drawing.contains(part)) return undefined;
  const [id, label] = [idOf(part), labelOf(part)];
  if (!label) return undefined;
  const lines = fence.split('\n');
  return { label, fenceLine: (id && lineOfNode(lines, id)) || lineOfText(lines, label) || undefined };
}
