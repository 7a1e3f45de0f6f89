// Running apps on loopback mocks: what the proxy must admit, and how marks keep to their elements and routes.
import assert from 'node:assert/strict';
import { request } from 'node:http';
import { connect } from 'node:net';
import { test } from 'node:test';
import { brotliCompressSync } from 'node:zlib';
import { shareAppBrowser, startMock } from './support/dev-server.js';
import { createWorkspace, eventually } from './support/index.js';

const review = shareAppBrowser();

const serving =
  (html, headers = {}) =>
  (_, response) =>
    response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', ...headers }).end(html);

async function reviewMock(t, handler, files = {}, ...args) {
  const [ws, mock] = [createWorkspace(t, files), await startMock(t, handler)];
  const r = await review(t, ws, mock.port, ...args);
  return Object.assign(r, { ws, mock, run: (code) => r.frame.locator('body').evaluate(code) });
}

async function pulled(ws) {
  await ws.sidenote('send');
  return JSON.parse(await ws.sidenote('pull'));
}

test('a strict policy, frame restrictions and Brotli admit the picker and nothing more', async (t) => {
  const policy = "default-src 'none'; script-src 'nonce-app' 'strict-dynamic'; require-trusted-types-for 'script'";
  const html = `<!doctype html><meta http-equiv="Content-Security-Policy" content="script-src 'nonce-app' 'nonce-other'; style-src 'none'">
    <h1>Strict</h1><script nonce="app">window.ran = ['own']</script><script nonce="other">ran.push('other')</script>`;
  const r = await reviewMock(
    t,
    serving(brotliCompressSync(html), {
      'Content-Encoding': 'br',
      'Content-Security-Policy': `${policy}; frame-ancestors 'none'`,
      'X-Frame-Options': 'DENY',
    }),
  );
  await r.pickPhrase(r.frame.locator('h1'), 'Strict');
  await r.save('Loosen up');
  await r.highlights('active', ['Strict'], r.frame.locator('body'));
  assert.deepEqual(await r.run(() => window.ran), ['own']);
  const [mark] = (await pulled(r.ws)).marks;
  assert.deepEqual([mark.address, mark.selector, mark.orphaned], [null, 'body > h1', false]);
});

test('typing reaches the composer from a focus trap and from a modal dialog', async (t) => {
  const r = await reviewMock(
    t,
    serving(`<!doctype html><div id="trap"><input autofocus><p>Trapped</p></div><dialog><p>Native</p><input></dialog>
      <script>
        const field = trap.firstChild;
        field.focus();
        document.addEventListener('focusout', () => setTimeout(() => field.focus()));
        window.addEventListener('mousedown', () => (window.dismissed = true));
      </script>`),
  );
  for (const text of ['Trapped', 'Native']) {
    await r.pick(r.frame.getByText(text));
    await eventually(async () => assert.ok(await r.box.evaluate((box) => box.matches(':focus'))));
    await r.page.keyboard.type(`About ${text}`, { delay: 10 });
    assert.equal(await r.box.inputValue(), `About ${text}`);
    await r.save();
    await r.run(() => document.querySelector('dialog').showModal());
  }
  assert.equal(await r.run(() => window.dismissed), undefined, 'the app saw the right-click');
});

test('a dead target says so and recovers', async (t) => {
  const handler = serving('<h1>Alive</h1>');
  const r = await reviewMock(t, handler);
  await r.ready();
  await r.mock.stop();
  await r.page.getByRole('button', { name: 'Reload the app' }).click();
  await r.frame.getByText(`localhost:${r.mock.port}`).waitFor();
  await startMock(t, handler, r.mock.port);
  await r.pick(r.frame.getByText('Alive'));
  await r.save('Back again');
});

test('a frame that was reloaded while Sidenote was down comes back, and its notice goes', async (t) => {
  const r = await reviewMock(t, serving('<h1>Alive</h1>'));
  await r.ready();
  await r.server.stop();
  await r.page.getByRole('button', { name: 'Reload the app' }).click();
  const notice = r.page.getByText('cannot be marked');
  await notice.waitFor();
  await r.ws.open('--target', String(r.mock.port), '--port', new URL(r.server.url).port);
  await r.frame.getByText('Alive').waitFor();
  await notice.waitFor({ state: 'detached' });
});

const SHOP = `<!doctype html><nav><a href="/about">About</a></nav><main></main><script>
  window.rows = ['Rye', 'Spelt', 'Wheat'];
  window.draw = () => {
    const main = document.querySelector('main');
    main.innerHTML = location.pathname === '/about' ? '<h1>About us</h1>'
      : '<h1>Shop</h1><ul>' + rows.map((row) => '<li>' + row + ' <button>Delete</button></li>').join('') + '</ul><x-card></x-card>';
    main.querySelector('x-card')?.attachShadow({ mode: 'open' }).append(Object.assign(document.createElement('p'), { textContent: 'In the shade' }));
  };
  document.querySelector('a').onclick = (event) => {
    event.preventDefault();
    history.pushState(null, '', '/about');
    draw();
  };
  draw();
</script>`;

test('marks keep to their elements and routes, and are orphaned rather than moved', async (t) => {
  const r = await reviewMock(t, serving(SHOP), { 'src/shop.js': "\nconst title = 'Shop';\n" });
  const body = r.frame.locator('body');
  const note = (comment) => r.card(comment).locator('.note');
  await r.pick(r.frame.getByRole('button').nth(1));
  await r.save('Ask first');
  await r.pick(r.frame.getByText('In the shade'));
  await r.save('Too dark');
  await r.pick(r.frame.locator('h1'));
  await r.page.getByText('shop.js:2 (by its text)').waitFor();
  await r.save('Name it');

  const markedRow = () =>
    body.evaluate(() => {
      const ranges = ['comment', 'active'].flatMap((kind) => [...CSS.highlights.get(`sidenote-${kind}`)]);
      const boxes = [...document.querySelector('sidenote-overlay').shadowRoot.querySelectorAll('.box')];
      const marks = (button) =>
        ranges.some((range) => button.contains(range.startContainer)) ||
        boxes.some((box) => Math.abs(box.getBoundingClientRect().top - button.getBoundingClientRect().top) < 4);
      return [...document.querySelectorAll('button')].filter(marks).map((button) => button.parentNode.textContent);
    });
  await r.run(() => rows.unshift('Barley') && draw());
  await eventually(async () => assert.deepEqual(await markedRow(), ['Spelt Delete']));
  await r.run(() => rows.splice(2, 1) && rows.shift() && draw());
  await eventually(async () => assert.match(await note('Ask first').textContent(), /Orphaned/));
  assert.deepEqual(await markedRow(), []);
  assert.equal(await note('Too dark').textContent(), '');
  const orphans = async () => (await r.ws.list()).filter(({ page }) => page.orphaned).map(({ comment }) => comment);
  await eventually(async () => assert.deepEqual(await orphans(), ['Ask first']));

  await r.frame.getByRole('link').click();
  await eventually(async () => assert.equal(await r.address.inputValue(), '/about'));
  const ownTab = await r.page.getByRole('link', { name: 'own tab' }).getAttribute('href');
  assert.match(ownTab, /^http:\/\/localhost:\d+\/about$/);
  const batch = await pulled(r.ws);
  assert.deepEqual(
    batch.marks.map(({ comment, route, address, orphaned }) => [comment, route, address, orphaned]).sort(),
    [
      ['Ask first', '/', null, true],
      ['Name it', '/', 'src/shop.js:2:16', false],
      ['Too dark', '/', null, false],
    ],
  );
  assert.equal(batch.summary.detachedCount, 1);
  assert.equal(batch.targets.find(({ path }) => path === 'src/shop.js').threads[0].addressKind, 'text-match');

  await r.page.reload();
  await r.frame.getByText('About us').waitFor();
  await r.page.getByRole('button', { name: '3 open threads' }).click();
  await r.card('Ask first').getByRole('link', { name: '/' }).click();
  await r.frame.getByText('Spelt').waitFor();
  await eventually(async () => assert.deepEqual(await markedRow(), ['Spelt Delete']));
  await eventually(async () => assert.deepEqual(await orphans(), []));
  await r.address.fill(`http://localhost:${r.mock.port}/about`);
  await r.address.press('Enter');
  await r.frame.getByText('About us').waitFor();
});

test('an element whose text changes is still found, and one that is replaced is not', async (t) => {
  const source = (text) => `<h1 class="text-large font-bold tracking-tight">${text}</h1>\n`;
  const html = `<!doctype html><h1 data-source="page.vue:1:1">Welcome</h1><h2>Loaves: 0</h2><h3>Loading</h3>
    <ul><li>Rye <button data-testid="delete">Delete</button></li></ul><p>Same</p><p>Same</p><p>Same</p>`;
  const r = await reviewMock(t, serving(html), { 'page.vue': source('Welcome') });
  for (const selector of ['h1', 'h2', 'h3', 'li button', 'p:nth-of-type(2)']) {
    await r.pick(r.frame.locator(selector));
    await r.save(selector);
  }
  r.ws.write('page.vue', source('Hello'));
  await r.run(() => {
    const texts = { h1: 'Hello', h2: 'Loaves: 12', h3: 'Your order', li: 'Spelt' };
    for (const [tag, text] of Object.entries(texts)) document.querySelector(tag).firstChild.data = text;
    document.querySelector('p').remove();
  });
  const orphans = r.card('Orphaned').locator('.prose');
  await eventually(async () =>
    assert.deepEqual(
      (await orphans.allTextContents()).map((text) => text.trim()),
      ['h3', 'li button', 'p:nth-of-type(2)'],
    ),
  );
});

test('addresses come from attributes, Astro and React 18, and only from source in the workspace', async (t) => {
  const html = `<!doctype html>
    <p data-source="src/page.jsx:1:1">Item</p>
    <p data-insp-path="src/page.jsx:2:3:p">Item</p>
    <p data-inspector-relative-path="src/page.jsx" data-inspector-line="3" data-inspector-column="2">Item</p>
    <p data-astro-source-file="src/page.jsx" data-astro-source-loc="4:6">Item</p>
    <p id="react">Item</p>
    <p data-source=".env:1:1">Item</p>
    <script>react.__reactFiber$x = { _debugSource: { fileName: 'src/page.jsx', lineNumber: 5, columnNumber: 3 } }</script>`;
  const files = { 'src/page.jsx': Array(5).fill('<p>Item</p>').join('\n  '), '.env': 'KEY=1' };
  const r = await reviewMock(t, serving(html), files, '--listen', '127.0.0.1');
  for (let i = 0; i < 6; i++) {
    await r.pick(r.frame.locator('p').nth(i));
    await r.save(String(i));
  }
  const threads = (await r.ws.list()).sort((a, b) => a.comment - b.comment);
  assert.deepEqual(
    threads.map(({ page }) => [page.address, page.addressKind]),
    [
      ['src/page.jsx:1:1', 'attribute'],
      ['src/page.jsx:2:3', 'attribute'],
      ['src/page.jsx:3:3', 'attribute'],
      ['src/page.jsx:4:3', 'astro'],
      ['src/page.jsx:5:3', 'react'],
      [undefined, undefined],
    ],
  );
});

test("an app is refused where it would share the page's origin", async (t) => {
  const r = await reviewMock(t, serving('<h1>App</h1>'));
  const { port, hash } = new URL(r.server.url);
  const inner = (url) => url.replace(`/proxy/${port}`, '');
  const forwarder = await startMock(t, (from, response) => {
    const { method, headers } = from;
    const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    from.pipe(request({ host: '127.0.0.1', port, path: inner(from.url), method, headers }, relay));
  });
  forwarder.on('upgrade', (from, socket) => {
    const lines = Object.entries(from.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const server = connect(port, '127.0.0.1');
    server.write(`GET ${inner(from.url)} HTTP/1.1\r\n${lines.join('')}\r\n`);
    for (const end of [socket, server]) end.on('error', () => {});
    socket.pipe(server).pipe(socket);
  });
  await r.page.goto(`http://127.0.0.1:${forwarder.port}/proxy/${port}/${hash}`);
  await r.page.getByRole('alert').getByText('would share an origin').waitFor();
  assert.equal(await r.page.locator('iframe').count(), 0);
  await r.page.goto('about:blank');
});
