// Random selections, made with the mouse over every kind of block. After Accept the page reads as the card did, every
// byte outside the selection is as it was, and Undo gives back the file.
//
// SIDENOTE_SEED and SIDENOTE_ROUNDS try other selections, and more of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { press, shareBrowser } from './support/review-page.js';
import { eventually } from './support/wait.js';

const review = shareBrowser();
const SEED = Number(process.env.SIDENOTE_SEED ?? 1);
const ROUNDS = Number(process.env.SIDENOTE_ROUNDS ?? 1);

// Each W is a word that the file has once. A selection stays within one string.
const MARKDOWN = [
  '---\ntitle: W W W\n---',
  '# W *W* W',
  'W W\n---',
  'W **W W** W `W` W\nW [W W](b.md "T") W &amp; W ~~W~~ W',
  'W W\\\nW W<br>W W',
  '> W W\n> _W_ W',
  '> [!NOTE]\n> W W W',
  '- W W\n  - W `W`\n- [ ] W W',
  '3. W W\n\n   W **W**\n4. W W',
  '| W W | W |\n| - | - |\n| W *W* W | W |',
  '```sh\n  W W\n    W W\n```',
  '    W W\n    W W',
  '<div align="center">\n  W <b>W W</b> W\n</div>',
  'W W W\n\nW [W][ref] W\n\n[ref]: b.md',
  'W W[^n]',
  '[^n]: W *W* W',
];
const HTML = [
  '<h1>W <em>W</em> W</h1>',
  '<p>W <a href="b.html">W W</a>\n  W &amp; W<br>W <code>W</code></p>',
  '<ul>\n  <li>W W\n  <li>W <b>W</b>\n</ul>',
  '<table><tr><td>W W W</td>\n<td>W</td></tr></table>',
  '<pre>  W W\n W W</pre>',
  '<div>W W <input type="hidden" name="a"> W <button>W W</button></div>',
];
const NEW_WORDS = ['new', 'R&D', '*star*', 'a_b', '<i>', '[x]', 'café', '日本語', '1.', '#2', 'a|b', '"q"', '`t`'];

function generator(seed) {
  let state = seed;
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
}

/** The words of an element, as a reader tells them apart. Runs in the browser. */
function wordsIn(element) {
  const copy = element.cloneNode(true);
  for (const gap of copy.querySelectorAll('br, summary, sup, [href^="#fnref"], sidenote-overlay, script'))
    gap.replaceWith(' ');
  for (const chunk of copy.querySelectorAll('.chunk')) chunk.append(' ');
  return copy.textContent.match(/\S+/g).join(' ');
}

/** Changes, adds or drops one of a wording's words, or swaps two, and keeps its line breaks. */
function reworded(wording, random, fresh) {
  const parts = wording.split(/(\s+)/);
  const words = parts.flatMap((part, index) => (/^w\d+x$/.test(part) ? index : []));
  const [at, other] = [words[random(words.length)], words[random(words.length)]];
  const change = random(3);
  if (change === 0 && at !== other) [parts[at], parts[other]] = [parts[other], parts[at]];
  else parts[at] = change === 1 ? `${parts[at]} ${fresh}` : fresh;
  return parts.join('');
}

async function tryEveryBlock(t, file, blocks, dress) {
  let count = 0;
  const filled = blocks.map((block) => block.replaceAll('W', () => `w${count++}x`));
  const source = dress(`${filled.join('\n\n')}\n`);
  const r = await review(t, { [file]: source, 'b.md': '' }, { viewport: { width: 1280, height: 1400 } });
  const framed = file.endsWith('.html');
  const root = framed ? r.frame.locator('body') : r.main;
  const wording = r.page.getByRole('textbox', { name: 'Suggested wording' });
  const random = generator(SEED);
  await r.ready();
  const page = await root.evaluate(wordsIn);

  for (let round = 0; round < ROUNDS * filled.length; round++) {
    const block = filled[round % filled.length];
    const all = block.match(/w\d+x/g);
    const start = random(all.length);
    const [first, last] = [all[start], all[start + random(Math.min(6, all.length - start))]];
    // Quotes that YAML needs would show, so new words there are plain.
    const fresh = NEW_WORDS[block.startsWith('---') ? 0 : random(NEW_WORDS.length)];
    const type = ['Suggest', 'Suggest', 'Suggest', 'Remove', 'Insert'][random(5)];
    await root.locator('details').evaluateAll((folded) => folded.map((one) => one.toggleAttribute('open', true)));
    await r.pickPhrase(
      root,
      await root.evaluate(
        (node, ends) => RegExp(ends.join('.*'), 's').exec(node.textContent)?.[0] ?? ends[0],
        [first, last],
      ),
    );
    await r.page.getByRole('radio', { name: type }).check();
    let typed = fresh;
    if (type === 'Suggest') {
      await eventually(async () => assert.ok(await wording.isEditable()));
      typed = reworded(await wording.inputValue(), random, fresh);
      await wording.fill(typed);
    }
    await r.save(type === 'Insert' ? fresh : '');
    const about = `${type} ${first}..${last} as ${JSON.stringify(typed)} in ${JSON.stringify(block)}`;

    const shown = await r.cards.locator('.said .tracked').evaluate((node) => {
      const copy = node.cloneNode(true);
      for (const other of copy.querySelectorAll('del, .context')) other.remove();
      return copy.textContent.replace(/[¶↵]/g, '');
    });
    if (framed) await r.page.getByRole('button', { name: '1 open thread' }).click();
    await press(r.cards, 'Accept').catch(async () => assert.fail(`${about}: ${await r.cards.innerText()}`));
    await r.counts(0);
    const from = type === 'Insert' ? page.indexOf(last) + last.length : page.indexOf(first);
    const expected = (page.slice(0, from) + shown + page.slice(page.indexOf(last) + last.length))
      .match(/\S+/g)
      .join(' ');
    await eventually(async () => assert.equal(await root.evaluate(wordsIn), expected, about));

    // Only markers, white space and a list's numbers lie between the selection and the words on either side of it.
    const result = r.ws.read(file);
    const before = /^.*w\d+x/s.exec(source.slice(0, source.indexOf(first)))?.[0] ?? '';
    const after = /w\d+x.*$/s.exec(source.slice(source.indexOf(last) + last.length))?.[0] ?? '';
    assert.ok(result.startsWith(before) && result.endsWith(after), `${about} gives ${JSON.stringify(result)}`);
    assert.equal(/(?<!\r)\n/.test(result), !source.includes('\r'), about);

    await press(r.page.getByRole('status').filter({ hasText: 'Accepted' }), 'Undo');
    await eventually(() => assert.equal(r.ws.read(file), source, about));
    await r.ws.sidenote('delete', await r.cards.getAttribute('data-id'));
    await r.counts(0);
    await eventually(async () => assert.equal(await root.evaluate(wordsIn), page));
    if (framed) await r.page.keyboard.press('Escape');
  }
}

test('in Markdown as Windows saves it', (t) =>
  tryEveryBlock(t, 'a.md', MARKDOWN, (source) => `\uFEFF${source.replaceAll('\n', '\r\n')}`));

test('in an HTML file', (t) =>
  tryEveryBlock(t, 'a.html', HTML, (body) => `<!doctype html><meta charset="windows-1252">\n<body>\n${body}`));
