// Visual comments on content of known colours: each ring must sit on what was clicked.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { startMock } from './support/dev-server.js';
import { eventually } from './support/index.js';
import { connectAgent } from './support/mcp.js';
import { shareBrowser } from './support/review-page.js';
import { BOARD, colourOf, pickCell, ringsIn } from './support/rings.js';

const review = shareBrowser();

/** Presses Send, which waits for the captures, and pulls the batch. */
async function pull(r) {
  await r.send.click();
  await r.ws.sidenote('wait', '--timeout', '30');
  const batch = JSON.parse(await r.ws.sidenote('pull'));
  return batch;
}

/** The colour in the ring of a comment's own crop. */
async function ringed(r, comment) {
  const { id } = (await r.ws.list()).find((thread) => thread.comment === comment);
  const { edge, colours } = await ringsIn(r.page, await r.ws.sidenote('crop', id));
  assert.ok(edge >= 768 && edge <= 1024, `${comment}: the long edge is ${edge}`);
  assert.equal(colours.length, 1, comment);
  return colours[0];
}

const FILLER = 'A paragraph that only takes up room.\n\n'.repeat(40);
const DIAGRAM =
  '```mermaid\nflowchart LR\n  A[Ask B first] --> B\n  B --> C[Ship]\n  B[Build]\n  style B fill:#00c864\n```';

test('pictures and diagrams in Markdown reach the agent marked, and prose does not', async (t) => {
  const r = await review(t, {
    'docs/plan.md': `# Plan\n\n${FILLER}## Colours\n\n![The board](board.svg)\n\nProse to read.\n\n${DIAGRAM}\n\n${FILLER}`,
    'docs/board.svg': BOARD,
  });
  await r.ready();
  const board = r.main.getByRole('img', { name: 'The board' });
  await board.evaluate((image) => image.scrollIntoView({ block: 'center' }));
  const node = r.main.locator('g.node', { hasText: 'Build' });
  await node.waitFor();
  await board.hover();
  const scroll = await r.page.evaluate(() => scrollY);
  await pickCell(r.page, board, 3, 2);
  await r.save('First cell');
  await pickCell(r.page, board, 12, 9);
  await r.save('Second cell');
  assert.equal(await r.page.evaluate(() => scrollY), scroll);
  await r.pick(r.main.getByText('Prose to read.'));
  await r.save('Prose');
  await node.click({ button: 'right', position: { x: 12, y: 12 } });
  await r.save('Node');

  const batch = await pull(r);
  const [first, second, prose, diagram] = await r.ws.list();
  const { x, y, ...look } = first.visual;
  assert.deepEqual(look, {
    targetKind: 'image',
    label: 'The board',
    alt: 'The board',
    src: 'docs/board.svg',
    markerSeq: 1,
  });
  assert.ok(Math.abs(x - 3.5 / 16) < 0.005 && Math.abs(y - 2.5 / 12) < 0.005, `${x}, ${y}`);
  assert.equal(prose.visual, undefined);
  assert.deepEqual(
    [diagram.visual.targetKind, diagram.visual.label, diagram.visual.fenceLine],
    ['diagram', 'Build', 4],
  );
  assert.deepEqual(await ringed(r, 'Node'), [0, 200, 100]);
  assert.match(await r.ws.sidenote('crop', prose.id), /^There is no picture: this is not a visual comment/);

  assert.deepEqual(
    batch.images.map((image) => image.refs),
    [['04'], ['01', '02'], ['01', '02', '04']],
  );
  assert.deepEqual([batch.summary.imageCount, batch.overflowVisual], [3, []]);
  assert.deepEqual((await ringsIn(r.page, batch.images[1].path)).colours, [colourOf(3, 2), colourOf(12, 9)]);
  const overview = await ringsIn(r.page, batch.images[2].path);
  assert.deepEqual([overview.edge, overview.colours.length], [768, 3]);

  const agent = await connectAgent(r.ws);
  const images = ({ content }) => content.filter((part) => part.type === 'image').map((part) => part.data);
  const pulled = await agent.raw('pull', { resume: true });
  assert.deepEqual(JSON.parse(pulled.content[0].text), pulled.structuredContent);
  assert.deepEqual(
    images(pulled),
    batch.images.map((image) => readFileSync(image.path, 'base64')),
  );
  await r.ws.sidenote('crop', second.id, '-o', 'second.png');
  // Several clients show nothing else of a result that has a structured part.
  const plain = await agent.raw('images');
  assert.deepEqual([images(plain), plain.structuredContent], [images(pulled), undefined]);
  assert.match(pulled.structuredContent.next, /sidenote_images/);
  assert.deepEqual(images(await agent.raw('crop', { id: second.id })), [
    readFileSync(r.ws.path('second.png'), 'base64'),
  ]);

  await agent.call('progress', { refs: ['01', '04'] });
  assert.ok(existsSync(batch.images[1].path), 'the crop still serves the other mark');
  assert.equal(images(await agent.raw('crop', { id: first.id })).length, 1, 'a resolved mark can be reopened');
  await r.ws.sidenote('delete', second.id);
  await agent.call('done');
  assert.deepEqual(readdirSync(r.ws.path('.sidenote/crops')), []);
});

test('a cell or an item that holds only a picture is marked as that picture', async (t) => {
  const r = await review(t, {
    'plan.md': '| Board |\n| --- |\n| ![In a cell](board.svg) |\n\n- ![In an item](board.svg)\n',
    'board.svg': BOARD,
  });
  await r.ready();
  for (const name of ['In a cell', 'In an item']) {
    await r.pick(r.main.getByRole('img', { name }));
    await r.page.getByRole('button', { name: 'Widen' }).click();
    await r.page.locator('#composer .name', { hasText: /cell|item/i }).waitFor();
    await r.save(name);
  }
  assert.deepEqual(
    (await r.ws.list()).map(({ visual }) => [visual?.targetKind, visual?.label]),
    [
      ['image', 'In a cell'],
      ['image', 'In an item'],
    ],
  );
});

const CANVAS = `<script>
  const image = Object.assign(new Image(), { src: 'board.svg' });
  image.onload = () => { for (const c of document.querySelectorAll('canvas')) c.getContext('2d').drawImage(image, 0, 0); };
</script>`;

test('a ring is on the right pixels under scroll, inner scroll, zoom and a panned canvas', async (t) => {
  const r = await review(
    t,
    {
      'page.html': `<!doctype html><h1>Boards</h1><header style="position: sticky; top: 0">Sticky</header><div style="height: 900px"></div>
<div id="row" style="display: flex; flex-wrap: wrap; gap: 16px; align-items: start">
<div id="scroller" style="overflow: auto; width: 260px; height: 200px"><div style="padding: 300px">${BOARD}</div></div>
<div style="zoom: 1.25"><img id="zoomed" src="board.svg" alt="Zoomed"></div>
<div style="overflow: hidden; width: 300px; height: 220px"><div id="plane" style="transform: translate(-90px, -60px) scale(1.5); transform-origin: 0 0">
<canvas width="320" height="240" aria-label="Map"></canvas></div></div></div>
<img id="fixed" src="board.svg" style="position: fixed; right: 20px; bottom: 20px; width: 256px">
<div style="height: 900px"></div>${CANVAS}`,
      'board.svg': BOARD,
    },
    { deviceScaleFactor: 1.5 },
  );
  await r.ready();
  await r.frame.locator('#row').evaluate((row) => {
    scrollTo(0, row.offsetTop - 40);
    row.firstElementChild.scrollTo(350, 330);
  });
  const cases = [
    ['inner scroll', '#scroller svg', 7, 5],
    ['zoom', '#zoomed', 14, 10],
    ['canvas', 'canvas', 8, 6],
    ['fixed', '#fixed', 2, 9],
    ['panned', 'canvas', 9, 7],
  ];
  for (const [comment, selector, column, row] of cases) {
    if (comment === 'panned')
      await r.frame
        .locator('#plane')
        .evaluate((plane) => plane.style.setProperty('transform', 'translate(-230px, -170px) scale(2)'));
    await pickCell(r.page, r.frame.locator(selector), column, row);
    await r.save(comment);
  }
  const batch = await pull(r);
  for (const [comment, , column, row] of cases)
    assert.deepEqual(await ringed(r, comment), colourOf(column, row), comment);
  assert.deepEqual(
    (await r.ws.list()).map(({ visual }) => visual.targetKind),
    ['svg', 'image', 'canvas', 'canvas', 'image'],
  );
  assert.deepEqual(
    batch.images.slice(0, 5).map((image) => image.refs.length),
    [1, 1, 1, 1, 1],
    'a pan is another state',
  );
});

test('a menu is captured while it is open, and a point where it was put', async (t) => {
  const r = await review(t, {
    'menu.html': `<!doctype html><body style="margin: 0"><div id="empty" style="height: 400px; background: rgb(0 60 120)"></div>
<button onclick="menu.hidden = false">Open</button>
<div id="menu" role="menu" aria-label="Actions" hidden style="position: absolute; top: 90px; left: 90px; width: 120px; height: 120px; background: rgb(0 200 100)"></div>
<script>addEventListener('blur', () => { menu.hidden = true; })</script>`,
  });
  await r.ready();
  await r.frame.locator('#empty').click({ button: 'right', position: { x: 150, y: 150 } });
  await r.page.getByRole('radio', { name: 'Insert' }).check();
  await r.save('Point');
  await r.frame.getByRole('button').click();
  await r.frame.getByRole('menu').click({ button: 'right' });
  await r.frame.locator('#menu').waitFor({ state: 'hidden' });
  await r.save('Menu');
  await pull(r);
  assert.deepEqual(
    [await ringed(r, 'Point'), await ringed(r, 'Menu')],
    [
      [0, 60, 120],
      [0, 200, 100],
    ],
  );
  assert.deepEqual(
    (await r.ws.list()).map(({ visual }) => [visual.targetKind, visual.label]),
    [
      ['point', 'empty'],
      ['element', 'Actions'],
    ],
  );
});

test('a comment is saved when its capture fails, and everyone is told why', async (t) => {
  const elsewhere = await startMock(t, (_, response) =>
    response.writeHead(200, { 'Content-Type': 'image/svg+xml' }).end(BOARD),
  );
  const r = await review(
    t,
    { 'far.md': `# Far\n\n![Far away](http://127.0.0.1:${elsewhere.port}/board.svg)\n` },
    { committed: true },
  );
  await r.ready();
  const board = r.main.getByRole('img', { name: 'Far away' });
  await eventually(async () => assert.equal((await board.boundingBox()).width, 320));
  await pickCell(r.page, board, 8, 6);
  await r.save('Unreadable');
  await r.page.getByText(/Saved without a screenshot.*another origin/).waitFor();
  const { images, overflowVisual, summary } = await pull(r);
  const [{ id, label, section, reason }] = overflowVisual;
  assert.deepEqual([images, summary.omittedImageCount, label, section], [[], 1, 'Far away', 'Far']);
  assert.match(reason, /another origin/);
  assert.match(await r.ws.sidenote('crop', id), /^There is no picture.*another origin.*x 0\.53\d, y 0\.5\d\d/);
});

test('a ring follows its surface when the copy is laid out differently, also for a draft that was reloaded', async (t) => {
  // The capture library mistakes the offset of the second box for a margin.
  const r = await review(t, {
    'drift.html': `<!doctype html><div style="height: 500px"></div><div style="position: relative; top: 70px; height: 900px"></div>
<img src="board.svg"><div style="height: 900px"></div>`,
    'board.svg': BOARD,
  });
  await r.ready();
  const board = r.frame.locator('img');
  await board.evaluate((image) => image.scrollIntoView({ block: 'center' }));
  await pickCell(r.page, board, 5, 5);
  await r.box.fill('Drifted');
  await r.page.reload();
  await r.frame.locator('.pin.draft').waitFor();
  await r.save();
  await pull(r);
  assert.deepEqual(await ringed(r, 'Drifted'), colourOf(5, 5));
});

test('a build without the capture library says so', async (t) => {
  const r = await review(t, { 'plan.md': '![Board](board.svg)\n', 'board.svg': BOARD });
  await r.page.routeWebSocket(/live/, (page) =>
    page.connectToServer().onMessage((text) => page.send(text.replace('"snapdom":true', '"snapdom":false'))),
  );
  await r.page.reload();
  await r.pick(r.main.getByRole('img'));
  await r.save('No library');
  await r.page.getByText('Saved without a screenshot: this build of Sidenote has no snapdom').waitFor();
  assert.match((await pull(r)).overflowVisual[0].reason, /no snapdom/);
});

test("an app's elements share a crop, under a strict Content-Security-Policy", async (t) => {
  const files = {
    '/': [
      'text/html',
      '<!doctype html><link rel="stylesheet" href="/app.css"><p>Prose here</p><button id="save">Save</button><button id="undo">Undo</button>',
    ],
    '/app.css': [
      'text/css',
      'button { width: 160px; height: 90px; margin: 40px; border: 0; background: rgb(0 200 100) } #undo { background: rgb(0 100 200) }',
    ],
  };
  const app = await startMock(t, ({ url }, response) => {
    const [type, body] = files[url] ?? ['text/plain', ''];
    response.writeHead(200, { 'Content-Type': type, 'Content-Security-Policy': "default-src 'self'" }).end(body);
  });
  const r = await review(t, { 'README.md': '' }, { args: ['--target', String(app.port)] });
  await r.frame.locator('sidenote-overlay').waitFor({ state: 'attached' });
  for (const [name, y] of [
    ['Save', 20],
    ['Undo', 70],
  ]) {
    await r.frame.getByRole('button', { name }).click({ button: 'right', position: { x: 25, y } });
    await r.save(name);
  }
  await r.pickPhrase(r.frame.locator('p'), 'Prose');
  await r.save('A phrase');
  const { images, overflowVisual } = await pull(r);
  assert.deepEqual([images.length, overflowVisual], [1, []]);
  assert.match(images[0].caption, /^\/ at 1280 px: ring 1 .* element "Save"; ring 2 .* element "Undo"$/);
  assert.deepEqual((await ringsIn(r.page, images[0].path)).colours, [
    [0, 200, 100],
    [0, 100, 200],
  ]);
});
