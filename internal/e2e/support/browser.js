import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** Launches the Chromium on PATH. It resolves loopback names only, so no test can reach the network. */
export function launchBrowser(options = {}) {
  return chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    ...options,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
      ...(options.args ?? []),
    ],
  });
}

/**
 * Opens `url` in a fresh browser context that is closed when test `t` ends.
 * `page.errors` collects the page's uncaught exceptions.
 */
export async function openPage(t, browser, url, contextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...contextOptions });
  t.after(() => context.close());
  const page = await context.newPage();
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(error));
  await page.goto(url);
  return page;
}
