// Reads marked screenshots, and makes content of known colours to take them of.
import { readFileSync } from 'node:fs';

/** A board has 16 by 12 cells of 20 px, each in a colour of its own. */
export const colourOf = (column, row) => [0, 15 * column, 20 * row];

export const BOARD = `<svg xmlns="http://www.w3.org/2000/svg" width="320" height="240">${Array.from(
  { length: 192 },
  (_, i) => [i % 16, Math.floor(i / 16)],
)
  .map(([x, y]) => `<rect x="${20 * x}" y="${20 * y}" width="20" height="20" fill="rgb(${colourOf(x, y)})"/>`)
  .join('')}</svg>`;

/** Right-clicks the middle of a board's cell, wherever and however large the board is drawn. */
export async function pickCell(page, board, column, row) {
  const { x, y, width, height } = await board.boundingBox();
  await page.mouse.click(x + ((column + 0.5) / 16) * width, y + ((row + 0.5) / 12) * height, { button: 'right' });
}

/** Runs in the browser. A ring is a red circle of radius 16 around something that is not red. */
async function findRings(base64) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d');
  context.drawImage(bitmap, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const at = (x, y) => 4 * (Math.floor(y) * width + Math.floor(x));
  const isRed = (i) => data[i] === 230 && data[i + 1] === 20;
  const rim = Array.from({ length: 32 }, (_, i) => [16 * Math.cos(i / 5.093), 16 * Math.sin(i / 5.093)]);
  const rings = [];
  for (let y = 16; y < height - 16; y++) {
    for (let x = 16; x < width - 16; x++) {
      if (!isRed(at(x + 16, y)) || isRed(at(x, y)) || rings.some((r) => Math.hypot(r.x - x, r.y - y) < 6)) continue;
      if (rim.filter(([dx, dy]) => isRed(at(x + dx, y + dy))).length < 28) continue;
      rings.push({ x, y, colour: [...data.subarray(at(x, y), at(x, y) + 3)] });
    }
  }
  return { edge: Math.max(width, height), colours: rings.map((ring) => ring.colour) };
}

/** The long edge of a PNG file, and the colour inside each of its rings, from the top down. */
export const ringsIn = (page, file) => page.evaluate(findRings, readFileSync(file, 'base64'));
