import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 25;
// Generous, since it is only ever spent by a test that is about to fail.
const TIMEOUT_MS = 30_000;

/** Calls `check` until it stops throwing, and returns its result. At the time-out its last error is the failure. */
export async function eventually(check, { timeout = TIMEOUT_MS } = {}) {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(POLL_MS);
  }
}

/** Calls `probe` until it gives something truthy, and returns that. `what` names the condition in the failure. */
export function waitFor(what, probe, options) {
  return eventually(async () => {
    const value = await probe();
    assert.ok(value, `timed out waiting for ${what}`);
    return value;
  }, options);
}
