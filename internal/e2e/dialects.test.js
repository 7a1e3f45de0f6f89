// MDX and MkDocs: suggestions checked against each dialect's own parser, and the page.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { readMDX, readMkDocs } from './support/dialects.js';
import { createWorkspace, eventually } from './support/index.js';
import { press, shareBrowser } from './support/review-page.js';

const review = shareBrowser();
const fixture = (name) => readFileSync(new URL(`testdata/dialects/${name}`, import.meta.url), 'utf8');
const [MDX, MKDOCS] = [fixture('deploy.mdx'), fixture('backup.md')];
const SITE = { 'mkdocs.yml': 'site_name: Backups\n' };

const NEW_WORDS = [
  'quite plainly',
  '{id} and {{ name }} or {% raw %} {',
  '<b>bold</b>, <Thing /> and a < b <c',
  `"double" and 'single' quotes`,
  'C:\\temp\\*.log or \\{ \\< \\" \\\\ \\',
  '*stars*, _lines_, `ticks`, [a](b c) and &amp;',
  '==mark== ^^up^^ ~down~ ++ctrl+c++ $x$ | pipe',
  '::: !!! /// === : --8<-- #1',
];
/** Each puts new words in a text: at its start, after its first word, or at its end. */
const PLACES = [
  (text, words) => `${words} ${text}`,
  (text, words) => text.replace(/ |$/, () => ` ${words} `).trim(),
  (text, words) => `${text} ${words}`,
];

/** Suggests new words in every text of a document, applies them all, and has the dialect's own parser read the results. */
async function checkSuggestions(t, { extension, source, read, isProse, count }) {
  const [before] = read([source]);
  const quotes = before.texts.filter(isProse);
  assert.equal(quotes.length, count);
  const cases = NEW_WORDS.flatMap((words, i) =>
    PLACES.map((place, j) => ({
      file: `docs/${i}-${j}.${extension}`,
      reword: (text) => place(text, words),
      windows: (i + j) % 3 === 0,
    })),
  );
  const saved = (windows) => (windows ? `\ufeff${source.replaceAll('\n', '\r\n')}` : source);
  const ws = createWorkspace(t, {
    ...SITE,
    ...Object.fromEntries(cases.map(({ file, windows }) => [file, saved(windows)])),
  });
  const lines = cases.flatMap(({ file, reword }) =>
    quotes.map((quote) => JSON.stringify({ file, quote, suggest: reword(quote) })),
  );
  const added = await ws.run(['add', '--stdin'], { input: lines.join('\n') });
  assert.equal(added.code, 0, added.stderr);
  await ws.sidenote('apply', '--all');
  assert.deepEqual(await ws.list(), []);

  const results = read(cases.map(({ file }) => ws.read(file).replaceAll('\r\n', '\n')));
  for (const [index, { reword }] of cases.entries()) {
    assert.deepEqual(results[index], {
      ...before,
      texts: before.texts.map((text) => (quotes.includes(text) ? reword(text) : text)),
    });
  }
}

test('every paragraph of an MDX page is found, and takes any new words', (t) =>
  checkSuggestions(t, {
    extension: 'mdx',
    source: MDX,
    read: (sources) => sources.map(readMDX),
    // The heading and the front matter read alike, and so may single words.
    isProse: (text) => text.includes(' ') && text !== 'Deploy a worker',
    count: 31,
  }));

test('every paragraph of a MkDocs page is found, and takes any new words', (t) =>
  checkSuggestions(t, {
    extension: 'md',
    source: MKDOCS,
    read: readMkDocs,
    // Without their plugins, includes and template tags are paragraphs.
    isProse: (text) => text.includes(' ') && !/^(--8<|\{%|:::|\*\[)|^Write-ahead log$/.test(text),
    count: 36,
  }));

test('an MDX page runs nothing, and a comment reveals its tab', async (t) => {
  const comments = [{ quote: 'Variables show in process listings', comment: 'Which systems?' }];
  const r = await review(t, { 'deploy.mdx': MDX }, { comments, args: ['deploy.mdx'] });
  await r.ready();
  const shows = (text, expected) =>
    eventually(async () => assert.equal(await r.main.getByText(text).isVisible(), expected, text));
  await shows('{regions.length}', true);
  await eventually(async () => assert.deepEqual(await r.main.locator('a[data-dead]').allInnerTexts(), ['job table']));
  await shows('@astrojs/starlight/components', false);
  await shows('Homebrew has', true);
  await shows('Variables show', false);
  await r.card('Which systems?').click();
  await shows('Variables show', true);
  await shows('Keep this file out', false);

  await r.main.getByText('Windows', { exact: true }).click();
  await shows('Homebrew has', false);
  await r.suggest(r.main.getByText('Use the signed installer'), 'signed', '<signed> {x64}');
  await press(r.card('x64'), 'Accept');
  await eventually(() => assert.equal(r.ws.read('deploy.mdx'), MDX.replace('the signed', 'the \\<signed> \\{x64\\}')));
  await shows('{x64} installer', true);
});

test('a page is read as MkDocs for as long as it has a mkdocs.yml, and its comments stay', async (t) => {
  const comments = [{ quote: 'Readers may carry on', comment: 'Even long ones?' }];
  const r = await review(t, { 'docs/backup.md': MKDOCS }, { comments });
  const tabs = (count) => eventually(async () => assert.equal(await r.main.locator('.tab').count(), count));
  const placeOf = async () => (await r.ws.list()).map(({ anchor }) => [anchor.state, anchor.start, anchor.end]);
  await r.ready();
  await tabs(0);
  const before = await placeOf();
  r.ws.write('mkdocs.yml', SITE['mkdocs.yml']);
  await tabs(6);
  await r.card('Even long ones?').click();
  await r.main.getByText('Readers may carry on').waitFor();
  assert.deepEqual(await placeOf(), before);
  rmSync(r.ws.path('mkdocs.yml'));
  await tabs(0);
});
