// Holds the picker's captures until their comment is saved, and then hands them to the server. The comment is safe
// before any of this begins, so a failure here costs only the picture.

import { toast } from '../notices.js';
import { request } from '../server.js';
import { state } from '../store.js';
import { fromPicker, surface } from '../surface.js';
import { messageOf } from '../words.js';
import { develop } from './develop.js';

/** @import { Capture, Fraction, Pick } from '../picker/protocol.js' */

// A frame that is reloaded or busy never answers, and Send waits for this.
const PATIENCE_MS = 20_000;
// A draft can be a few picks old. One that is older has its picture taken again.
const KEPT = 4;

/** @type {Map<string, { taken: Promise<Capture>, settle: (capture: Capture) => void }>} */
const shots = new Map();
/** @type {Promise<unknown>} */
let uploads = Promise.resolve();

/** @param {string} shot */
function expect(shot) {
  /** @type {(capture: Capture) => void} */
  let settle = () => {};
  /** @type {Promise<Capture>} */
  const taken = new Promise((resolve) => {
    settle = resolve;
  });
  shots.set(shot, { taken, settle });
  for (const old of [...shots.keys()].slice(0, -KEPT)) shots.delete(old);
  return taken;
}

fromPicker.on('pick', ({ pick }) => pick.shot && expect(pick.shot));
fromPicker.on('captured', ({ shot, capture }) => shots.get(shot)?.settle(capture));

/**
 * @param {string} id
 * @param {Pick} pick
 * @returns {Promise<Capture>}
 */
async function captureOf(id, { shot = '', at }) {
  if (!state.welcome?.libraries.snapdom) return { problem: 'this build of Sidenote has no snapdom' };
  const begun = shots.get(shot)?.taken;
  const taken = begun ?? expect(id);
  if (!begun) surface.tell({ type: 'capture', shot: id, at });
  const late = new Promise((resolve) =>
    setTimeout(resolve, PATIENCE_MS, { problem: 'the page did not finish the capture' }),
  );
  return Promise.race([taken, late]);
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(String(reader.result).split(',')[1]));
    reader.addEventListener('error', () => reject(reader.error));
    reader.readAsDataURL(blob);
  });
}

/**
 * @param {string} id
 * @param {Capture} capture
 * @param {Fraction} at
 */
async function upload(id, capture, at) {
  if ('problem' in capture) throw new Error(capture.problem);
  const developed = await develop(capture, at);
  await request('capture', { ...developed, id, png: await base64Of(developed.png) });
}

/**
 * Stores the picture of a saved comment, or says why there is none. Call it while the draft's mark is still shown.
 * @param {string} id
 * @param {Pick} pick
 */
export function keepCapture(id, pick) {
  const kept = captureOf(id, pick)
    .then((capture) => upload(id, capture, pick.at))
    .catch(async (error) => {
      const thread = state.threads.get(id);
      if (thread?.resolved) return;
      toast(`Saved without a screenshot: ${messageOf(error)}`);
      await request('capture', { id, problem: messageOf(error) }).catch(() => {}); // The reviewer has been told.
    });
  uploads = Promise.all([uploads, kept]);
}

/** Settles once every saved comment has its picture, or will have none. */
export const capturesKept = () => uploads;
