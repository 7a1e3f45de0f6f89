// Measures a change against `git diff` in the same run, and prints Markdown table rows.
//
//   node internal/e2e/bench/change.js [FILES...]
//
// Each file has 40 changed lines in five places. One in five is Markdown, and the rest are Go.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { BINARY, launchBrowser, Workspace } from '../support/index.js';
import { generate, repeat, row } from './measure.js';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [500, 5000];

const PROSE = generate(12).split('\n');

/** A file before and after: in each of five places, four lines have become four others. */
function revisions(n) {
  const isProse = n % 5 === 0;
  const code = (i) => (i % 10 ? `\tvalue${i} := compute(${n}, "step ${i}")` : `}\n\nfunc Step${n}x${i}() {`);
  const before = isProse
    ? PROSE.map((line) => line.replace('Benchmark', `Part ${n}`))
    : Array.from({ length: 250 }, (_, i) => code(i));
  const editable = before.flatMap((line, i) => (/^(\tvalue|[a-z]|- )/.test(line) ? i : []));
  const edited = new Set([0, 1, 2, 3, 4].flatMap((place) => editable.slice(place * 12, place * 12 + 4)));
  const after = before.map((line, i) =>
    edited.has(i) ? line.replace(/ \S+ /, isProse ? ' another word ' : ' = ') : line,
  );
  return [`part${Math.floor(n / 20)}/file${n}.${isProse ? 'md' : 'go'}`, before.join('\n'), after.join('\n')];
}

function timed(ws, command, ...args) {
  const start = performance.now();
  execFileSync(command, args, { cwd: ws.root, env: ws.env, stdio: 'ignore' });
  return performance.now() - start;
}

const browser = await launchBrowser();

/** Gives a new page, with an empty cache, to `use`. */
async function withPage(use) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  await context.addInitScript(() => {
    window.painted = new Promise((resolve) => {
      new PerformanceObserver((list) => {
        const entry = list.getEntries().find(({ element }) => element?.closest('main'));
        if (entry) resolve([entry.startTime, Boolean(document.querySelector('#files a'))]);
      }).observe({ type: 'largest-contentful-paint', buffered: true });
    });
  });
  const result = await use(await context.newPage());
  await context.close();
  return result;
}

async function paint(page, url) {
  await page.goto(url, { waitUntil: 'commit' });
  const [time, withTree] = await page.evaluate(() => window.painted);
  if (!withTree) throw new Error('the first file was painted without the tree');
  return time;
}

/** The page as it has been drawn, without its scripts, on a server of its own. */
async function staticCopy(page, url) {
  await page.goto(url);
  await page.locator('main.complete').waitFor({ state: 'attached' });
  const html = await page.evaluate(() => {
    for (const node of document.querySelectorAll('script, link, template')) node.remove();
    return `<!doctype html>${document.documentElement.outerHTML}`;
  });
  const server = createServer((_, reply) => reply.setHeader('Content-Type', 'text/html').end(html)).listen(
    0,
    '127.0.0.1',
  );
  await once(server, 'listening');
  return [server, `http://127.0.0.1:${server.address().port}/`];
}

/** The time between frames while a page scrolls by 60 pixels in each. */
async function frames(page, url) {
  await page.goto(url);
  await page.locator('main.complete').waitFor({ state: 'attached' });
  return page.evaluate(async () => {
    const times = [];
    for (let last = await new Promise(requestAnimationFrame); times.length < 300; ) {
      scrollBy(0, 60);
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  });
}

async function measurePage(ws, size, gitDiff) {
  let server = await ws.open('--diff');
  const [copy, copyURL] = await withPage((page) => staticCopy(page, server.url));
  const floor = await repeat(9, () => withPage(async (page) => gitDiff() + (await paint(page, copyURL))));
  copy.close();
  const times = await repeat(9, () =>
    withPage(async (page) => {
      await server.stop();
      const start = performance.now();
      server = await ws.open('--diff');
      return performance.now() - start + (await paint(page, server.url));
    }),
  );
  row('`open --diff` to the tree and first file', size, times, floor, '`git diff` and a static page');
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))[1];
  console.log(`| Its server's peak memory | ${size} | ${Math.round(peak / 1024)} MB | | |`);
  await server.stop();
}

async function measureScrolling(ws) {
  const all = (side) => Array.from({ length: 125 }, (_, n) => revisions(5 * n + 1)[side]).join('\n');
  ws.write('long.go', all(1));
  ws.commit();
  ws.write('long.go', all(2));
  const { url } = await ws.open('--diff');
  const [copy, copyURL] = await withPage((page) => staticCopy(page, url));
  const floor = await withPage((page) => frames(page, copyURL));
  copy.close();
  row(
    'A frame while scrolling a diff',
    'one file, 5,000 changed lines',
    await withPage((page) => frames(page, url)),
    floor,
    'a static page',
  );
}

for (const count of SIZES) {
  const files = Array.from({ length: count }, (_, n) => revisions(n));
  const ws = new Workspace(Object.fromEntries(files));
  try {
    ws.commit();
    for (const [file, , after] of files) ws.write(file, after);
    const gitDiff = () => timed(ws, 'git', 'diff', 'HEAD');
    const lines = ws.git('diff', '--shortstat').match(/\d+/g).map(Number);
    const size = `${lines[0].toLocaleString('en')} files, ${(lines[1] + lines[2]).toLocaleString('en')} lines`;
    const floor = await repeat(11, gitDiff);
    row('`changes --json`', size, await repeat(11, () => timed(ws, BINARY, 'changes', '--json')), floor, '`git diff`');
    await measurePage(ws, size, gitDiff);
    if (count === SIZES[0]) await measureScrolling(ws);
  } finally {
    await ws.close();
  }
}
await browser.close();
