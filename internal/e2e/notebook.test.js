// Notebooks, checked with nbformat. The fixture was run by Jupyter, so its outputs are real.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createProcessor } from '@mdx-js/mdx';
import gfm from 'remark-gfm';
import { createWorkspace, eventually } from './support/index.js';
import { press, shareBrowser } from './support/review-page.js';

const DOCKS = readFileSync(new URL('testdata/docks.ipynb', import.meta.url), 'utf8');
const review = shareBrowser();

/** Validates each notebook, and gives it as nbformat writes it. */
function rewritten(notebooks) {
  const script = `import json, sys, nbformat
read = [nbformat.reads(text, 4) for text in json.load(sys.stdin)]
for notebook in read: nbformat.validate(notebook)
json.dump([nbformat.writes(notebook) + "\\n" for notebook in read], sys.stdout)`;
  const python = path.join(process.env.SIDENOTE_TOOLS, 'nbformat/bin/python');
  return JSON.parse(execFileSync(python, ['-c', script], { input: JSON.stringify(notebooks), maxBuffer: 1 << 28 }));
}

const markdown = createProcessor({ format: 'md', remarkPlugins: [gfm] });
const textOf = (node) => node.value ?? (node.children ?? []).map(textOf).join('');

/** A cell's paragraphs, headings and table cells, or its lines of code. */
function textsOf({ cell_type, source }) {
  const lines = (text) => text.split('\n').map((line) => line.trim());
  const blocks = (node) => {
    if (node.type === 'code') return lines(node.value);
    if (node.type === 'html') return lines(node.value).filter((line) => line[0] !== '<');
    const isText = ['paragraph', 'heading', 'tableCell'].includes(node.type);
    return isText ? textOf(node).replaceAll('\n', ' ') : node.children.flatMap(blocks);
  };
  const texts = cell_type === 'code' ? lines(source.join('')) : blocks(markdown.parse(source.join('')));
  return texts.filter(Boolean);
}

test('every text of every cell is found, and takes a suggestion that changes nothing else', async (t) => {
  const { cells } = JSON.parse(DOCKS);
  const cases = cells.flatMap((cell, c) =>
    textsOf(cell).flatMap((text, n) =>
      [' too', ' {a} "b" \'c\'', ' a < b \\ é 😀'].map((more) => ({ c, n, text, more, file: '' })),
    ),
  );
  for (const [i, each] of cases.entries()) each.file = `${i}.ipynb`;
  const ws = createWorkspace(t, Object.fromEntries(cases.map(({ file }) => [file, DOCKS])));
  // A formula's dollar signs are markup, and a text may be in other places too, as a line is in a traceback.
  const asked = [];
  for (const each of cases) {
    const quote = each.text.replaceAll('$', '');
    const request = { file: each.file, quote, suggest: quote + each.more };
    if (each.more === ' too') {
      const { code, stderr } = await ws.run(['add', '--stdin'], { input: JSON.stringify(request) });
      assert.ok(code === 0 || /has \d+ matches/.test(stderr), stderr);
      if (code === 0) asked.push(each.text);
    } else if (asked.includes(each.text)) each.request = JSON.stringify(request);
  }
  const input = cases.flatMap(({ request }) => request ?? []).join('\n');
  assert.equal((await ws.run(['add', '--stdin'], { input })).code, 0);
  const tried = cases.filter(({ text }) => asked.includes(text));
  const threads = new Map((await ws.list()).map((thread) => [thread.file, thread]));
  const { stderr } = await ws.run(['apply', '--all']);

  const results = tried.map(({ file }) => ws.read(file));
  assert.deepEqual(rewritten(results), results, 'as Jupyter would have written it');
  let applied = 0;
  for (const [i, { c, n, text, more, file }] of tried.entries()) {
    assert.equal(threads.get(file).anchor.cell, c + 1);
    if (results[i] === DOCKS) continue;
    applied++;
    const [now, expected] = [JSON.parse(results[i]), JSON.parse(DOCKS)];
    assert.deepEqual(textsOf(now.cells[c]), textsOf(cells[c]).with(n, text + more));
    expected.cells[c].source = now.cells[c].source;
    assert.deepEqual(now, expected);
  }
  t.diagnostic(`${cases.length} cases, ${tried.length} with one match, ${applied} applied`);
  assert.ok(tried.length > 75 && applied >= 0.95 * tried.length, stderr);
});

test('a notebook in the page keeps its comments when it is run again, reordered and saved by another tool', async (t) => {
  const r = await review(t, { 'docks.ipynb': DOCKS });
  const code = r.main.locator('.line', { hasText: 'raise ValueError' });
  await r.suggest(code, '"negative', '"below \\ zero');
  await code.locator('.code-keyword').waitFor();
  await r.pick(r.main.getByText('The café'));
  await r.save('Who told us?');
  await r.pick(r.main.getByRole('cell', { name: 'Harbour' }));
  await r.save('Closed in May');
  await r.pick(r.main.locator('.output img'));
  await r.save('Label the bars');
  assert.match(await r.main.locator('.error').innerText(), /^ValueError: negative: -5$/m);
  const [source, output] = await Promise.all(
    ['.cell-source', '.output'].map((part) => r.main.locator(`.cell ${part}`).first().boundingBox()),
  );
  assert.ok(source.y < output.y);
  const places = async () =>
    (await r.ws.list())
      .map(({ comment, anchor }) => `${comment} ${anchor.state} ${anchor.cell}:${anchor.cellLine}`)
      .sort();
  assert.deepEqual(await places(), [
    ' exact 4:6',
    'Closed in May exact 2:undefined',
    'Label the bars exact 4:undefined',
    'Who told us? exact 6:7',
  ]);

  const again = JSON.parse(DOCKS);
  for (const cell of again.cells.filter((each) => each.execution_count)) cell.execution_count += 10;
  again.cells[3].outputs.unshift({ name: 'stdout', output_type: 'stream', text: ['drawn\n'] });
  again.cells.reverse();
  const ascii = (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`;
  r.ws.write('docks.ipynb', JSON.stringify(again).replace(/[^ -~]/g, ascii));
  assert.deepEqual(await places(), [
    ' exact 4:6',
    'Closed in May exact 6:undefined',
    'Label the bars exact 4:undefined',
    'Who told us? exact 2:7',
  ]);
  await r.main.getByText('drawn').waitFor();
  await press(r.cards, 'Accept');
  again.cells[3].source[5] = again.cells[3].source[5].replace('"negative', '"below \\ zero');
  await eventually(() => assert.equal(r.ws.read('docks.ipynb'), JSON.stringify(again).replace(/[^ -~]/g, ascii)));
});
