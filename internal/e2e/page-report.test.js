// Long, scripted HTML files: pictures of a scrolled page, text that a script wrote, and the frame around them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from './support/index.js';
import { inView, press, shareBrowser, sourceOf } from './support/review-page.js';
import { ringsIn } from './support/rings.js';

const review = shareBrowser();

const many = (html, count = 60) => html.repeat(count);
const LABEL = '<label style="display: inline-flex; width: 45%; margin: 20px 0"><input type="checkbox">Option</label> ';

/** What stands above a button, out of view. */
const ABOVE = {
  labels: many(LABEL),
  'inline blocks in text': many('Words <span style="display: inline-block; width: 70%; height: 40px">Chip</span><br>'),
  floats: `${many('<div style="float: left; width: 48%; height: 50px">Tile</div>')}<div style="clear: both"></div>`,
  'loose text': many('<div style="height: 20px">Block</div>Loose text'),
  'a table': `<table>${many('<tr><td style="padding: 9px">Cell<td><button>Go</button>')}</table>`,
};

test('a scrolled page gives its picture, whatever is above', async (t) => {
  const names = [...Object.keys(ABOVE), 'a scrolling box'];
  const button = (i) =>
    `<button id="b${i}" aria-label="B" style="width: 60px; height: 40px; border: 0; background: rgb(0, ${40 * i}, 200)"></button>`;
  const r = await review(t, {
    'long.html': `<!doctype html><header style="position: sticky; top: 0; height: 50px; background: white">Sticky</header>
${Object.values(ABOVE)
  .map((above, i) => `<div>${above}${button(i)}</div>`)
  .join('')}
<div style="height: 300px; overflow: auto">${ABOVE.labels}${button(5)}${ABOVE.labels}</div><div style="height: 900px"></div>`,
  });
  await r.ready();
  for (const [i, name] of names.entries()) {
    await r.frame.locator(`#b${i}`).evaluate((node) => node.scrollIntoView({ block: 'center' }));
    await r.frame.locator(`#b${i}`).click({ button: 'right' });
    await r.save(name);
  }
  await r.send.click();
  await r.ws.sidenote('wait', '--timeout', '30');
  assert.deepEqual(JSON.parse(await r.ws.sidenote('pull')).overflowVisual ?? [], []);
  for (const { id, comment } of await r.ws.list()) {
    const { colours } = await ringsIn(r.page, await r.ws.sidenote('crop', id));
    assert.deepEqual(colours, [[0, 40 * names.indexOf(comment), 200]], comment);
  }
});

const REPORT = `<!doctype html><h1>Report</h1><p id="total">Loading</p><div inert><p>Frozen</p></div>
<a href="chart.svg">Picture</a> <a href="other.html#fin%C3%A9">Other</a>
<dialog><p>Modal words</p></dialog><div id="rows"></div>
<script>
  total.textContent = 'Total: 42';
  window.fill = () => (rows.innerHTML = '<p>Row</p>'.repeat(200));
</script>`;

test('a scripted report', async (t) => {
  const r = await review(t, {
    'report.html': REPORT,
    'chart.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
    'other.html': '<!doctype html><div style="height: 3000px"></div><h2 id="finé">End</h2>',
  });
  const run = (code) => r.frame.locator('body').evaluate(code);

  await t.test('text that a script wrote is not accepted over its placeholder', async () => {
    await r.pick(r.frame.locator('#total'));
    await r.page.getByRole('radio', { name: 'Suggest' }).check();
    const wording = r.page.getByRole('textbox', { name: 'Suggested wording' });
    assert.equal(await wording.inputValue(), 'Total: 42');
    await wording.fill('Sum: 42');
    await r.page.getByText('made by a script').waitFor();
    await r.save();
    const [{ id, before }] = await r.ws.list();
    assert.equal(before, 'Total: 42');
    assert.notEqual((await r.ws.run(['apply', id])).code, 0);
    assert.equal(r.ws.read('report.html'), REPORT);
  });

  await t.test('inert text can be marked, and the toolbar works over a modal dialog', async () => {
    const clickOn = async (element, options) => {
      const { x, y } = await element.boundingBox();
      await r.page.mouse.click(x + 8, y + 8, options);
    };
    await clickOn(r.frame.getByText('Frozen'), { button: 'right' });
    await r.save('Inert');
    await run(() => document.querySelector('dialog').showModal());
    await clickOn(r.frame.getByText('Modal words'), { clickCount: 2 });
    const tool = r.frame.locator('sidenote-overlay .tools button').first();
    await tool.waitFor();
    await clickOn(tool);
    await r.save('Modal');
    assert.deepEqual(
      (await r.ws.list()).slice(1).map((thread) => sourceOf(r.ws, thread)),
      ['Frozen', 'Modal'],
    );
    await run(() => document.querySelector('dialog').close());
  });

  await t.test('marks hide below a dialog with a backdrop, and not beside a banner', async () => {
    const marks = r.frame.locator('sidenote-overlay .box').first();
    await marks.waitFor();
    await run((body) => {
      const html =
        '<div id="veil" style="position: fixed; inset: 0"><p role="dialog" aria-modal="true">Cookies</p></div>';
      body.insertAdjacentHTML('beforeend', html);
    });
    await marks.waitFor({ state: 'detached' });
    await run(() => veil.style.setProperty('top', '80%'));
    await marks.waitFor();
  });

  await t.test('a reload keeps the width, and the position once the page has grown', async () => {
    await r.page.getByRole('radio', { name: 'Phone' }).check();
    await run(async () => {
      fill();
      scrollTo(0, 2000);
      await new Promise((scrolled) => addEventListener('scroll', scrolled));
    });
    await r.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    await r.page.reload();
    await r.frame.locator('sidenote-overlay .box').first().waitFor();
    await run(() => fill());
    await eventually(async () => assert.deepEqual(await run(() => [innerWidth, scrollY]), [390, 2000]));
  });

  await t.test('a link to a picture has a way back, and one to a file keeps its fragment', async () => {
    await r.frame.getByRole('link', { name: 'Picture' }).click();
    await press(r.page, 'Back to report.html');
    await r.page.getByText('cannot be marked').waitFor({ state: 'detached' });
    await r.frame.getByRole('link', { name: 'Other' }).click();
    await r.page.waitForURL(/other\.html/);
    await eventually(async () => assert.ok(await inView(r.frame.getByText('End'))));
  });
});
