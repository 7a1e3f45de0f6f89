// Ways to do a piece of work less often than it is asked for.

/**
 * Returns a function that has `work` done once before the next paint, however often it is called.
 * @param {() => void} work
 */
export function oncePerFrame(work) {
  let frame = 0;
  return () => {
    if (frame) return;
    frame = requestAnimationFrame(() => {
      frame = 0;
      work();
    });
  };
}

/**
 * Returns a function that has `work` done once it has not been called for `ms` milliseconds.
 * @param {number} ms
 * @param {() => void} work
 */
export function afterPause(ms, work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, ms);
  };
}
