import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createWorkspace, launchBrowser, openPage, REPO, waitFor } from './support/index.js';
import { ReviewPage } from './support/review-page.js';

const PLAN = '# Plan\n\nWe ship in spring.\n\n```mermaid\nflowchart LR\n  Seed --> Tree\n```\n';
const run = (cwd, command, args, env) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe', env: { ...process.env, ...env } }).trim();

function clone(ws) {
  const checkout = path.join(ws.scratch, 'checkout');
  run(ws.scratch, 'git', ['clone', '--quiet', REPO, checkout]);
  return checkout;
}

/** Comments in the browser, and has an agent apply it, all with one binary. Gives the page. */
async function doTheMainJob(t, ws, binary) {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const [, url] = await ws.spawn(binary, ['open', '--no-browser', 'plan.md']).printed(/serving at (\S+)\s/);
  const reviewer = new ReviewPage(t, await openPage(t, browser, url));
  const sidenote = async (...args) => (await ws.spawn(binary, args).exited).stdout;
  await reviewer.suggest(reviewer.main.getByText('We ship'), 'spring', 'March');
  await reviewer.send.click();
  await sidenote('wait');
  const { marks } = JSON.parse(await sidenote('pull'));
  await sidenote('apply', marks[0].id, '--as', 'agent');
  assert.match(await sidenote('done'), /1 applied/);
  await reviewer.main.getByText('We ship in March.').waitFor();
  return reviewer;
}

test('go install from a git URL does the main job, with no Node and the checkout gone', async (t) => {
  const ws = createWorkspace(t, { 'plan.md': PLAN });
  const checkout = clone(ws);
  const module = run(REPO, 'go', ['list', '-m']);
  const modules = path.join(ws.scratch, 'modules');
  // Git takes the module's address for the clone's, and the libraries come from this machine's module cache.
  run(checkout, 'git', ['tag', 'v0.0.1']);
  run(ws.scratch, 'go', ['install', '-trimpath', '-modcacherw', `${module}/cmd/sidenote@v0.0.1`], {
    GIT_ALLOW_PROTOCOL: 'file',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.${pathToFileURL(checkout)}.insteadOf`,
    GIT_CONFIG_VALUE_0: `https://${module}`,
    GONOPROXY: module,
    GOPROXY: `${pathToFileURL(path.join(run(REPO, 'go', ['env', 'GOMODCACHE']), 'cache/download'))}`,
    GOSUMDB: 'off',
    GOMODCACHE: modules,
    GOBIN: ws.scratch,
    PATH: `${path.join(run(REPO, 'go', ['env', 'GOROOT']), 'bin')}${path.delimiter}${process.env.PATH}`,
  });
  for (const folder of [checkout, modules]) rmSync(folder, { recursive: true });
  const { main } = await doTheMainJob(t, ws, path.join(ws.scratch, 'sidenote'));
  await main.getByText('Seed --> Tree').waitFor();
  assert.match(run(ws.root, path.join(ws.scratch, 'sidenote'), ['doctor']), /this build lacks .*mermaid/);
});

test("the archive's binary does the main job, and draws diagrams, with the checkout gone", async (t) => {
  const ws = createWorkspace(t, { 'plan.md': PLAN });
  const checkout = clone(ws);
  symlinkSync(path.join(REPO, 'node_modules'), path.join(checkout, 'node_modules'));
  const target = run(REPO, 'go', ['env', 'GOOS', 'GOARCH']).split('\n');
  run(checkout, 'make', ['--assume-old=node_modules', 'dist', 'VERSION=1.2.3', `TARGETS=${target.join('/')}`]);
  cpSync(path.join(checkout, 'dist'), ws.scratch, { recursive: true });
  rmSync(checkout, { recursive: true });

  const name = `sidenote-1.2.3-${target.join('-')}`;
  const read = (...file) => readFileSync(path.join(ws.scratch, ...file));
  for (const file of [`${name}.tar.gz`, 'sidenote-1.2.3.vsix']) {
    assert.ok(read('SHA256SUMS').includes(`${createHash('sha256').update(read(file)).digest('hex')}  ${file}`));
  }
  run(ws.scratch, 'tar', ['-xzf', `${name}.tar.gz`]);
  for (const part of ['goldmark', 'mermaid', 'vscode-jsonrpc']) {
    assert.ok(read(name, 'THIRD-PARTY-LICENCES.txt').includes(part), part);
  }
  const binary = path.join(ws.scratch, name, 'sidenote');
  assert.equal(run(ws.root, binary, ['version']), 'sidenote 1.2.3');
  const { main } = await doTheMainJob(t, ws, binary);
  await waitFor('the diagram', () => main.locator('svg').count());
});
