// Follows a chart and its parts through a resize or a redraw, which change every number that they are drawn with.

import { parentOf } from '../text.js';
import { loosened, select, selectorOf } from './selectors.js';

/**
 * @typedef {object} Chart
 * @property {string} selector
 * @property {number} count How many charts that matches without its positions.
 * @property {string} title The heading that it stands under.
 * @property {number} parts How many peers the marked part has.
 * @property {number[]} proportions Theirs.
 */

// In CSS pixels. A smaller drawing is an icon.
const MIN_EDGE = 80;
// Enough of a chart's parts to tell its data from other data.
const MAX_PARTS = 24;
// In hundredths: how far rounding to whole pixels can move a part.
const SLACK = 3;
const MAX_TITLE = 80;

/**
 * @param {Element} element
 * @returns {Element}
 */
const drawingAround = (element) =>
  element instanceof SVGElement && element.ownerSVGElement ? drawingAround(element.ownerSVGElement) : element;

/** @param {Element} chart */
function titleOf(chart) {
  for (let at = parentOf(chart); at; at = parentOf(at)) {
    const heading = at.querySelector('h1, h2, h3, h4, h5, h6, figcaption');
    if (heading) return [...heading.textContent].slice(0, MAX_TITLE).join('');
  }
  return '';
}

/**
 * The middles and sizes of some parts, in hundredths of their own range. Stretching a chart leaves those as they are.
 * @param {Element[]} parts
 */
function proportionsOf(parts) {
  const boxes = parts.slice(0, MAX_PARTS).map((part) => part.getBoundingClientRect());
  /** @type {(values: number[], least?: number) => number[]} */
  const shares = (values, least = Math.min(...values)) =>
    values.map((value) => Math.round((100 * (value - least)) / Math.max(1, Math.max(...values) - least)));
  const middles = [boxes.map((box) => box.x + box.width / 2), boxes.map((box) => box.y + box.height / 2)];
  const sizes = [boxes.map((box) => box.width), boxes.map((box) => box.height)];
  return [...middles.flatMap((values) => shares(values)), ...sizes.flatMap((values) => shares(values, 0))];
}

/**
 * @param {Element} element
 * @param {Element[]} peers
 * @returns {Chart | undefined} Nothing unless the element is a chart, or a part of one.
 */
export function chartOf(element, peers) {
  const chart = drawingAround(element);
  const { width, height } = chart.getBoundingClientRect();
  if (!chart.matches('svg, canvas') || Math.min(width, height) < MIN_EDGE) return undefined;
  const selector = selectorOf(chart);
  const parts = chart === element ? [] : peers.filter((peer) => chart.contains(peer));
  const count = select(loosened(selector)).length;
  return { selector, count, title: titleOf(chart), parts: parts.length, proportions: proportionsOf(parts) };
}

/**
 * The part in the marked one's position while the chart shows the same data, and else the whole chart.
 * @param {Chart} known
 * @param {Element[]} peers
 * @param {Element} [there]
 */
export function findInChart(known, peers, there) {
  const charts = select(loosened(String(known.selector)));
  const [chart] = select(known.selector);
  if (!chart || charts.length !== known.count || (known.count > 1 && titleOf(chart) !== known.title)) return undefined;
  const parts = peers.filter((peer) => chart.contains(peer));
  const isSameData =
    parts.length === known.parts &&
    proportionsOf(parts).every((share, i) => Math.abs(share - known.proportions?.[i]) <= SLACK);
  return there instanceof SVGGraphicsElement && !there.textContent && isSameData ? there : chart;
}
