// An app as people write them: React with Radix, MUI and a chart, under a base path. One page serves all the steps.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { test } from 'node:test';
import { addressOf, shareAppBrowser, startVite } from './support/dev-server.js';
import { createWorkspace, eventually } from './support/index.js';
import { press } from './support/review-page.js';

const review = shareAppBrowser();
const [APP, BUTTON] = ['web/src/App.jsx', 'web/src/Button.jsx'];

test('a shop made with component libraries', async (t) => {
  const ws = createWorkspace(t, {});
  cpSync(new URL('testdata/shop', import.meta.url), ws.path('web'), { recursive: true });
  const origin = await startVite(ws, 'web', "import plugin from '@vitejs/plugin-react'", [], '/shop/');
  const r = await review(t, ws, `${origin}/shop/`);
  const bars = r.frame.locator('.recharts-rectangle');
  await bars.first().waitFor({ timeout: 90_000 });

  const thread = async (comment) => (await ws.list()).find((other) => other.comment === comment);
  const commented = async (element, comment) => {
    await r.ready();
    await element.click({ button: 'right' });
    await r.save(comment);
    return thread(comment);
  };
  const edit = (file, from, to) => ws.write(file, ws.read(file).replace(from, to));
  const shapes = r.frame.locator('sidenote-overlay .marks').locator('.box, .pin');
  /** Waits until a pin lies on an element, or a box around it. */
  const marked = (element) =>
    eventually(async () => {
      const own = await element.evaluate((node) => node.getBoundingClientRect().toJSON());
      const drawn = await shapes.evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON()));
      const fits = ({ left, right, top, bottom }) =>
        left > own.left - 30 && right < own.right + 12 && top > own.top - 10 && bottom < own.bottom + 10;
      assert.ok(drawn.some(fits), `no mark on ${element}`);
    });
  const row = (name) => r.frame.getByRole('listitem').filter({ hasText: name });

  await t.test('a wrapped button is addressed where it is used, and controls have names', async () => {
    const { page } = await commented(row('Sourdough').getByRole('button'), 'Sold out');
    assert.equal(page.address, addressOf(ws, APP, '<Button>Add'));
    assert.deepEqual(page.components.slice(0, 2), [
      `<MuiButton> ${addressOf(ws, BUTTON, '<MuiButton')}`,
      `<Button> ${page.address}`,
    ]);
    const field = await commented(r.frame.getByRole('textbox'), 'Explain');
    assert.deepEqual([field.visual.label, field.page.address], ['Coupon', addressOf(ws, APP, '<TextField')]);
    assert.doesNotMatch(field.page.selector, /_r_/);
    assert.equal((await commented(r.frame.getByRole('checkbox'), 'Tick it')).visual.label, 'Sliced');
  });

  await t.test('wrapped text with entities is accepted, and keeps them', async () => {
    const [text, before] = [r.frame.locator('main > p'), ws.read(APP)];
    await r.pick(text);
    await r.page.getByRole('radio', { name: 'Suggest' }).check();
    const wording = r.page.getByRole('textbox', { name: 'Suggested wording' });
    await wording.fill('{braces}');
    await r.page.getByText('may need escaping').waitFor();
    await wording.fill((await text.textContent()).replace('four', 'five & six'));
    await r.save();
    await r.page.getByRole('button', { name: /open threads/ }).click();
    await press(r.page, 'Accept');
    await r.page.keyboard.press('Escape');
    await r.frame.getByText('five & six').waitFor();
    assert.equal(ws.read(APP), before.replace('four', 'five &amp; six'));
  });

  await t.test('marks outlast an edited label, a new wrapper and a rewritten line', async () => {
    await commented(r.frame.locator('h1'), 'Warmer');
    edit(APP, '<h1>Welcome</h1>', '<h1>Hello</h1>');
    await marked(r.frame.getByText('Hello'));
    edit(APP, /<ul>.*<\/ul>/s, '<section>$&</section>');
    await r.frame.locator('section').waitFor();
    await marked(row('Sourdough').getByRole('button'));
    edit(APP, /<\/?section>/g, '');
    await r.frame.locator('section').waitFor({ state: 'detached' });
    edit(APP, 'Sourdough', 'Country loaf');
    await row('Country loaf').waitFor();
    await marked(row('Country loaf').getByRole('button'));
  });

  await t.test('a bar keeps its pin at another width, and each width has its picture', async () => {
    await commented(bars.nth(1), 'Too tall');
    const { width } = await bars.nth(1).boundingBox();
    await r.page.getByRole('radio', { name: 'Phone' }).check();
    await eventually(async () => assert.ok((await bars.nth(1).boundingBox()).width < width / 2));
    await marked(bars.nth(1));
    await commented(row('Rye').getByRole('button'), 'Cramped');
    await r.page.getByRole('radio', { name: 'Desktop' }).check();
  });

  await t.test('a dialog stays open under the toolbar, hides the marks below, and keeps its own', async () => {
    await press(r.frame, 'Check out');
    const text = r.frame.getByText('Pay at the counter');
    await eventually(async () => assert.equal(await shapes.count(), 0));
    await text.dblclick({ position: { x: 8, y: 8 } });
    await press(r.frame, 'Comment');
    await r.save('Or by card');
    await r.highlights('active', ['Pay'], text);
    await press(r.frame, 'Close');
    await r.card('Or by card').getByText('Not on screen').waitFor({ state: 'attached' });
    await eventually(async () => assert.equal((await thread('Or by card')).page.closed, true));
  });

  await t.test('a query does not hide marks, and a menu keeps its own through a reload', async () => {
    await press(r.frame, 'Sort');
    const { page } = await commented(r.frame.getByRole('menuitem'), 'And by name');
    assert.doesNotMatch(page.selector, /radix/);
    await eventually(async () => assert.equal(await r.frame.getByRole('menuitem').count(), 1));
    await r.address.fill('/shop/?page=1');
    await r.address.press('Enter');
    await r.frame.getByRole('menuitem').waitFor({ state: 'detached' });
    await marked(r.frame.getByRole('textbox'));
    await press(r.frame, 'Sort');
    await marked(r.frame.getByRole('menuitem'));
  });

  await t.test('the agent gets no orphan, and a picture for each width', async () => {
    await r.send.click();
    await ws.sidenote('wait', '--timeout', '30');
    const { marks, images, overflowVisual } = JSON.parse(await ws.sidenote('pull'));
    const mark = (comment) => marks.find((other) => other.comment === comment);
    assert.deepEqual(
      marks.filter(({ orphaned }) => orphaned),
      [],
    );
    assert.deepEqual(overflowVisual ?? [], []);
    assert.deepEqual([mark('Cramped').viewport, mark('Or by card').closed], [390, true]);
    assert.ok(mark('Sold out').viewport > 800 && mark('Sold out').components.length > 1);
    const phone = images.filter(({ refs }) => refs.includes(mark('Cramped').ref));
    assert.deepEqual(
      phone.map(({ refs, caption }) => [refs.length, caption.includes('at 390 px')]),
      [[1, true]],
    );
  });
});
