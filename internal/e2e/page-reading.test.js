// Reading a Markdown document, while it changes.
import assert from 'node:assert/strict';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { eventually, waitFor } from './support/index.js';
import { PLAN, shareBrowser } from './support/review-page.js';

const review = shareBrowser();
const picture = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="10"/>`;
const sections = (count) =>
  Array.from(
    { length: count },
    (_, i) => `## Section ${i}\n\nParagraph ${i} ${'has some words in it. '.repeat(12)}\n\n`,
  ).join('');
const inView = (locator) =>
  eventually(async () => {
    const { y } = await locator.boundingBox();
    assert.ok(y > 40 && y < 780, `it is at ${y}`);
  });

test('diagrams and math are drawn, and a broken diagram shows its error and source', async (t) => {
  const r = await review(t, { 'plan.md': `${PLAN}\n\`\`\`mermaid\nflowchart LR\n  A -->\n\`\`\`\n` });
  await r.main.locator('svg', { hasText: 'Worker' }).waitFor();
  await r.main.locator('.math-inline .katex').waitFor();
  await r.main.getByText('Rollout').scrollIntoViewIfNeeded();
  await r.main.locator('pre[data-problem*="line 2"]').getByText('A -->').waitFor();
  assert.equal(await r.main.getByText('Platform team').isVisible(), false);
});

test('an edit to one item of a long list or table replaces only that item', async (t) => {
  const lines = (line) => Array.from({ length: 300 }, (_, n) => line(n)).join('');
  let source = `${lines((n) => `- Item ${n} of the list\n`)}\n| Key | Value |\n|---|---|\n${lines((n) => `| Row ${n} | value |\n`)}`;
  const r = await review(t, { 'a.md': source });
  await r.ready();
  const tag = () =>
    r.main.evaluate((main) => [...main.querySelectorAll('li, tr, td')].map((node) => (node.old = true)).length);
  const fresh = () =>
    r.main.evaluate((main) =>
      [...main.querySelectorAll('li, tr, td')].filter((node) => !node.old).map((node) => node.textContent.trim()),
    );
  for (const [from, to, expected] of [
    ['Item 5 of', 'Item **five** of', ['Item five of the list']],
    ['- Item 9 of the list\n', '- Item 9 of the list\n- New\n', ['New']],
    ['Row 7 |', 'Row `seven` |', ['Row seven\nvalue', 'Row seven', 'value']],
  ]) {
    await tag();
    source = source.replace(from, to);
    r.ws.write('a.md', source);
    await eventually(async () => assert.deepEqual(await fresh(), expected));
  }
  // The elements after them have been numbered again.
  for (const text of ['Item 200 of the list', 'Row 200']) {
    await r.pick(r.main.getByText(text, { exact: true }));
    await r.save(text);
  }
  for (const { comment, anchor } of await r.ws.list()) assert.equal(anchor.quote, comment);
  await r.counts(2);
});

test('a plain document loads no library, and nothing from outside', async (t) => {
  const r = await review(t, { 'a.md': '# Plain\n\nText.\n' });
  await r.ready();
  const loaded = await r.page.evaluate(() => performance.getEntriesByType('resource').map((entry) => entry.name));
  assert.ok(loaded.length > 0);
  assert.deepEqual(
    loaded.filter((url) => url.includes('/lib/') || !url.startsWith(new URL(r.server.url).origin)),
    [],
  );
});

test('the index counts comments, and links and images work between folders', async (t) => {
  const files = {
    'docs/a.md': '# A\n\n![up](../logo%20one.svg) ![root](/docs/b.svg) [to B](sub/b.md#section-30) [gone](nope.md)\n',
    'docs/sub/b.md': sections(40),
    'docs/b.svg': picture(20),
    'logo one.svg': picture(10),
  };
  const r = await review(t, files, { args: ['docs'], comments: [{ line: 1, comment: 'Title?' }] });
  await r.page.getByRole('link', { name: /a\.md.*1 open/ }).click();
  const widths = () => r.main.locator('img').evaluateAll((images) => images.map((image) => image.naturalWidth));
  await eventually(async () => assert.deepEqual(await widths(), [10, 20]));
  await r.ready();
  r.ws.write('docs/b.svg', picture(300));
  await eventually(async () => assert.deepEqual(await widths(), [10, 300]));

  await r.main.getByRole('link', { name: 'gone' }).click();
  await r.page.getByText('There is no document at docs/nope.md').waitFor();
  await r.main.getByRole('link', { name: 'to B' }).click();
  await inView(r.main.getByRole('heading', { name: 'Section 30' }));
  await r.page.getByRole('navigation', { name: 'Outline' }).getByText('Section 12').click();
  await inView(r.main.getByRole('heading', { name: 'Section 12' }));
});

test('an edit patches only its blocks, and keeps scroll, selection and open details', async (t) => {
  const source = `${sections(60)}<details><summary>More</summary>\n\nInside.\n\n</details>\n\n${sections(5)}`;
  const r = await review(t, { 'a.md': source });
  await r.ready();
  await r.main.getByText('More').click();
  const kept = await r.main.getByText('Paragraph 59').elementHandle();
  await kept.evaluate((node) => getSelection().selectAllChildren(node));
  const { y } = await kept.boundingBox();

  r.ws.write('a.md', `# A new title\n\nAnd more.\n\n${source.replace('Inside.', 'Still inside.')}`);
  await r.main.getByText('Still inside.').waitFor();
  assert.ok(await kept.evaluate((node) => node.isConnected && getSelection().containsNode(node.firstChild)));
  assert.ok(Math.abs((await kept.boundingBox()).y - y) < 2);

  await r.page.reload();
  await inView(r.main.getByText('Paragraph 59'));
});

test('after many random edits the page is what a fresh load gives', async (t) => {
  let seed = 7;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const blocks = sections(120).trim().split('\n\n');
  const r = await review(t, { 'a.md': blocks.join('\n\n') });
  await r.ready();
  for (let round = 0; round < 12; round++) {
    const cut = blocks.splice(random(blocks.length), random(round % 3 ? 4 : 60));
    blocks.splice(random(blocks.length), 0, ...cut.slice(random(2)), '***', `Round ${round}.`);
    r.ws.write('a.md', blocks.join('\n\n'));
    await r.main.getByText(`Round ${round}.`).waitFor({ state: 'attached' });
  }
  const fresh = await r.open();
  await fresh.ready();
  const html = ({ main }) => main.locator('.chunk').evaluateAll((chunks) => chunks.map((chunk) => chunk.innerHTML));
  assert.deepEqual(await html(r), await html(fresh));
  assert.equal((await html(r)).length, blocks.length);
});

test('however a file is saved, the last content shows and nothing flickers to detached', async (t) => {
  const text = (n) => `The commented line.\n\nVersion ${n}.\n`;
  const r = await review(t, { 'docs/a.md': text(0) }, { comments: [{ line: 1, comment: 'here' }] });
  await r.counts(1);
  await r.page.evaluate(() => {
    window.flickered = false;
    new MutationObserver(() => {
      window.flickered ||= /Detached/.test(document.body.textContent);
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  const path = r.ws.path('docs/a.md');
  const saves = [
    (content) => {
      renameSync(path, `${path}~`);
      r.ws.write(path, content);
    },
    (content) => {
      r.ws.write(`${path}.tmp`, content);
      renameSync(`${path}.tmp`, path);
    },
    (content) => {
      r.ws.write(path, '');
      r.ws.write(path, content, { flag: 'a' });
    },
  ];
  for (const [index, save] of saves.entries()) {
    save(text(index + 1));
    await r.main.getByText(`Version ${index + 1}.`).waitFor();
  }
  assert.equal(await r.page.evaluate(() => window.flickered), false);

  rmSync(r.ws.path('docs'), { recursive: true });
  await r.page.locator('#notices', { hasText: 'docs/a.md' }).waitFor();
  mkdirSync(r.ws.path('docs'));
  r.ws.write(path, text(9));
  await r.main.getByText('Version 9.').waitFor();
});

test('find-in-page reaches the end of a long document, and a comment there is drawn', async (t) => {
  const r = await review(
    t,
    { 'a.md': `${sections(1500)}A needle.\n` },
    { comments: [{ quote: 'needle', comment: 'found' }] },
  );
  await r.ready();
  await waitFor('the search to succeed', () => r.page.evaluate(() => window.find('A needle')));
  await r.page.evaluate(() => getSelection().anchorNode.parentElement.scrollIntoView());
  await r.highlights('comment', ['needle']);
  await inView(r.card('found'));
});

test('an empty file, then one that cannot be read, then a good one', async (t) => {
  const r = await review(t, { 'a.md': '' });
  await r.page.getByText('nothing here to read').waitFor();
  r.ws.write('a.md', Buffer.from([0x63, 0xe9]));
  const notice = r.page.getByText(/a\.md.*UTF-8/);
  await notice.waitFor();
  r.ws.write('a.md', '[][][]');
  await r.main.getByText('[][][]').waitFor();
  await notice.waitFor({ state: 'hidden' });
});

test('words in angle brackets are shown, and take a comment', async (t) => {
  const source = 'It returns Promise<Invoice> soon.\n\nMove the <style> block out.\n';
  const r = await review(t, { 'a.md': source });
  await r.main.getByText('Move the <style> block out.').waitFor();
  await r.pick(r.main.getByTitle('Other renderers hide this').first());
  await r.save('Which invoice?');
  await r.suggest(r.main.getByText('Move the'), 'the <style> block', 'that <style> block');
  await r.cards.getByRole('button', { name: 'Accept' }).click();
  await r.counts(1);
  assert.equal(r.ws.read('a.md'), source.replace('the', 'that'));
  assert.equal((await r.ws.list())[0].anchor.quote, '<Invoice>');
});

test('each block, card and field runs in the direction of its own text', async (t) => {
  const source = '# שלום\n\nHello.\n\n- אחד\n- שניים\n\n> مرحبا\n\n| שם | גיל |\n|-|-|\n| דן | 3 |\n';
  const r = await review(
    t,
    { 'a.md': source },
    { comments: [{ quote: 'אחד', suggest: 'אחת', comment: 'למה?\n\nWhy?' }] },
  );
  await r.pick(r.main.getByText('Hello'));
  await r.box.fill('مرحبا');
  const runs = (blocks) => blocks.evaluateAll((all) => all.map((block) => getComputedStyle(block).direction).join(' '));
  assert.equal(await runs(r.main.locator('.chunk > *')), 'rtl ltr rtl rtl rtl');
  assert.equal(await runs(r.cards.locator('.tracked, .prose p')), 'rtl rtl ltr');
  assert.equal(await runs(r.box), 'rtl');
  const [name, age] = await Promise.all(['שם', 'גיל'].map((text) => r.main.getByText(text).boundingBox()));
  assert.ok(name.x > age.x);
});

test("only one theme's picture shows, and every font that KaTeX names is there", async (t) => {
  const source = `![day](p.svg#gh-light-mode-only) ![night](p.svg#gh-dark-mode-only)
<img alt="night" src="p.svg?v=2#gh-dark-mode-only"> [![night](p.svg)](https://example.com#gh-dark-mode-only) $x$\n`;
  const r = await review(t, { 'a.md': source, 'p.svg': picture(10) });
  await r.main.locator('.katex').waitFor();
  assert.deepEqual(await r.main.locator('img:visible').evaluateAll((all) => all.map((image) => image.alt)), ['day']);
  const sheet = await r.page.locator('head link[href$="katex.min.css"]').evaluate((link) => link.href);
  const fonts = [...(await (await fetch(sheet)).text()).matchAll(/url\((.*?)\)/g)];
  const statuses = await Promise.all(fonts.map(async ([, font]) => (await fetch(new URL(font, sheet))).status));
  assert.deepEqual([...new Set(statuses)], [200]);
});
