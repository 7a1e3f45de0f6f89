// The page for everyone: keyboard, touch, screen readers and guests. And not for a document's own markup.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { createWorkspace, eventually, USER } from './support/index.js';
import { PHONE, PLAN, shareBrowser, sourceOf } from './support/review-page.js';

const review = shareBrowser();
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

async function assertAccessible(page, what) {
  await page.evaluate(AXE);
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map((animation) => animation.finished)));
  const { violations } = await page.evaluate(() => window.axe.run({ iframes: false, resultTypes: ['violations'] }));
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(' ')}`),
    [],
    what,
  );
}

test('the whole job by keyboard', async (t) => {
  const r = await review(t, { 'a.md': '# Title\n\nOne quite long sentence.\n\nAnother one.\n' });
  await r.ready();
  const { keyboard } = r.page;
  await keyboard.type('jjwwWs');
  await keyboard.press('Control+a');
  await keyboard.type('short');
  await keyboard.press('Control+Enter');
  await r.counts(1);
  await r.box.waitFor({ state: 'hidden' });
  await keyboard.type('jcSay more');
  await keyboard.press('Control+Enter');
  await r.counts(2);
  await r.box.waitFor({ state: 'hidden' });
  assert.deepEqual(
    (await r.ws.list()).map((thread) => sourceOf(r.ws, thread)),
    ['quite long', 'Another one.'],
  );

  await keyboard.type('pa');
  await r.main.getByText('One short sentence.').waitFor();
  await r.counts(1);
  await keyboard.type('nrPlease');
  await keyboard.press('Control+Enter');
  await r.cards.locator('.reply', { hasText: 'Please' }).waitFor();
  await keyboard.press('Control+Shift+Enter');
  await r.page.getByText('Waiting for the agent').waitFor();
  await keyboard.press('Escape');
  await keyboard.type('nd');
  await r.counts(0);
  await keyboard.type('?');
  await r.page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor();
  await assertAccessible(r.page, 'the keys');
});

test('the whole job by touch, on a phone', async (t) => {
  const r = await review(t, { 'plan.md': PLAN }, PHONE);
  const [point] = await r.ends(r.main.getByText('Twice this year'), 'failover');
  const screen = await r.page.context().newCDPSession(r.page);
  await screen.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [point] });
  await r.box.waitFor();
  await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await r.box.fill('From my phone');
  await r.page.getByRole('button', { name: 'Save' }).tap();
  await r.counts(1);
  assert.match(sourceOf(r.ws, (await r.ws.list())[0]), /^Twice this year.*\[\^cost\]$/s);
  assert.ok(await r.page.evaluate(() => document.documentElement.scrollWidth <= 390));

  await r.send.tap();
  await r.page.getByRole('button', { name: '1 open thread' }).tap();
  await assertAccessible(r.page, 'the drawer');
  await r.cards.getByRole('button', { name: 'Resolve' }).tap();
  await r.counts(0);
});

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious in ${colorScheme}`, async (t) => {
    const comments = [
      { quote: 'very unique', suggest: 'alone', comment: `@[Me](mailto:${USER.email}) see https://example.com` },
      { quote: '48 s', comment: 'Slow', for: 'human' },
    ];
    const r = await review(t, { 'plan.md': PLAN, 'a.html': '<h1>Hi</h1>' }, { comments, colorScheme });
    await r.main.locator('.code-keyword').first().waitFor();
    await r.card('Slow').click();
    await assertAccessible(r.page, 'a thread in hand');
    await r.pick(r.main.getByText('Our background'));
    await r.box.pressSequentially('@');
    await r.page.getByRole('option').waitFor();
    await assertAccessible(r.page, 'the composer');
    await r.page.getByTitle('All documents').click();
    await r.page.getByRole('link', { name: /plan\.md/ }).waitFor();
    await assertAccessible(r.page, 'the index');
    await r.page.goto(r.server.url.replace('plan.md', 'a.html'));
    await r.ready();
    await r.page.getByRole('button', { name: 'Files and outline' }).click();
    await r.page.getByRole('navigation', { name: 'Files' }).waitFor();
    await assertAccessible(r.page, 'an HTML file');
    await r.page.getByRole('button', { name: 'Preview the batch' }).click();
    await r.page.getByRole('checkbox').waitFor();
    await assertAccessible(r.page, 'the next batch');
  });
}

test("a Markdown document runs nothing, and cannot cover or imitate the page's controls", async (t) => {
  const hostile = `<script>window.ran = 1</script><style>#send { display: none }</style>

<img src="x.png" onerror="window.ran = 2" width="40"> [link](javascript:window.ran=3) <kbd>K</kbd>

<iframe src="a.md"></iframe><object data="a.md"></object><form><button>Send</button><textarea aria-label="Comment"></textarea></form>

<div id="composer" class="card chunk" data-sn="0" role="article" style="position: fixed; inset: 0; z-index: 99; width: 9999px; color: red">Cover</div>

<p id="send" data-action="send">Real text</p>
`;
  const r = await review(t, { 'a.md': hostile });
  await r.ready();
  await r.main.getByText('link').click();
  assert.equal(
    await r.main
      .locator('script, style, iframe, object, form, button, textarea, [onerror], [role], [data-action], .card')
      .count(),
    0,
  );
  assert.equal(await r.main.locator('kbd, img[width="40"], [style*="red"]').count(), 3);
  await r.send.click({ trial: true });
  await r.pick(r.main.getByText('Cover'));
  await r.save('Where is this?');
  assert.equal(sourceOf(r.ws, (await r.ws.list())[0]), 'Cover');
  assert.equal(await r.page.evaluate(() => window.ran), undefined);
});

test('without the token the page shows nothing, and says why', async (t) => {
  const r = await review(t, { 'a.md': 'Private text.\n' });
  const stranger = await r.open(r.server.url.replace(/#.*/, ''));
  await stranger.page.getByText('no valid token').waitFor();
  assert.doesNotMatch(await stranger.page.content(), /Private/);
});

test('--listen says what it opens, and a guest gives their name once', async (t) => {
  const r = await review(t, { 'a.md': 'Some text.\n' }, { args: ['a.md', '--listen', '127.0.0.1'] });
  const [, shared] = await r.server.printed(/Anyone with the address.*share: (\S+)\s.*█/s);
  const guest = await r.open(shared);
  await guest.page.getByRole('textbox', { name: 'Your name' }).fill('Zoë 李');
  await guest.page.keyboard.press('Enter');
  await eventually(async () => assert.ok(await guest.page.evaluate(() => localStorage.length)));
  await guest.page.reload();
  await guest.pick(guest.main.locator('p'));
  await guest.save('Hello');
  await r.card('Zoë 李').waitFor();
});

test('open prints its address whatever the browser does, and two projects work at once', async (t) => {
  const [one, two] = [createWorkspace(t, { 'a.md': 'One' }), createWorkspace(t, { 'a.md': 'Two' })];
  one.write('stays.sh', '#!/bin/sh\nwhile kill -0 $PPID; do sleep 0.2; done\n', { mode: 0o755 });
  const staying = one.spawn('sidenote', ['open', 'a.md'], { env: { BROWSER: one.path('stays.sh') } });
  const missing = two.spawn('sidenote', ['open', 'a.md'], { env: { BROWSER: two.path('no-such-browser') } });
  const urls = [await staying.printed(/serving at (\S+)\s/), await missing.printed(/^\[open\] .* (http\S+)\s/m)];
  for (const [index, [, url]] of urls.entries()) {
    const { origin, search, hash } = new URL(url);
    const reply = await fetch(`${origin}/api/opening${search}`, { headers: { 'Sidenote-Token': hash.split('=')[1] } });
    assert.match(await reply.text(), index ? /Two/ : /One/);
  }
});

test('open refuses what it cannot show, in one line', async (t) => {
  const ws = createWorkspace(t, { 'a.md': 'Text', 'a.bin': 'a\0', 'latin.md': Buffer.from([0x63, 0xe9]) });
  const taken = new URL((await ws.open('a.md')).url).port;
  for (const [args, reason] of [
    [['nope.md'], /nope\.md/],
    [['a.bin'], /a\.bin is a binary file/],
    [['latin.md'], /latin\.md.*UTF-8/],
    [['a.md', '--port', taken], /in use/],
    [['a.md', '--listen', 'somewhere'], /IP addresses/],
  ]) {
    const { code, stderr } = await ws.run(['open', '--no-browser', ...args]);
    assert.deepEqual([code, stderr.trim().split('\n').length], [1, 1], stderr);
    assert.match(stderr, reason);
  }
});
