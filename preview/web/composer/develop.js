// Turns the picker's capture into what the server stores. A capture is drawn from a copy of the DOM, which can be laid
// out unlike the page. So the surface is looked for in the copy: a ring must not be drawn where it is not.

import { contains, padded } from '../picker/boxes.js';
import { SURFACE_LABEL } from '../picker/protocol.js';

/** @import { Box, Fraction, Picture } from '../picker/protocol.js' */

// In CSS pixels: how far rounding alone can move an edge.
const SLACK = 3;

// Hides all but the surface's own box. The ids that match nothing outrank the page's rules.
const SILHOUETTE = `<style>
:root > * :not(#a#a, foreignObject), :not(#a#a)::before, :not(#a#a)::after { visibility: hidden !important }
[${SURFACE_LABEL}]:not(#a#a#a) { visibility: visible !important; opacity: 1 !important; background: #000 !important;
  color: transparent !important; box-shadow: none !important; outline: none !important; filter: none !important }</style>`;

/**
 * @param {ImageBitmap | string} picture Pixels, or an SVG. As an image that runs no script and fetches nothing.
 * @param {Box} region
 * @param {number} scale
 */
async function draw(picture, region, scale, backdrop = 'transparent') {
  const image = typeof picture === 'string' ? new Image() : picture;
  if (image instanceof Image) {
    image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(String(picture))}`;
    await image.decode();
  }
  const canvas = new OffscreenCanvas(region.width * scale, region.height * scale);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.fillStyle = backdrop;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return context;
}

/**
 * Where the surface is in the copy.
 * @param {Picture} capture
 * @returns {Promise<Box>}
 */
async function findSurface({ svg, region }) {
  const context = await draw(svg.replace(/<\/svg>\s*$/, `${SILHOUETTE}</svg>`), region, 1);
  const { data, width } = context.getImageData(0, 0, region.width, region.height);
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < data.length / 4; i++) {
    if (!data[4 * i + 3]) continue;
    left = Math.min(left, i % width);
    right = Math.max(right, (i % width) + 1);
    top = Math.min(top, Math.floor(i / width));
    bottom = Math.floor(i / width) + 1;
  }
  return { left: region.left + left, top: region.top + top, width: right - left, height: bottom - top };
}

/**
 * How far the surface has moved in the copy. It fails if the spot would not be on it.
 * @param {Picture} capture
 * @param {Fraction} at
 */
async function driftOf(capture, at) {
  const { surface, svg } = capture;
  if (!svg.includes(`${SURFACE_LABEL}=`)) return { x: 0, y: 0 };
  const found = await findSurface(capture);
  const settled = (/** @type {number} */ by) => (Math.abs(by) > SLACK ? by : 0);
  if (!settled(found.width - surface.width) && !settled(found.height - surface.height)) {
    return { x: settled(found.left - surface.left), y: settled(found.top - surface.top) };
  }
  const spot = { x: surface.left + at.x * surface.width, y: surface.top + at.y * surface.height };
  if (contains(padded(found, SLACK), spot)) return { x: 0, y: 0 };
  throw new Error('the capture did not look like the page');
}

/**
 * @param {Picture} capture
 * @param {Fraction} at
 */
export async function develop(capture, at) {
  const { pixels, svg, backdrop, scale, region } = capture;
  const { x, y } = await driftOf(capture, at);
  const moved = (/** @type {Box} */ box) => ({ ...box, left: box.left + x, top: box.top + y });
  const { canvas } = await draw(pixels ?? svg, region, scale, backdrop);
  return {
    png: await canvas.convertToBlob(),
    scale,
    region,
    surface: moved(capture.surface),
    visible: moved(capture.visible),
  };
}
