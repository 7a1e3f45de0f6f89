import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

const onPath = (program) => execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();

/** Stock Firefox speaks WebDriver BiDi. Playwright from 1.65 on sends it a command that Firefox 153 does not know. */
async function launchFirefox() {
  const { firefox } = await import('playwright-firefox-bidi');
  return firefox.launch({
    channel: 'moz-firefox',
    executablePath: onPath('firefox-esr'),
    firefoxUserPrefs: { 'network.dns.disabled': true },
  });
}

/**
 * Launches Chromium's headless shell, which opens a page for a quarter of the work that the whole browser does.
 * SIDENOTE_BROWSER chooses `chromium` itself, or `firefox`. None resolves a name beyond loopback, so no test can reach
 * the network.
 */
export function launchBrowser(options = {}) {
  if (process.env.SIDENOTE_BROWSER === 'firefox') return launchFirefox();
  return chromium.launch({
    executablePath: onPath(process.env.SIDENOTE_BROWSER ?? 'chromium-headless-shell'),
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
  // Firefox reports a request that fails or is refused as if it were an exception.
  page.on(
    'pageerror',
    (error) => /can’t establish a connection|Cross-Origin Request Blocked/.test(error.stack) || page.errors.push(error),
  );
  await page.goto(url);
  return page;
}
