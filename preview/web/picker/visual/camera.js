// Takes a picture of a target at the moment it is picked, since a menu may close as soon as the composer has the focus.
// The picture is drawn from a copy of the DOM, so the view does not move, and our own marks are not in it.

import { visiblePart } from '../boxes.js';
import { elementOf } from '../targets.js';
import { parentOf } from '../text.js';
import { mendCopy } from './copy.js';
import { lookOf, surfaceOf } from './look.js';

/** @import { Box, Capture, Fraction, FromPicker, Source } from '../protocol.js' */
/** @import { Target } from '../targets.js' */
/** @typedef {{ url: string, toCanvas: () => Promise<HTMLCanvasElement>, warnings: { code: string }[] }} Snapshot */
/** @typedef {(element: Element, options: object) => Promise<Snapshot>} Snapdom */

const LIBRARY = new URL('../../lib/snapdom/snapdom.mjs', import.meta.url).href;

// In CSS pixels. With these two, no picture passes the server's limit of 12 million pixels.
const MAX_EDGE = 3000;
const MAX_SHARP_AREA = 2_200_000;

/** @type {Snapdom | undefined} */
let snapdom;

async function load() {
  snapdom ??= /** @type {Snapdom} */ ((await import(LIBRARY)).snapdom);
  return snapdom;
}

/**
 * Cuts one side of a region down to MAX_EDGE around the spot, in whole pixels.
 * @param {number} from
 * @param {number} to
 * @param {number} spot
 */
function span(from, to, spot) {
  const start = Math.round(Math.max(from, Math.min(spot - MAX_EDGE / 2, to - MAX_EDGE)));
  return [start, Math.min(Math.round(to) - start, MAX_EDGE)];
}

/**
 * A frame is taken as the reviewer sees it. A document has nothing fixed to the viewport, so its column is taken with
 * all of the surface, and without the page's own panels.
 * @param {Source} source
 * @param {Box} surface
 * @param {Fraction} at
 * @returns {Box} In the page's coordinates, as `surface` is.
 */
function regionOf(source, surface, at) {
  let [left, top, right, bottom] = [scrollX, scrollY, scrollX + innerWidth, scrollY + innerHeight];
  if (!source.scripted) {
    const column = onPage(source.root.getBoundingClientRect());
    const room = Math.max(surface.height / 5, 160);
    [left, right] = [column.left, column.left + column.width];
    top = Math.max(column.top, Math.min(top, surface.top - room));
    bottom = Math.min(column.top + column.height, Math.max(bottom, surface.top + surface.height + room));
  }
  const [x, width] = span(left, right, surface.left + at.x * surface.width);
  const [y, height] = span(top, bottom, surface.top + at.y * surface.height);
  return { left: x, top: y, width, height };
}

/** @type {(box: Box) => Box} */
const onPage = ({ left, top, width, height }) => ({ left: left + scrollX, top: top + scrollY, width, height });

/** The colour behind everything, which the root or the body lends to the whole viewport. */
function backdrop() {
  const styles = [document.documentElement, document.body].map((element) => getComputedStyle(element));
  const given = styles.find((style) => style.backgroundColor !== 'rgba(0, 0, 0, 0)')?.backgroundColor;
  const { colorScheme } = styles[0];
  const dark =
    /dark/.test(colorScheme) && (!/light/.test(colorScheme) || matchMedia('(prefers-color-scheme: dark)').matches);
  return given ?? (dark ? '#121212' : '#fff');
}

/**
 * Why a picture's own pixels are not in a snapshot, if they are not. A blank in their place would only mislead.
 * @param {Element} surface
 * @param {Snapshot} snapshot
 */
async function lackOf(surface, { warnings }) {
  if (!surface.matches('img, canvas, video')) return undefined;
  // An image from elsewhere is fetched again, which its server may allow.
  if (surface.matches('img') && !warnings.some(({ code }) => code === 'image-fallback')) return undefined;
  await new Promise(requestAnimationFrame); // WebGL can be read only in a frame in which it has drawn.
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(256, 256).getContext('2d'));
  try {
    context.drawImage(/** @type {CanvasImageSource} */ (surface), 0, 0, 256, 256);
    const { data } = context.getImageData(0, 0, 256, 256);
    const blank = surface.matches('canvas') && data.every((value, i) => value === (i % 4 === 3 ? data[3] : 0));
    return blank ? 'the canvas reads as empty, as WebGL does without preserveDrawingBuffer' : undefined;
  } catch (error) {
    const withheld = error instanceof DOMException && error.name === 'SecurityError';
    return withheld ? 'the browser does not let a page read pixels from another origin' : undefined;
  }
}

/**
 * @param {Source} source
 * @param {Element | null | undefined} element
 * @param {Fraction} at
 * @returns {Promise<Capture>}
 */
async function capture(source, element, at) {
  // Once the library is there, nothing is awaited before it has begun to copy the page.
  const snap = snapdom ?? (await load());
  if (!element?.isConnected) return { problem: 'its element was gone before it could be captured' };
  const shown = surfaceOf(element);
  const box = shown.getBoundingClientRect();
  const [surface, visible] = [onPage(box), onPage(visiblePart(box, parentOf(shown)) ?? box)];
  const region = regionOf(source, surface, at);
  const { left, top, width, height } = region;
  const scale = width * height > MAX_SHARP_AREA ? 1 : 2;
  const snapshot = await snap(source.root, {
    clip: { x: left, y: top, width, height },
    dpr: scale,
    exclude: 'sidenote-overlay',
    excludeMode: 'remove',
    invalidate: true,
    plugins: [mendCopy(shown)],
  });
  const problem = await lackOf(shown, snapshot);
  if (problem) return { problem };
  // An app's Content-Security-Policy may forbid the data: image that this draws. Then the review page draws it.
  const pixels = await snapshot.toCanvas().then(
    (canvas) => createImageBitmap(canvas),
    () => undefined,
  );
  const svg = decodeURIComponent(snapshot.url.slice(snapshot.url.indexOf(',') + 1));
  return { svg, pixels, backdrop: backdrop(), scale, region, surface, visible };
}

export class Camera {
  #source;
  #emit;

  /**
   * @param {Source} source
   * @param {(message: FromPicker) => void} emit
   */
  constructor(source, emit) {
    this.#source = source;
    this.#emit = emit;
    // The library is fetched when the pointer first comes to something visual, to be there in time for a pick.
    const prepare = (/** @type {Event} */ { target }) => {
      if (!(target instanceof Element && source.root.contains(target) && lookOf(source, target))) return;
      removeEventListener('pointerover', prepare, true);
      load().catch(() => {}); // A capture reports it.
    };
    addEventListener('pointerover', prepare, true);
  }

  /**
   * Begins a capture, and returns the name under which it will be reported.
   * @param {Target | undefined} target
   * @param {Fraction} at
   */
  shoot(target, at, shot = String(Math.random())) {
    // Nothing in a document goes away by itself, so there the composer is drawn first.
    const take = () => capture(this.#source, target && elementOf(target), at);
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    (this.#source.scripted ? take() : painted().then(take))
      .catch((error) => ({ problem: `the capture failed (${error?.message ?? error})` }))
      .then((result) => this.#emit({ type: 'captured', shot, capture: result }));
    return shot;
  }
}
