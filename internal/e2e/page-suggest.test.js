// Writing a suggestion in the page, and accepting it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { press, shareBrowser } from './support/review-page.js';
import { eventually } from './support/wait.js';

const review = shareBrowser();

const composer = (r) => r.page.getByRole('form', { name: 'New thread' });
const wordingOf = (r) => r.page.getByRole('textbox', { name: 'Suggested wording' });
const reads = (r, file, text) => eventually(() => assert.equal(r.ws.read(file), text));
const holds = (field, text) => eventually(async () => assert.equal(await field.inputValue(), text));

async function begin(r, within, phrase, type = 'Suggest') {
  await (phrase ? r.pickPhrase(within, phrase) : r.pick(within));
  await r.page.getByRole('radio', { name: type }).check();
}

test('the composer and the card say what an edit drops, or why it cannot be made', async (t) => {
  const source = '# Title here\n\nTo start, click [here](install.md) now.\n';
  const r = await review(t, { 'a.md': source, 'install.md': '# Install\n' });
  await begin(r, r.main.locator('h1'));
  await wordingOf(r).fill('Title\n\nhere');
  await composer(r).getByText('Cannot be accepted: only a paragraph can be split').waitFor();
  await r.save();
  await r.cards.getByText('Cannot be accepted').waitFor();
  assert.equal(await r.cards.getByRole('button', { name: 'Accept' }).count(), 0);

  await begin(r, r.main.locator('p'), 'click here now');
  await wordingOf(r).fill('ask a good colleague');
  await composer(r).getByText('It drops the link "here" (install.md)').waitFor();
  await r.save();
  const card = r.card('colleague');
  await card.getByText('It drops the link').waitFor();
  await card.getByText('Source edit').click();
  await card.locator('.sites', { hasText: /a\.md:3.*install\.md/s }).waitFor();
  await press(card, 'Accept');
  await reads(r, 'a.md', '# Title here\n\nTo start, ask a good colleague.\n');
  await press(r.page.getByRole('status'), 'Undo');
  await reads(r, 'a.md', source);
  await card.getByRole('button', { name: 'Accept' }).waitFor();
});

test('Accept is refused once the wording or the document has moved on', async (t) => {
  const comments = [{ quote: 'May', suggest: 'June' }];
  const r = await review(t, { 'a.md': 'Ship in May.\n' }, { comments });
  const moves = {
    'the suggestion has changed': () => r.ws.sidenote('edit', r.ids[0], '--suggest', 'never'),
    'the document has changed': () => r.ws.write('a.md', 'Ship in May.\n\nOr not.\n'),
  };
  for (const [reason, move] of Object.entries(moves)) {
    await r.page.route(
      '**/api/accept*',
      async (route) => {
        await move();
        await route.continue();
      },
      { times: 1 },
    );
    await press(r.cards, 'Accept');
    await r.page.getByText(reason).waitFor();
    assert.match(r.ws.read('a.md'), /^Ship in May/);
    await r.card('never').waitFor();
  }
});

test('a double click accepts one suggestion, not the one that slides under it', async (t) => {
  const comments = ['one', 'two', 'six'].map((quote) => ({ quote, suggest: quote.toUpperCase() }));
  const r = await review(t, { 'a.md': 'Say one, two, six.\n' }, { comments });
  const accept = r.card('ONE').getByRole('button', { name: 'Accept' });
  await accept.click({ trial: true });
  const { x, y } = await accept.boundingBox();
  await r.page.mouse.click(x + 9, y + 9);
  await r.counts(2);
  const under = ([left, top]) => document.elementFromPoint(left, top).textContent === 'Accept';
  await r.page.waitForFunction(under, [x + 9, y + 9]);
  await r.page.mouse.down({ clickCount: 2 });
  await r.page.mouse.up({ clickCount: 2 });
  await press(r.card('SIX'), 'Accept');
  await reads(r, 'a.md', 'Say ONE, two, SIX.\n');

  const sent = [];
  r.page.on('request', (request) => sent.push(new URL(request.url()).pathname));
  await r.send.dblclick();
  await r.cards.getByRole('button', { name: 'Resolve' }).dblclick();
  await r.counts(0);
  assert.deepEqual(
    sent.filter((path) => /(send|cancel|resolve)$/.test(path)),
    ['/api/send', '/api/resolve'],
  );
});

test('Insert between words is a suggestion', async (t) => {
  const r = await review(t, { 'a.md': 'Sow [beans](b.md) in May.\n' });
  await begin(r, r.main.locator('p'), 'Sow beans', 'Insert');
  await r.save('thinly');
  await r.card(/Insert\s*Sow beans thinly in May/).waitFor();
  await press(r.cards, 'Accept');
  await reads(r, 'a.md', 'Sow [beans](b.md) thinly in May.\n');
});

test('a wording starts from all of its text, and from nothing else', async (t) => {
  const code = `    indented()\n${`  ${'line(); '.repeat(9)}\n`.repeat(300)}end()`;
  const drawn = '$$\na = b \\\\\nc = d\n$$\n\n```mermaid\ngraph TD\n  A[Go] --> B\n```';
  const source = `Note[^1] a<br>b\n\n\`\`\`js\n${code}\n\`\`\`\n\n${drawn}\n\n[^1]: The note.\n`;
  const r = await review(t, { 'a.md': source });
  await begin(r, r.main.locator('p').first());
  await holds(wordingOf(r), 'Note1 a\nb');
  await begin(r, r.main.locator('pre').first());
  await holds(wordingOf(r), code);
  await wordingOf(r).fill(code.replace('indented', 'first'));
  await r.save();
  await press(r.cards, 'Accept');
  await reads(r, 'a.md', source.replace('indented', 'first'));
  await begin(r, r.main.locator('.math-display'));
  await holds(wordingOf(r), 'a = b \\\\\nc = d');
  await begin(r, r.main.locator('pre:has(.language-mermaid)'));
  await holds(wordingOf(r), 'graph TD\n  A[Go] --> B');
  await begin(r, r.main.locator('.footnotes p'));
  await holds(wordingOf(r), 'The note.');
  await r.page.getByRole('radio', { name: 'Remove' }).check();
  await r.save();
  await press(r.cards, 'Accept');
  await eventually(() => assert.doesNotMatch(r.ws.read('a.md'), /\^1|The note/));
});

test('a change to a word stays on it when the target changes', async (t) => {
  const r = await review(t, {
    'a.md': 'We go, they go, and all is well.\n\nQuite another paragraph, of no concern.\n',
  });
  await r.pickPhrase(r.main.locator('p').first(), 'go', 1);
  await r.page.getByRole('radio', { name: 'Suggest' }).check();
  await wordingOf(r).fill('run');
  await press(composer(r), 'Widen');
  await holds(wordingOf(r), 'We go, they run, and all is well.');
  await press(composer(r), 'Narrow');
  await holds(wordingOf(r), 'run');

  await r.pick(r.main.locator('p').last());
  await press(r.page, 'Move it here');
  await holds(wordingOf(r), 'Quite another paragraph, of no concern.');
  await press(r.page.getByRole('status'), 'Undo');
  await holds(wordingOf(r), 'run');
  await r.save();
  await press(r.cards, 'Accept');
  await eventually(() => assert.match(r.ws.read('a.md'), /^We go, they run, and all is well\.\n\nQuite/));
});

test('a suggestion that is attached again to a paragraph stays on its word', async (t) => {
  const comments = [{ quote: 'Thw', suggest: 'The' }];
  const r = await review(t, { 'a.md': '# Plan\n\nThw end.\n' }, { comments });
  r.ws.write(
    'a.md',
    '# Plan\n\nNothing is as it was.\n\n# Other\n\n- Thw first of many things to do here\n- Thw second\n',
  );
  await press(r.cards, 'Attach again');
  await r.pick(r.main.locator('li').first());
  await press(r.cards, 'Accept');
  await eventually(() => assert.match(r.ws.read('a.md'), /- The first of many things to do here\n- Thw second/));
});

test('a draft says that its text has changed, and takes the change in', async (t) => {
  const r = await review(t, { 'a.md': 'We ship the tool in May with Ann.\n' });
  await begin(r, r.main.locator('p'));
  await wordingOf(r).fill('We ship the tool in June with Ann.');
  r.ws.write('a.md', 'We ship the tool in May with Bob.\n');
  await composer(r).getByText('The text has changed since you began, and now reads').waitFor();
  await press(composer(r), 'Use the new text');
  await holds(wordingOf(r), 'We ship the tool in June with Bob.');
  await r.save();
  await press(r.cards, 'Accept');
  await reads(r, 'a.md', 'We ship the tool in June with Bob.\n');
});

test("source mode suggests markup and a picture's text, and Edit makes a comment a suggestion", async (t) => {
  const comments = [{ quote: 'make', comment: 'A command?' }];
  const files = { 'a.md': 'See [the guide](old.md).\n\n![Old](a.svg)\n\nRun make.\n' };
  files['a.svg'] = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40"/>';
  const r = await review(t, files, { comments });
  await begin(r, r.main.locator('a'));
  await wordingOf(r).fill('the `manual`');
  await composer(r).getByText('Its markup will show as it is typed').waitFor();
  await wordingOf(r).fill('the manual');
  await r.page.getByRole('checkbox', { name: 'Edit as source' }).check();
  await holds(wordingOf(r), '[the manual](old.md)');
  await wordingOf(r).fill('[the `manual`](new.md)');
  await composer(r).getByRole('group', { name: 'Result' }).locator('a[href="new.md"] code').waitFor();
  await r.save();
  await press(r.card('new'), 'Accept');
  await r.counts(1);

  await begin(r, r.main.locator('img'));
  await holds(wordingOf(r), '![Old](a.svg)');
  await wordingOf(r).fill('![A plan](a.svg)');
  await r.save();
  await press(r.card('A plan'), 'Accept');
  await r.counts(1);

  await r.cards.getByText('A command?').click();
  await press(r.cards, 'Edit');
  await press(r.cards, 'Suggest a wording');
  await r.cards.getByRole('checkbox', { name: 'Edit as source' }).check();
  await r.cards.getByRole('textbox', { name: 'Edit the wording' }).fill('`make all`');
  await press(r.cards, 'Save');
  await press(r.cards, 'Accept');
  await reads(r, 'a.md', 'See [the `manual`](new.md).\n\n![A plan](a.svg)\n\nRun `make all`.\n');
});

test('a suggestion extends to the places that are ticked, with one Accept and one Undo', async (t) => {
  const files = {
    'a.md': 'Please log in first.\n\nThen log in again.\n',
    'docs/b.md': 'To log in, or to log in twice.\n',
  };
  const r = await review(t, files);
  await begin(r, r.main.locator('p').first(), 'log in');
  await wordingOf(r).fill('sign in');
  await composer(r).getByText('3 other places have the same words').click();
  await composer(r).getByRole('checkbox', { name: 'Change all of them' }).check();
  await composer(r).getByRole('checkbox', { name: 'docs/b.md' }).last().uncheck();
  await r.save();
  await r.card('Here and in 2 other places').waitFor();
  await press(r.cards, 'Accept');
  await reads(r, 'docs/b.md', 'To sign in, or to log in twice.\n');
  await reads(r, 'a.md', 'Please sign in first.\n\nThen sign in again.\n');
  await press(r.page.getByRole('status'), 'Undo');
  for (const [file, text] of Object.entries(files)) await reads(r, file, text);

  await r.cards.getByText('Here and in').click();
  await press(r.cards, 'Edit');
  await r.cards.getByText('Also changes 2 of 3 other places').click();
  await r.cards.getByRole('checkbox', { name: 'docs/b.md' }).first().uncheck();
  await press(r.cards, 'Save');
  await r.card('Here and in 1 other place').waitFor();
});

test('rewording a heading mends the links to it, and a dead link says so', async (t) => {
  const files = {
    'a.md': '# Old name\n\n[Up](#old-name), [gone](#nowhere), [lost](c.md).\n',
    'b.md': '[A](a.md#old-name)\n',
  };
  const r = await review(t, files);
  const dead = () => r.main.locator('a[data-dead]').allInnerTexts();
  await eventually(async () => assert.deepEqual(await dead(), ['gone', 'lost']));
  await r.main.getByRole('link', { name: 'gone' }).click();
  await r.page.getByText('Dead link: a.md has no heading #nowhere').waitFor();

  await begin(r, r.main.locator('h1'));
  await wordingOf(r).fill('New name');
  await composer(r).getByText('Also mends 2 links').waitFor();
  await r.save();
  await r.cards.getByText('Also mends 2 links').waitFor();
  // A link that the card did not show is not changed unseen.
  r.ws.write('b.md', '[A](a.md#old-name) [B](./a#old-name)\n');
  await press(r.cards, 'Accept');
  await r.cards.getByText('Also mends 3 links').waitFor();
  assert.equal(r.ws.read('a.md'), files['a.md']);
  await press(r.cards, 'Accept');
  await reads(r, 'b.md', '[A](a.md#new-name) [B](./a#new-name)\n');
  assert.match(r.ws.read('a.md'), /^# New name\n\n\[Up\]\(#new-name\)/);
});

test('a proposal has Accept just while it is valid, and Reject reaches the agent', async (t) => {
  const comments = [{ line: 1, comment: 'Say when' }];
  const r = await review(t, { 'a.md': 'We ship the new tool soon.\n' }, { comments });
  const accept = r.cards.getByRole('button', { name: 'Accept' });
  const propose = (source) => r.ws.sidenote('propose', r.ids[0], '--source', source, '--as', 'agent');
  r.ws.write('a.md', 'We ship the new tool quite soon.\n');
  await propose('We ship in *May*.');
  await accept.waitFor();
  r.ws.write('a.md', 'We ship the new tool soon.\n');
  await r.cards.getByText('changed since the proposal was written').waitFor();
  assert.equal(await accept.count(), 0);
  await press(r.cards, 'Reject');
  await r.card('Rejected this proposal').waitFor();
  await r.ws.sidenote('send');
  assert.match(await r.ws.sidenote('pull'), /Rejected this proposal.*We ship in \*May\*/);

  await propose('We ship in June.');
  await press(r.cards, 'Accept');
  await r.counts(0);
  await r.ws.sidenote('reopen', r.ids[0]);
  await r.card('The edit has been made').waitFor();
  assert.doesNotMatch(await r.cards.innerText(), /proposes|Accept/);
  await press(r.cards, 'Undo edit');
  await reads(r, 'a.md', 'We ship the new tool soon.\n');
});
