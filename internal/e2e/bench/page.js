// Measures the review page in Chromium, each figure beside a floor from the same run, and prints Markdown table rows:
// what, at which size, the median, the 95th percentile, and the floor.
//
//   node internal/e2e/bench/page.js [KB...]
//
// First paint is from the start of navigation, with an empty cache, until the document's text is on screen. Its floor
// is the same document and styles as one static page. Save to page is from the write of the file until the frame that
// shows it has been drawn. Its floor is a change to one text node of that static page. Adding a comment is from the key that
// saves it until the frame with its card has been drawn. Its floor is the same among a few comments.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser, Workspace } from '../support/index.js';
import { generate, REST_MS, repeat, row, sizeName } from './measure.js';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [40, 400, 4000];
// Of 60 samples, the 95th percentile is the fourth slowest.
const COMMENTS = { many: 1000, few: 10, added: 60 };

const now = () => performance.timeOrigin + performance.now();

/** Runs in each page before its own scripts. */
function instrument() {
  window.drawn = () =>
    new Promise((resolve) => {
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.timeOrigin + performance.now());
        port2.postMessage(0);
      });
    });
  addEventListener('keydown', ({ timeStamp }) => (window.pressed = performance.timeOrigin + timeStamp), true);
  window.painted = new Promise((resolve) => {
    new PerformanceObserver((list) => {
      const entry = list.getEntries().find(({ element }) => element?.closest('main'));
      if (entry) resolve(entry.startTime);
    }).observe({ type: 'largest-contentful-paint', buffered: true });
  });
  window.expect = (selector, text) => {
    window.shown = new Promise((resolve) => {
      const observer = new MutationObserver((records) => {
        if (!records.some(({ addedNodes }) => [...addedNodes].some((node) => node.textContent.includes(text)))) return;
        observer.disconnect();
        resolve(window.drawn());
      });
      observer.observe(document.querySelector(selector), { childList: true, subtree: true });
    });
  };
}

const browser = await launchBrowser();

/** A page with an empty cache. Closing its context ends it. */
async function newPage() {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  await context.addInitScript(instrument);
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  return page;
}

async function visit(url, use) {
  const page = await newPage();
  await sleep(REST_MS);
  await page.goto(url, { waitUntil: 'commit' });
  try {
    return await use(page);
  } finally {
    await page.context().close();
  }
}

const complete = (page) => page.locator('main.complete').waitFor({ state: 'attached' });

/** The rendered document with the page's styles, and nothing else. */
function staticCopy() {
  const chunks = [...document.querySelectorAll('.chunk')].map((chunk) => chunk.innerHTML).join('\n');
  const styles = document.querySelector('style').outerHTML;
  return `<!doctype html><meta charset="utf-8">${styles}<div id="desk"><main class="document">${chunks}</main></div>`;
}

/** Times an edit to one item of a document that is a single list or table, and adds up what the page is sent for it. */
async function measureItem(ws, name, head, line) {
  const lines = Array.from({ length: 5000 }, (_, n) => line(`Item ${n} ${'has some words in it '.repeat(3)}`));
  const source = head + lines.join('');
  ws.write('a.md', source);
  const server = await ws.open('a.md');
  const page = await newPage();
  let received = 0;
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => (received += payload.length)));
  await page.goto(server.url);
  await complete(page);
  const [samples, before] = [19, received];
  const saves = await repeat(samples, async (n) => {
    await page.evaluate((text) => window.expect('main', text), `Edit ${n} `);
    const start = now();
    ws.write('a.md', source.replace('Item 3 ', `Edit ${n} `));
    return (await page.evaluate(() => window.shown)) - start;
  });
  const sent = Math.round((received - before) / samples);
  const changes = await repeat(samples, async (n) => {
    const start = now();
    const end = await page.evaluate((count) => {
      const text = document.querySelector('main li, main td').firstChild;
      text.data = text.data.replace(/\d+/, count);
      return window.drawn();
    }, n);
    return end - start;
  });
  row(`Save to page, one item of a ${name} (${sent} bytes sent)`, '400 KB', saves, changes, 'DOM text change');
  await page.context().close();
  await server.stop();
}

async function measureDocument(ws, kb) {
  const source = generate(kb);
  const samples = kb > 1000 ? 3 : 9;
  ws.write('a.md', source);
  const server = await ws.open('a.md');
  const html = await visit(server.url, (page) => complete(page).then(() => page.evaluate(staticCopy)));
  const floor = createServer((_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end(html));
  await once(floor.listen(0, '127.0.0.1'), 'listening');
  const floorURL = `http://127.0.0.1:${floor.address().port}/`;

  const paint = (url) => visit(url, (page) => page.evaluate(() => window.painted));
  const paints = await repeat(samples, async () => [await paint(server.url), await paint(floorURL)]);
  row('First paint', sizeName(kb), ...[0, 1].map((side) => paints.map((pair) => pair[side])), 'static page');

  const saves = await visit(server.url, async (page) => {
    await complete(page);
    return repeat(2 * samples + 1, async (n) => {
      await page.evaluate((text) => window.expect('main', text), `Edit ${n} `);
      const edited = source.replace('Edit 0 ', `Edit ${n} `);
      const start = now();
      ws.write('a.md', edited);
      return (await page.evaluate(() => window.shown)) - start;
    });
  });
  const changes = await visit(floorURL, async (page) => {
    await page.waitForLoadState();
    return repeat(2 * samples + 1, async (n) => {
      const start = now();
      const end = await page.evaluate((count) => {
        const text = document.querySelector('p').firstChild;
        text.data = text.data.replace(/\d+/, count);
        return window.drawn();
      }, n);
      return end - start;
    });
  });
  row('Save to page', sizeName(kb), saves, changes, 'DOM text change');

  if (kb > 1000) {
    const longest = await visit(server.url, async (page) => {
      await page.evaluate(() => {
        window.tasks = [0];
        new PerformanceObserver((list) => window.tasks.push(...list.getEntries().map((task) => task.duration))).observe(
          { type: 'longtask', buffered: true },
        );
      });
      await complete(page);
      await sleep(REST_MS);
      return page.evaluate(() => Math.max(...window.tasks));
    });
    row('Longest pause while loading', sizeName(kb), [longest]);
  }
  floor.close();
  floor.closeAllConnections();
  await server.stop();
}

/** Opens a document with comments spread over it. Gives a function that adds one more, and tells how long that took. */
async function openWithComments(ws, source, count) {
  ws.write('a.md', source);
  const lines = source
    .split('\n')
    .flatMap((text, index) => (/^[a-z-]/.test(text) && text.length > 40 ? index + 1 : []));
  const comment = (_, n) =>
    JSON.stringify({ file: 'a.md', line: lines[Math.floor((n * lines.length) / count)], comment: `Remark ${n}` });
  const added = await ws.run(['add', '--stdin'], { input: Array.from({ length: count }, comment).join('\n') });
  if (added.code !== 0) throw new Error(added.stderr);
  const page = await newPage();
  ws.onClose(() => page.context().close());
  await page.goto((await ws.open('a.md')).url);
  await complete(page);
  return async (text) => {
    await page.locator('main p').first().click({ button: 'right' });
    await page.keyboard.insertText(text);
    await page.evaluate((wanted) => window.expect('#threads', wanted), text);
    // Asked for before the key is pressed, so that the asking is not part of what is timed.
    const time = page.evaluate(async () => (await window.shown) - window.pressed);
    await sleep(REST_MS);
    await page.keyboard.press('Control+Enter');
    return time;
  };
}

/** Adds comments by turns to a document with many and to one with few, each in a workspace of its own. */
async function measureCrowd(kb) {
  const workspaces = [new Workspace(), new Workspace()];
  try {
    const amongMany = await openWithComments(workspaces[0], generate(kb), COMMENTS.many);
    const amongFew = await openWithComments(workspaces[1], generate(kb), COMMENTS.few);
    const times = await repeat(COMMENTS.added, async (n) => {
      const many = await amongMany(`Added ${n}.`);
      await sleep(REST_MS);
      return [many, await amongFew(`Added ${n}.`)];
    });
    const [many, few] = [0, 1].map((side) => times.map((pair) => pair[side]));
    row(`Add a comment among ${COMMENTS.many.toLocaleString('en')}`, sizeName(kb), many, few, `among ${COMMENTS.few}`);
  } finally {
    for (const ws of workspaces) await ws.close();
  }
}

/** A long code file beside a short one, and a minified one. */
async function measureCode(ws) {
  const code = (lines) =>
    Array.from({ length: lines / 4 }, (_, n) => `func f${n}(name string) int {\n\treturn len(name) + ${n}\n}\n\n`).join(
      '',
    );
  const files = {
    'short.go': code(100),
    'long.go': code(50_000),
    'min.js': 'var a=function(b){return b+1};'.repeat(35_000),
  };
  for (const [file, text] of Object.entries(files)) ws.write(file, text);
  const server = await ws.open('.');
  const paint = (file) =>
    visit(server.url.replace('#', `?file=${file}#`), (page) => page.evaluate(() => window.painted));
  const paints = await repeat(9, async () => [await paint('short.go'), await paint('long.go'), await paint('min.js')]);
  const [short, long, minified] = [0, 1, 2].map((side) => paints.map((times) => times[side]));
  row('First paint of code', '50,000 lines', long, short, '100 lines');
  row('First paint of code', 'one line of 1 MB', minified, short, '100 lines');
  await server.stop();
}

const ws = new Workspace();
try {
  for (const kb of SIZES) await measureDocument(ws, kb);
  if (SIZES.includes(400)) {
    await measureItem(ws, 'list', '', (text) => `- ${text}\n`);
    await measureItem(ws, 'table', '| What | Done |\n|---|---|\n', (text) => `| ${text} | no |\n`);
    await measureCrowd(400);
  }
  await measureCode(ws);
} finally {
  await browser.close();
  await ws.close();
}
