// Running apps for the tests: a real Vite dev server, and a mock that answers as a test tells it to.
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { after, before } from 'node:test';
import { launchBrowser, openPage } from './browser.js';
import { ReviewPage } from './review-page.js';
import { createWorkspace, REPO } from './workspace.js';

/** Starts Vite in a folder of a workspace, with one framework's plugin. Gives its address. */
export async function startVite(ws, folder, importPlugin, dependencies, base = '/') {
  symlinkSync(path.join(REPO, 'node_modules'), path.join(ws.scratch, 'node_modules'));
  const config = {
    base,
    cacheDir: 'node_modules/.vite',
    optimizeDeps: { include: dependencies },
    server: { host: '127.0.0.1', port: 0 },
  };
  ws.write(`${folder}/package.json`, '{"type": "module"}');
  ws.write(
    `${folder}/vite.config.js`,
    `${importPlugin};\nexport default { plugins: [plugin()], ...${JSON.stringify(config)} };\n`,
  );
  const args = [path.join(REPO, 'node_modules/vite/bin/vite.js'), '--configLoader', 'native'];
  const vite = ws.spawn(process.execPath, args, { cwd: ws.path(folder), env: { NO_COLOR: '1' } });
  return (await vite.printed(/http:\/\/127\.0\.0\.1:\d+/, { timeout: 60_000 }))[0];
}

/**
 * Starts Next.js, with its default bundler, in a new workspace. Gives that and the app's address. Turbopack reads
 * nothing outside its root, so the workspace is made beside the packages, in an ignored folder of this repository.
 */
export async function startNext(t, files) {
  mkdirSync(path.join(REPO, 'build'), { recursive: true });
  const ws = createWorkspace(t, files, path.join(REPO, 'build'));
  ws.write('package.json', '{"type": "module"}');
  const config = {
    turbopack: { root: REPO },
    devIndicators: false,
    agentRules: false,
    experimental: { agentUpgrade: false },
  };
  ws.write('next.config.js', `export default ${JSON.stringify(config)};`);
  const args = [path.join(REPO, 'node_modules/next/dist/bin/next'), 'dev', '--hostname', '127.0.0.1', '--port', '0'];
  const next = ws.spawn(process.execPath, args, { env: { NO_COLOR: '1', NEXT_TELEMETRY_DISABLED: '1' } });
  const [target] = await next.printed(/http:\/\/127\.0\.0\.1:\d+/, { timeout: 60_000 });
  return { ws, target };
}

/** Serves `handler` on loopback until test `t` ends. Gives the server, with `port` set. */
export async function startMock(t, handler, port = 0) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(port, '127.0.0.1', resolve));
  server.port = server.address().port;
  server.stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  t.after(server.stop);
  return server;
}

/** Shares one browser among a file's tests. Gives `review(t, ws, target)`, which opens an app for review. */
export function shareAppBrowser() {
  let browser;
  before(async () => {
    browser = await launchBrowser();
  });
  after(() => browser.close());
  return async (t, ws, target, ...args) => {
    const server = await ws.open('--target', String(target), ...args);
    const review = new ReviewPage(t, await openPage(t, browser, server.url));
    return Object.assign(review, { server, address: review.page.getByRole('textbox', { name: 'Address' }) });
  };
}

/** `path:line:column` of some text in a file as it is now. */
export function addressOf(ws, file, text) {
  const lines = ws.read(file).split(text)[0].split('\n');
  return `${file}:${lines.length}:${lines.at(-1).length + 1}`;
}

/** Starts `mkdocs serve` in a workspace, and gives its address. It cannot choose a free port itself. */
export async function startMkDocs(t, ws) {
  const probe = await startMock(t, () => {});
  await probe.stop();
  // The extensions are in a folder of their own.
  const [lib] = readdirSync(path.join(process.env.SIDENOTE_TOOLS, 'pymdown/lib')).filter((name) =>
    /^python3/.test(name),
  );
  const env = { PYTHONPATH: path.join(process.env.SIDENOTE_TOOLS, 'pymdown/lib', lib, 'site-packages') };
  const mkdocs = ws.spawn('mkdocs', ['serve', '--dev-addr', `127.0.0.1:${probe.port}`], { env });
  return (await mkdocs.printed(/http:\/\/127\.0\.0\.1:\d+/, { timeout: 60_000 }))[0];
}

/** Starts Astro in a new workspace beside the packages, as `startNext` does. Gives that and the site's address. */
export async function startAstro(t, files) {
  mkdirSync(path.join(REPO, 'build'), { recursive: true });
  const ws = createWorkspace(
    t,
    { 'package.json': '{"type": "module"}', '.gitignore': 'node_modules\n', ...files },
    path.join(REPO, 'build'),
  );
  const args = [path.join(REPO, 'node_modules/astro/astro.js'), 'dev', '--host', '127.0.0.1', '--port', '0'];
  const astro = ws.spawn(process.execPath, args, {
    env: { NO_COLOR: '1', ASTRO_TELEMETRY_DISABLED: '1', ASTRO_DISABLE_UPDATE_CHECK: 'true' },
  });
  const [target] = await astro.printed(/http:\/\/127\.0\.0\.1:\d+/, { timeout: 90_000 });
  return { ws, target };
}
