// What the reviewer can take back in this page, newest first. The toast offers the newest; `u` works after it has gone.

import { toast } from './notices.js';
import { state, update } from './store.js';

/** @typedef {{ text: string, run: () => unknown }} Step */

// Further back than anyone presses Undo.
const DEPTH = 100;

/** @param {Step} step */
const offer = (step) => toast(step.text, { label: 'Undo', run: undo });

/**
 * Says what has been done, and offers to take it back.
 * @param {string} text
 * @param {() => unknown} run Takes it back.
 */
export function offerUndo(text, run) {
  const step = { text, run };
  update({ undoable: [step, ...state.undoable].slice(0, DEPTH) });
  offer(step);
}

/** Takes back the newest step, and offers the one before it. */
export function undo() {
  const [step, ...earlier] = state.undoable;
  if (!step) return toast('Nothing to undo');
  update({ undoable: earlier });
  if (earlier.length) offer(earlier[0]);
  else toast('Undone');
  step.run();
}
