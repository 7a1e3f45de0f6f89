// Next.js with its default bundler: addresses of client and server components, and hot reload through the proxy.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addressOf, shareAppBrowser, startNext } from './support/dev-server.js';
import { eventually } from './support/index.js';

const review = shareAppBrowser();
const [PAGE, COUNTER] = ['app/(shop)/page.jsx', 'app/Counter.jsx'];

const FILES = {
  'app/layout.jsx': 'export default ({ children }) => <html lang="en"><body>{children}</body></html>;\n',
  [PAGE]: `import Counter from '../Counter.jsx';

export default async function Page() {
  return (
    <main>
      <h1>{'Bread'.toUpperCase()}</h1>
      <p>Baked at dawn</p>
      <p>{'Rye'.toLowerCase()}</p>
      <p>{'Oat'.toLowerCase()}</p>
      <Counter />
    </main>
  );
}
`,
  [COUNTER]: `'use client';
import { useEffect, useState } from 'react';

export default function Counter() {
  const [count, setCount] = useState(0);
  useEffect(() => setCount(1), []);
  return (
    <div>
      <b>{count}</b>
      <b>{count + 10}</b>
      <p>Add a loaf</p>
      <button onClick={() => setCount(count + 1)}>More</button>
    </div>
  );
}
`,
};

test('Next.js: from a mark to a hot reload', async (t) => {
  const { ws, target } = await startNext(t, FILES);
  await eventually(async () => assert.ok((await fetch(target)).ok), { timeout: 120_000 }); // It compiles on demand.
  const r = await review(t, ws, target);
  await r.frame.getByText('11').waitFor({ timeout: 60_000 });
  await r.frame.getByRole('button').click();

  // Each has a twin in its file, so only a position can give its address.
  for (const [text, file, source] of [
    ['12', COUNTER, '<b>{count + 10}'],
    ['oat', PAGE, "<p>{'Oat'"],
  ]) {
    await r.pick(r.frame.getByText(text, { exact: true }));
    await r.save(text);
    const { page } = (await ws.list()).find(({ comment }) => comment === text);
    assert.deepEqual([page.address, page.addressKind], [addressOf(ws, file, source), 'react']);
  }

  for (const [text, word, wording] of [
    ['Add a loaf', 'loaf', 'bun'],
    ['Baked at dawn', 'dawn', 'noon'],
  ]) {
    await r.suggest(r.frame.getByText(text), word, wording);
    await ws.sidenote('apply', (await ws.list()).find(({ after }) => after === wording).id);
    await r.frame.getByText(text.replace(word, wording)).waitFor({ timeout: 60_000 });
  }
  assert.equal(await r.frame.locator('b').first().textContent(), '2', 'the app was reloaded');
});
