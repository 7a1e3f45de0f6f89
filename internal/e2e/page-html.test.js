// HTML files, which run in a frame on the second origin.
import assert from 'node:assert/strict';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { test } from 'node:test';
import { eventually } from './support/index.js';
import { shareBrowser, sourceOf } from './support/review-page.js';

const review = shareBrowser();

const SITE = {
  'site/index.html': `<!doctype html>
<html lang="en">
<head><meta http-equiv="Content-Security-Policy" content="script-src 'unsafe-inline'"><title>Shop</title>
<link rel="stylesheet" href="/look.css"></head>
<body>
<h1>Fresh &amp; local bread</h1>
<p id="count">Loaves: 0</p>
<button onclick="count.textContent = 'Loaves: 1'">Add one</button>
<ul id="list"></ul>
<a href="../notes.md">Notes</a>
<script>
  fetch('menu.json').then((reply) => (reply.ok ? reply.json() : [])).then((menu) => {
    for (const name of menu) list.append(Object.assign(document.createElement('li'), { textContent: name }));
  });
</script>
</body>
</html>
`,
  'site/look.css': 'h1 { color: rgb(1, 2, 3) }',
  'site/menu.json': '["Rye", "Spelt", "Wheat"]',
  'notes.md': '# Notes\n',
};

const colour = (r, expected) =>
  eventually(async () =>
    assert.equal(await r.frame.locator('h1').evaluate((h1) => getComputedStyle(h1).color), expected),
  );

test('an HTML file runs as written, and its elements map to their source', async (t) => {
  const r = await review(t, SITE, { committed: true });
  await colour(r, 'rgb(1, 2, 3)');
  await r.pickPhrase(r.frame.locator('h1'), '& local');
  await r.save('Say where');
  await r.frame.getByRole('button').click();
  await r.frame.getByText('Loaves: 1').waitFor();
  await r.pickPhrase(r.frame.locator('#count'), '1');
  await r.save('Changed by a script');

  await r.counts(2);
  assert.deepEqual(
    (await r.ws.list()).map((thread) => sourceOf(r.ws, thread)),
    ['&amp; local', 'Loaves: 0'],
  );
  await r.highlights('comment', ['& local'], r.frame.locator('body'));
  assert.equal(await r.frame.locator('#count').textContent(), 'Loaves: 1', 'saving reloaded the frame');
});

test('an element that a script made keeps its selector and its nearest source ancestor', async (t) => {
  const r = await review(t, SITE, { committed: true });
  await r.pick(r.frame.getByText('Spelt'));
  await r.save('Sold out');
  assert.equal((await r.ws.list())[0].anchor.line, 9);
  await r.send.click();
  await r.page.getByText('Waiting for the agent').waitFor();
  assert.equal(JSON.parse(await r.ws.sidenote('pull')).marks[0].selector, '#list > li:nth-of-type(2)');

  const mark = r.frame.locator('sidenote-overlay .box');
  r.ws.write('site/menu.json', '["Barley", "Oat", "Rye", "Spelt"]');
  await r.frame.getByText('Oat').waitFor();
  await eventually(async () => {
    const [box, item] = [await mark.boundingBox(), await r.frame.getByText('Spelt').boundingBox()];
    assert.ok(Math.abs(box.y - item.y) < 5);
  });
  r.ws.write('site/menu.json', '["Rye", "Wheat"]');
  await r.card('does not show this element').waitFor();
  assert.equal(await mark.count(), 0);
});

test('the frame follows the file and its assets, changes width, and links lead on', async (t) => {
  const r = await review(t, SITE, { comments: [{ quote: 'bread', comment: 'And cake' }] });
  await colour(r, 'rgb(1, 2, 3)');
  r.ws.write('site/look.css', 'h1 { color: rgb(4, 5, 6) }');
  await colour(r, 'rgb(4, 5, 6)');
  r.ws.write('site/index.html', SITE['site/index.html'].replace('<h1>', '<p>New</p>\n<h1>'));
  await r.frame.getByText('New').waitFor();
  await r.highlights('comment', ['bread'], r.frame.locator('body'));

  const drawerAt = (x) => eventually(async () => assert.equal((await r.cards.boundingBox()).x < 1280, x));
  await drawerAt(false);
  await r.page.getByRole('button', { name: '1 open thread' }).click();
  await drawerAt(true);
  await r.frame.getByText('New').click();
  await r.page.keyboard.press('Escape');
  await drawerAt(false);

  await r.page.getByRole('radio', { name: 'Phone' }).check();
  await eventually(async () => assert.equal(await r.frame.locator('body').evaluate(() => innerWidth), 390));
  await r.frame.getByRole('link').click();
  await r.main.getByRole('heading', { name: 'Notes' }).waitFor();
});

/** Forwards /proxy/PORT/... to the ports of one server, as code-server does. */
async function startForwarder(t, pagePort) {
  const route = (url) => {
    const [, port, path] = /^\/proxy\/(\d+)(\/.*)$/.exec(url) ?? [];
    return [pagePort, pagePort + 1].includes(Number(port)) ? { host: '127.0.0.1', port, path } : undefined;
  };
  const server = createServer((from, to) => {
    if (!route(from.url)) return to.writeHead(200, { 'Content-Type': 'text/html' }).end('<title>An editor</title>');
    const onward = request({ ...route(from.url), method: from.method, headers: from.headers }, (reply) => {
      reply.pipe(to.writeHead(reply.statusCode, reply.headers));
    });
    from.pipe(onward.on('error', () => to.destroy()));
  });
  const sockets = [];
  server.on('upgrade', (from, socket) => {
    const { path, port, host } = route(from.url);
    const onward = connect(port, host);
    const headers = Object.entries(from.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${path} HTTP/1.1\r\n${headers.join('')}\r\n`);
    sockets.push(...[socket, onward].map((end) => end.on('error', () => {})));
    socket.pipe(onward).pipe(socket);
  });
  const listen = (port) => new Promise((resolve) => server.listen(port, '127.0.0.1', resolve));
  const stop = () => {
    server.close();
    server.closeAllConnections();
    for (const socket of sockets) socket.destroy();
  };
  t.after(stop);
  await listen(0);
  const { port } = server.address();
  return { base: `http://127.0.0.1:${port}/proxy/${pagePort}/`, stop, restart: () => listen(port) };
}

const PRYING = `<!doctype html><title>Prying</title><h1>Hello there</h1>
<script>
  const heard = [];
  addEventListener('message', (event) => heard.push(JSON.stringify(event.data)), true);
  const attempt = async (how) => { try { return String(await how()); } catch { return 'refused'; } };
  const read = (url, options) => fetch(url, options).then((reply) => (reply.ok ? reply.text() : 'refused'));
  window.pry = async (page) => {
    const point = { element: 0, offset: 0 };
    const pick = { name: 'Forged', text: 'x', revision: '', spot: { from: point, to: point, whole: true }, at: {} };
    const forged = [{ type: 'pick', as: 'remove', pick }, { type: 'key', key: 'n' }, { type: 'key', key: 'Delete' }];
    for (const sidenote of forged) parent.postMessage({ sidenote }, '*');
    return {
      address: await attempt(() => parent.location.href),
      page: await attempt(() => parent.document.body.textContent),
      queue: await attempt(() => read('feedback-a.jsonl')),
      hidden: await attempt(() => read('.env')),
      write: await attempt(() => read(page + 'api/send', { method: 'POST' })),
      live: await new Promise((resolve) => {
        const socket = new WebSocket(page.replace('http', 'ws') + 'live');
        socket.onopen = () => resolve('open');
        socket.onerror = () => resolve('refused');
      }),
      seen: [location.href, document.referrer, await attempt(() => JSON.stringify([localStorage, sessionStorage])), ...heard].join(),
    };
  };
</script>`;

for (const forwarded of [false, true]) {
  const where = forwarded ? "on the page's own origin, under a path prefix" : 'on the second origin';
  test(`a script ${where} cannot read the token or the threads, or write`, async (t) => {
    const comments = [{ quote: 'Hello', comment: 'private remark', suggest: 'private wording' }];
    const direct = await review(t, { 'a.html': PRYING, '.env': 'SECRET' }, { comments });
    const { port, origin, search, hash } = new URL(direct.server.url);
    const base = forwarded ? (await startForwarder(t, Number(port))).base : `${origin}/`;
    const r = forwarded ? await direct.open(base + search + hash) : direct;
    await r.ready();
    await r.frame.locator('sidenote-overlay').waitFor({ state: 'attached' });
    await r.highlights('text', ['Hello'], r.frame.locator('body'));
    const before = await direct.ws.list();

    const { seen, ...attempts } = await r.frame.locator('body').evaluate((_, page) => window.pry(page), base);
    for (const [name, result] of Object.entries(attempts)) assert.equal(result, 'refused', name);
    assert.match(seen, /"marks"/);
    for (const secret of [hash.split('=')[1], 'private', direct.ids[0]]) assert.ok(!seen.includes(secret), secret);
    await r.page.getByText('Forged').waitFor();
    assert.deepEqual(await direct.ws.list(), before);
  });
}

test('Markdown works through a forwarder, inside a frame, and outlasts the forwarder', async (t) => {
  const direct = await review(t, {
    'a.md': '![dot](dot.svg)\n\nSome text.\n',
    'dot.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>',
  });
  const { port, search, hash } = new URL(direct.server.url);
  const forwarder = await startForwarder(t, Number(port));
  const { page } = await direct.open(new URL('/', forwarder.base.replace('127.0.0.1', 'localhost')).href);
  await page.setContent(
    `<iframe style="width: 1100px; height: 700px" src="${forwarder.base}${search}${hash}"></iframe>`,
  );
  const inner = page.frameLocator('iframe');
  await eventually(async () => assert.equal(await inner.getByRole('img').evaluate((image) => image.naturalWidth), 7));
  await inner.getByText('Some text.').click({ button: 'right' });
  await inner.getByRole('textbox', { name: 'Comment' }).fill('From afar');
  forwarder.stop();
  await inner.getByText('Disconnected').waitFor();
  await forwarder.restart();
  await inner.getByText('Disconnected').waitFor({ state: 'hidden' });
  await page.keyboard.press('Control+Enter');
  await direct.card('From afar').waitFor();
});

test('an element in a modal dialog can be marked, on a page with no markup around its script', async (t) => {
  const script = `addEventListener('load', () => {
    document.body.innerHTML = '<dialog><p>Are you sure?</p><input autofocus></dialog>';
    document.querySelector('dialog').showModal();
  })`;
  const r = await review(t, { 'a.html': `<script>${script}</script>` });
  await r.pick(r.frame.getByText('Are you sure?'));
  await r.box.waitFor();
  await r.page.keyboard.type('Say what happens');
  await r.save();
  await r.card(/Are you sure\?.*Say what happens/s).waitFor();
  await r.frame.locator('sidenote-overlay:popover-open .box.comment').waitFor();
});

test('a wording in an HTML file with a BOM and CRLF is accepted in place', async (t) => {
  const source = '\ufeff<!doctype html>\r\n<p>\r\n  😀 One line,\r\n  and <b>an</b> old one.\r\n</p>\r\n';
  const r = await review(t, { 'my site/Été.HTML': source });
  await r.pickPhrase(r.frame.locator('p'), 'old');
  await r.page.getByRole('radio', { name: 'Suggest' }).check();
  await r.page.getByRole('textbox', { name: 'Suggested wording' }).fill('<odd>');
  await r.save();
  await r.page.getByRole('button', { name: '1 open thread' }).click();
  await r.cards.getByRole('button', { name: 'Accept' }).click();
  await r.frame.getByText('<odd> one').waitFor();
  assert.equal(r.ws.read('my site/Été.HTML'), source.replace('old', '&lt;odd&gt;'));
  assert.equal(await r.frame.locator('p').evaluate(() => document.compatMode), 'CSS1Compat');
});
