// Marks on what has no text, and pins on pictures, as the page changes under them: each follows, or gives up.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startMock, startVite } from './support/dev-server.js';
import { createWorkspace, eventually } from './support/index.js';
import { shareBrowser } from './support/review-page.js';
import { BOARD } from './support/rings.js';

const review = shareBrowser();

/** Waits until the pins are on the `expected` ones of some elements, which are named by an attribute or their text. */
function pinned(root, elements, attribute, expected) {
  const centres = (pins) =>
    pins.map((pin) => pin.getBoundingClientRect()).map((box) => [box.x + box.width / 2, box.y + box.height / 2]);
  const under = (nodes, [points, name]) =>
    points.map(([x, y]) => {
      const node = nodes.find((other) => {
        const { left, right, top, bottom } = other.getBoundingClientRect();
        return x > left - 1 && x < right + 1 && y > top - 1 && y < bottom + 1;
      });
      return node?.getAttribute(name) ?? node?.textContent ?? 'nothing';
    });
  return eventually(async () => {
    const points = await root.locator('sidenote-overlay .pin').evaluateAll(centres);
    assert.deepEqual((await root.locator(elements).evaluateAll(under, [points, attribute])).sort(), expected);
  });
}

async function comment(r, element, text) {
  await r.ready();
  await element.click({ button: 'right' });
  await r.save(text);
}

const says = (r, text, note) =>
  eventually(async () => assert.match(await r.card(text).locator('.note').textContent(), note));

test('an icon follows its button, and a bar its key', async (t) => {
  const icon = (name, fill) =>
    `<button aria-label="${name}"><svg width="30" height="30"><circle cx="15" cy="15" r="14" fill="${fill}" /></svg></button>`;
  const app = (icons, bars) => `export default function App() {
  return (<main>
    ${icons.join('\n    ')}
    <svg width="240" height="100">
      {${JSON.stringify(bars)}.map((month, i) => <rect key={month} data-month={month} x={i * 50} y="20" width="40" height="80" fill="teal" />)}
    </svg>
  </main>);
}`;
  const icons = [icon('Edit', 'green'), icon('Delete', 'red')];
  const ws = createWorkspace(t, {
    'web/index.html': '<!doctype html><div id="app"></div><script type="module" src="/main.jsx"></script>',
    'web/main.jsx':
      "import { createRoot } from 'react-dom/client';\nimport App from './App.jsx';\ncreateRoot(app).render(<App />);",
    'web/App.jsx': app(icons, ['Jan', 'Feb', 'Mar']),
  });
  const target = await startVite(ws, 'web', "import plugin from '@vitejs/plugin-react'", ['react-dom/client']);
  const r = await review(t, { 'README.md': '' }, { args: ['--target', target] });
  await r.frame.locator('[fill=red]').waitFor({ timeout: 45_000 });
  await comment(r, r.frame.locator('[fill=red]'), 'Icon');
  await comment(r, r.frame.locator('[data-month=Feb]'), 'Bar');
  assert.deepEqual(
    (await r.ws.list()).map(({ page }) => page.context),
    ['Delete', 'Feb'],
  );

  ws.write('web/App.jsx', app(icons.toReversed(), ['Feb', 'Mar', 'Apr']));
  await r.frame.locator('[data-month=Apr]').waitFor();
  const marked = (expected) => pinned(r.frame, 'circle, rect', 'data-month', expected);
  const onRed = () => pinned(r.frame, '[fill=red], [data-month=Feb]', 'fill', ['red', 'teal']);
  await onRed();
  await r.page.reload();
  await onRed();

  ws.write('web/App.jsx', app([icons[0]], ['Mar', 'Apr', 'May']));
  await r.frame.locator('[data-month=May]').waitFor();
  await marked([]);
});

const BARS = `<!doctype html><svg width="240" height="100"></svg><script>
  window.draw = (heights) => {
    document.querySelector('svg').innerHTML = heights.map((h, i) => \`<rect x="\${i * 50}" width="40" height="\${h}" />\`).join('');
  };
  draw([30, 80, 50]);
</script>`;

const serve = (t, html) =>
  startMock(t, (_, response) => response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8' }).end(html));
const reviewApp = async (t, html) =>
  review(t, { 'README.md': '' }, { args: ['--target', String((await serve(t, html)).port)] });

for (const [where, open] of [
  ['an app', (t) => reviewApp(t, BARS)],
  ['an HTML file', (t) => review(t, { 'chart.html': BARS })],
]) {
  test(`in ${where}, a bar with no name gives its mark to the chart while that has other data`, async (t) => {
    const r = await open(t);
    await comment(r, r.frame.locator('[height="80"]'), 'Too tall');
    await pinned(r.frame, 'rect', 'height', ['80']);
    await r.frame.locator('body').evaluate(() => draw([80, 50, 60]));
    await r.frame.locator('sidenote-overlay .box').waitFor();
    await pinned(r.frame, 'rect', 'height', []);
    await r.frame.locator('body').evaluate(() => draw([30, 80, 50]));
    await pinned(r.frame, 'rect', 'height', ['80']);
  });
}

test('a field keeps its mark when its label is respelled, and the agent hears which row is meant', async (t) => {
  const r = await reviewApp(
    t,
    `<!doctype html><p><label>Name <input></label></p><p><label>Email <input></label></p>
    <table>${['Rye', 'Baguette'].map((name) => `<tr><td>${name}</td><td>$3</td><td><button>Add to cart</button></td></tr>`).join('')}</table>
    <nav><a href="/a"><span>More</span></a> <a href="/b"><span>More</span></a></nav>`,
  );
  await comment(r, r.frame.getByLabel('Email'), 'Validate');
  await comment(r, r.frame.getByRole('button').last(), 'Sold out');
  await comment(r, r.frame.locator('[href="/b"] span'), 'Second link');
  const [label, input] = [r.frame.locator('label').last(), r.frame.locator('input').last()];
  const markOfField = async () => {
    const field = await input.boundingBox();
    const boxes = await Promise.all(
      (await r.frame.locator('sidenote-overlay .box').all()).map((box) => box.boundingBox()),
    );
    return boxes.filter((box) => Math.abs(box.y - field.y) < 4).map((box) => Math.round(field.x - box.x));
  };
  await label.evaluate(({ firstChild }) => firstChild.replaceWith('E-mail '));
  await r.frame.locator('nav').evaluate((nav) => nav.append(nav.firstChild));
  await label.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  const link = () =>
    [...CSS.highlights.get('sidenote-active')].map((range) => range.startContainer.parentNode.parentNode.pathname);
  await eventually(async () => assert.deepEqual(await label.evaluate(link), ['/b']));
  await eventually(async () => assert.deepEqual(await markOfField(), [1], 'one mark, clear of the label'));
  await label.evaluate(({ firstChild }) => firstChild.replaceWith('Phone '));
  await says(r, 'Validate', /Orphaned/);

  assert.match(await r.ws.sidenote('list'), /on "Add to cart"\n +in "Baguette \$3 Add to cart"/);
  await r.ws.sidenote('send');
  const mark = JSON.parse(await r.ws.sidenote('pull')).marks.find(({ comment }) => comment === 'Sold out');
  assert.equal(mark.context, 'Baguette $3 Add to cart');
  assert.match(await r.ws.sidenote('show', mark.ref), /"context":\s*"Baguette/);
});

test("a pin follows a diagram's node through an edit, and leaves a picture that is another", async (t) => {
  const plan = (lines, image) =>
    `# Plan\n\n\`\`\`mermaid\nflowchart LR\n${lines.join('\n')}\n\`\`\`\n\nSee ![Board](${image}) here.\n`;
  const [first, ship, fails] = ['A[Build] --> B[Test]', 'B --> C[Ship]', 'B -->|fails| D[Fix]'];
  const r = await review(t, { 'plan.md': plan([first, ship, fails], 'a.svg'), 'a.svg': BOARD, 'b.svg': BOARD });
  await comment(r, r.main.locator('g.node', { hasText: 'Ship' }), 'On the node');
  await comment(r, r.main.locator('.picture').getByText('fails'), 'On the edge');
  await comment(r, r.main.getByRole('img', { name: 'Board' }), 'On the image');
  const marked = (expected) => pinned(r.page, 'main g.node, main g.edgeLabel, main img', 'alt', expected);
  const visuals = async () => (await r.ws.list()).map(({ visual }) => [visual.label, visual.fenceLine, visual.changed]);

  r.ws.write('plan.md', `Intro.\n\n${r.ws.read('plan.md')}`);
  await r.main.getByText('Intro.').waitFor();
  await marked(['Board', 'Ship', 'fails']);
  assert.deepEqual(await visuals(), [
    ['Ship', 3, undefined],
    ['fails', 4, undefined],
    ['Board', undefined, undefined],
  ]);

  const above = ['Z[Plan] --> Y[Design]', 'Y --> A', first, 'B --> Q[Audit]'];
  r.ws.write('plan.md', plan([...above, ship, fails], 'b.svg'));
  await r.main.locator('g.node', { hasText: 'Audit' }).waitFor();
  await marked(['Ship', 'fails']);
  await says(r, 'On the image', /picture has changed/);
  await r.ws.sidenote('send');
  const { targets } = JSON.parse(await r.ws.sidenote('pull'));
  assert.deepEqual(
    targets.flatMap(({ threads }) => threads.map(({ visual }) => [visual.label, visual.fenceLine, visual.changed])),
    [
      ['Ship', 6, true],
      ['fails', 7, true],
      ['Board', undefined, true],
    ],
  );

  // The labels are still there, but on other things.
  r.ws.write('plan.md', plan([...above, 'Q -->|Ship| E[End]', fails, 'Q -->|fails| D'], 'b.svg'));
  await r.main.locator('g.node', { hasText: 'End' }).waitFor();
  await marked([]);
  assert.deepEqual((await visuals()).slice(0, 2), [
    ['Ship', undefined, true],
    ['fails', 7, true],
  ]);
  assert.equal(await r.card('On the node').locator('.quote').textContent(), 'Ship');
});

test('a pin keeps to its shape in a drawing, and leaves a drawing or an image that has changed', async (t) => {
  const page = (width, added, image) => `<!doctype html><h1>Shapes</h1>
<svg viewBox="0 0 ${width} 100" width="400" height="100" preserveAspectRatio="none">
<rect name="box" x="300" width="60" height="60" />
</svg><p>Between</p><svg name="plain" width="200" height="100">
<circle cx="20" cy="20" r="10" />${added}
</svg><p>After</p><script>document.body.append(Object.assign(new Image(), { id: 'made', name: 'image', src: '${image}' }))</script>`;
  const r = await review(t, { 'page.html': page(400, '', 'a.svg'), 'a.svg': BOARD, 'b.svg': BOARD });
  for (const name of ['box', 'plain', 'image']) await comment(r, r.frame.locator(`[name=${name}]`), name);
  await pinned(r.frame, '[name]', 'name', ['box', 'image', 'plain']);
  r.ws.write('page.html', page(800, '\n<circle cx="100" cy="50" r="10" />', 'b.svg'));
  await r.frame.locator('[cx="100"]').waitFor();
  await pinned(r.frame, '[name]', 'name', ['box']);
});

test('a pin leaves an image whose definition has changed', async (t) => {
  const plan = (image) => `![Board][board]\n\n[board]: ${image}\n`;
  const r = await review(t, { 'plan.md': plan('a.svg'), 'a.svg': BOARD, 'b.svg': BOARD });
  await comment(r, r.main.getByRole('img'), 'Here');
  await pinned(r.page, 'main img', 'alt', ['Board']);
  r.ws.write('plan.md', plan('b.svg'));
  await says(r, 'Here', /picture has changed/);
  await pinned(r.page, 'main img', 'alt', []);
});
