// What the agent is told about elements that have no text of their own in the file.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shareBrowser } from './support/review-page.js';

const review = shareBrowser();

const LIST = `<ul id=l></ul><script>for(const t of ['Buy milk','Pay rent','Call mum']){
l.append(Object.assign(document.createElement('li'),{textContent:t}))}</script>`;

async function pull(r) {
  await r.send.click();
  await r.ws.sidenote('wait', '--timeout', '30s');
  return JSON.parse(await r.ws.sidenote('pull'));
}

test('an element that a script made reaches the agent with its text, and a selector that may be stale', async (t) => {
  const r = await review(t, { 'a.html': LIST });
  for (const item of ['Pay rent', 'Call mum']) {
    await r.pick(r.frame.getByText(item));
    await r.save('Drop this');
  }
  const { marks } = await pull(r);
  assert.deepEqual(
    marks.map(({ text, selector }) => [text, selector]),
    [
      ['Pay rent', '#l > li:nth-of-type(2)'],
      ['Call mum', '#l > li:nth-of-type(3)'],
    ],
  );

  r.ws.write('a.html', LIST.replace("'Pay rent',", ''));
  const shown = JSON.parse(await r.ws.sidenote('show', '02'));
  assert.equal(shown.text, 'Call mum');
  assert.match(shown.target.note, /when the comment was made/);
  const prose = await r.ws.sidenote('pull', '--resume', '--format', 'markdown');
  assert.match(prose, /On the li "Pay rent"\. When the comment was made, its selector was "#l > li:nth-of-type\(2\)"/);
  assert.match(prose, /On the li "Call mum"/);
  assert.doesNotMatch(prose, /On ""|same text/);
  assert.match(await r.ws.sidenote('list'), /on "Pay rent"\n {4}selector when commented: "#l > li:nth-of-type\(2\)"/);
});

test('a shape in an inline svg has the svg as its target', async (t) => {
  const svg = '<svg width="200" height="100">\n<rect width="50" height="50"/><circle cx="120" cy="50" r="30"/>\n</svg>';
  const r = await review(t, { 'a.html': `<main>\n<h1>Chart</h1>\n<p>Some prose.</p>\n${svg}\n</main>\n` });
  await r.ready();
  await r.frame.locator('circle').click({ button: 'right' });
  await r.save('Make it red');
  const { marks, targets } = await pull(r);
  assert.deepEqual([targets[0].line, targets[0].source], [4, svg]);
  assert.deepEqual([marks[0].address, marks[0].element], ['a.html:5:31', 'circle']);
});
