// Code in the page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from './support/index.js';
import { press, shareBrowser, sourceOf } from './support/review-page.js';

const review = shareBrowser();
const GO =
  'package a\r\n\r\nfunc Sum(a, b int) int {\r\n\tif a  <  0 {\r\n\t\treturn b\r\n\t}\r\n\treturn a + b\r\n}\r\n';

/** The middle of a line's number. */
async function numberOf(line) {
  const { x, y } = await line.boundingBox();
  return [x - 22, y + 10];
}

test('code is found in the tree, picked by line, number or character, edited, sent and compared', async (t) => {
  const long = Array.from({ length: 6000 }, (_, n) => `let v${n + 1} = 1;\n`).join('');
  const minified = `${'var a=function(b){return b+1};'.repeat(40_000)}\n`;
  const files = { 'a.md': '# A\n', 'src/sum.go': GO, 'long.js': long, 'min.js': minified, 'logo.bin': 'a\0b' };
  const r = await review(t, files, { committed: true, args: ['.'] });
  const { mouse } = r.page;
  const open = (name) => r.page.getByRole('navigation', { name: 'Files' }).getByRole('link', { name }).click();
  const line = (number) => r.main.locator('.line').nth(number - 1);
  const covered = async () => (await r.ws.list('src')).map((thread) => sourceOf(r.ws, thread));
  await eventually(async () => assert.deepEqual(await r.main.locator('.documents b').allTextContents(), ['a.md']));
  await open('sum.go');
  await r.ready();
  await r.main.locator('.code-keyword', { hasText: 'func' }).waitFor();

  await mouse.click(...(await numberOf(line(7))));
  await r.save('Overflow?');
  await r.pickPhrase(line(3), 'a, b');
  await r.save('Names');
  await mouse.move(...(await numberOf(line(6))));
  await mouse.down();
  await mouse.move(...(await numberOf(line(4))), { steps: 3 });
  await mouse.up();
  await r.page.getByRole('radio', { name: 'Suggest' }).check();
  const wording = r.page.getByRole('textbox', { name: 'Suggested wording' });
  await eventually(async () => assert.equal(await wording.inputValue(), '\tif a  <  0 {\n\t\treturn b\n\t}'));
  await wording.fill('\tif a  <  0 {\n\t\t// *Why* <not>?\n\t\treturn b\n\t}');
  await r.save();
  assert.deepEqual(await covered(), ['a, b', '\tif a  <  0 {\r\n\t\treturn b\r\n\t}', 'return a + b']);
  await press(r.cards, 'Accept');
  const accepted = GO.replace('\t\treturn b', '\t\t// *Why* <not>?\r\n\t\treturn b');
  await eventually(() => assert.equal(r.ws.read('src/sum.go'), accepted));
  await r.main.locator('.code-comment').waitFor();

  await r.send.click();
  const { marks } = await eventually(async () => JSON.parse(await r.ws.sidenote('pull')));
  assert.deepEqual(
    marks.map((mark) => mark.address),
    ['src/sum.go:3:10', 'src/sum.go:8:2'],
  );
  r.ws.write('src/sum.go', accepted.replace('return a + b', 'return add(a, b)'));
  await r.ws.sidenote('progress', marks[1].ref);
  await r.ws.sidenote('done');
  await press(r.page, 'Since my last review');
  await r.main.locator('.line ins', { hasText: 'add' }).waitFor();
  await r.page.goto(r.server.url);

  // Far down a long file, lines have their own numbers and colours.
  await open('long.js');
  await r.ends(line(5000), 'v5000');
  await line(5000).locator('.code-keyword').waitFor();
  const shown = await line(5000).evaluate((node) => {
    const part = node.closest('.part');
    return Number(part.style.getPropertyValue('--before')) + [...part.querySelectorAll('.line')].indexOf(node) + 1;
  });
  assert.equal(shown, 5000);

  await open('min.js');
  await r.pick(r.main.locator('.piece').first());
  await r.save('Do not commit this');
  assert.equal((await r.ws.list('min.js'))[0].anchor.end, 4096);

  await open('logo.bin');
  await r.page.getByText('logo.bin is a binary file').waitFor();
});
