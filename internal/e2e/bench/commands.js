// Measures the commands and an idle server from outside, and prints Markdown table rows: what, at which size, the
// median, the 95th percentile, and a baseline from the same run. The idle figures are read from Linux's /proc.
//
//   node internal/e2e/bench/commands.js
//
// SIDENOTE_BASELINE names another build, such as the last release. The long lists are then timed with both, in turn.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { BINARY, launchBrowser, Workspace } from '../support/index.js';
import { generate, repeat, row, sizeName, timed } from './measure.js';

const IDLE_MS = 10_000;

/** Runs `measure` in a new workspace that holds `files` copies of a document, with `comments` that `binary` adds to each. */
async function inWorkspace({ kb, comments, files = 1, binary = BINARY }, measure) {
  const source = generate(kb);
  const names = Array.from({ length: files }, (_, n) => (n ? `part${n}/a.md` : 'a.md'));
  const ws = new Workspace(Object.fromEntries(names.map((name) => [name, source])));
  try {
    const phrases = [...source.matchAll(/^[a-z]+ (?:[a-z]+ ){3}[a-z]+/gm)];
    const requests = names.flatMap((file) =>
      Array.from({ length: comments }, (_, n) => {
        const { index, 0: text } = phrases[Math.floor((n * phrases.length) / comments)];
        return JSON.stringify({ file, range: [index, index + text.length], comment: 'Say this more plainly, please.' });
      }),
    );
    execute(ws, binary, ['add', '--stdin'], requests.join('\n'));
    await measure(ws);
  } finally {
    await ws.close();
  }
}

async function measureList(ws, name, size, ...paths) {
  const times = await repeat(11, () => timed(() => ws.sidenote('list', '--json', ...paths)));
  row(name, size, times, await repeat(11, () => timed(() => ws.sidenote('version'))), '`sidenote version`');
}

function execute(ws, binary, args, input) {
  execFileSync(binary, args, { cwd: ws.root, env: ws.env, input, maxBuffer: 1 << 30, stdio: 'pipe' });
}

function measureLongList(size, shape) {
  const [name, binary] = ['`list --json` of 10,000 threads', process.env.SIDENOTE_BASELINE];
  const list = (ws, binary) => timed(() => execute(ws, binary, ['list', '--json']));
  return inWorkspace(shape, (ws) => {
    if (!binary) return measureList(ws, name, size);
    return inWorkspace({ ...shape, binary }, async (theirs) => {
      const pairs = await repeat(11, async () => [await list(ws, BINARY), await list(theirs, binary)]);
      const [ours, baseline] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
      row(name, size, ours, baseline, 'the last release');
    });
  });
}

function ask(server, request, method = 'POST') {
  const url = new URL(server.url);
  const headers = { 'Sidenote-Token': new URLSearchParams(url.hash.slice(1)).get('token') };
  return fetch(new URL(`api/${request}`, url), { method, headers });
}

async function measureWake(ws, size) {
  const server = await ws.open('a.md');
  const times = await repeat(11, async () => {
    const waiter = ws.spawn(BINARY, ['wait']);
    await sleep(300); // Until it surely waits.
    const time = await timed(() => Promise.all([ask(server, 'send'), waiter.exited]));
    await ws.sidenote('cancel');
    return time;
  });
  row('Send to wake', size, times, await repeat(11, () => timed(() => fetch(server.url))), 'one request');
  await server.stop();
}

async function measureIdle(ws, size) {
  const server = await ws.open('a.md');
  const browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.locator('main.complete').waitFor({ state: 'attached' });
  await sleep(IDLE_MS);
  const read = (name) => readFileSync(`/proc/${server.child.pid}/${name}`, 'utf8');
  const ticks = () => Number(read('stat').split(' ')[13]) + Number(read('stat').split(' ')[14]);
  const before = ticks();
  await sleep(IDLE_MS);
  const mb = (field) => `${(Number(new RegExp(`${field}:\\s*(\\d+)`).exec(read('status'))[1]) / 1024).toFixed(1)} MB`;
  console.log(`| Idle server, CPU in ${IDLE_MS / 1000} s | ${size} | ${(ticks() - before) * 10} ms | | |`);
  const memory = (after) =>
    console.log(
      `| Idle server, resident memory | ${after} | ${mb('VmRSS')} | | the binary's own pages: ${mb('RssFile')} |`,
    );
  memory(size);
  for (let n = 0; n < 1000; n++) {
    ws.write(`more/${n}.md`, `${generate(40)}${n}\n`);
    const reply = await ask(server, `opening?file=more/${n}.md`, 'GET');
    if (!reply.ok) throw new Error(await reply.text());
    await reply.text();
  }
  await sleep(IDLE_MS);
  memory('after opening 1,000 files of 40 KB');
  await browser.close();
}

async function measureBatch(ws, size) {
  await ws.sidenote('send');
  const kb = async (...args) => `${(Buffer.byteLength(await ws.sidenote('pull', ...args)) / 1000).toFixed(1)} KB`;
  console.log(
    `| A batch as JSON | ${size} | ${await kb()} | | as Markdown: ${await kb('--resume', '--format=markdown')} |`,
  );
}

for (const kb of [40, 400, 4000]) {
  await inWorkspace({ kb, comments: 10 }, async (ws) => {
    const size = `${sizeName(kb)}, 10 comments`;
    await measureList(ws, '`list` on one file', size, 'a.md');
    await measureWake(ws, size);
    if (kb === 40) await measureBatch(ws, size);
    if (kb === 400 && existsSync('/proc/self/stat')) await measureIdle(ws, size);
  });
}
await measureLongList('one 40 KB file', { kb: 40, comments: 10_000 });
await measureLongList('100 files of 40 KB', { kb: 40, comments: 100, files: 100 });
