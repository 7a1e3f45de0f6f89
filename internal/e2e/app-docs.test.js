// A docs site under review, served by its own generator. A comment on it is a comment on its Markdown.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addressOf, shareAppBrowser, startAstro, startMkDocs } from './support/dev-server.js';
import { createWorkspace, eventually } from './support/index.js';

const review = shareAppBrowser();

const BODY = `It's a "small" tool that runs
on **one** machine, and on one port.

## Linux

Restart the service.

- Open the [firewall](https://example.com/) first
- Check the log

## Windows

Restart the service.

| Flag | Meaning |
| --- | --- |
| \`-q\` | Say nothing |
`;

/** Comments on each of some elements, and checks that it stands at some text of `file`, or nowhere. */
async function expectAddresses(r, ws, file, cases) {
  for (const [n, [element, source]] of cases.entries()) {
    await r.pick(element);
    await r.save(`Note ${n}`);
    const { page } = (await ws.list()).find(({ comment }) => comment === `Note ${n}`);
    const expected = source && addressOf(ws, file, source);
    assert.equal(page.address, expected, source);
  }
}

/** Suggests a wording, applies it, and checks what the file then has. */
async function expectEdit(r, ws, file, [element, words, wording], [from, to]) {
  const expected = ws.read(file).replace(from, to);
  await r.suggest(element, words, wording);
  await ws.sidenote('apply', '--all');
  assert.equal(ws.read(file), expected);
}

test('MkDocs', async (t) => {
  const file = 'docs/guide/install.md';
  const text = `# Install\n\n${BODY}\n!!! note "Take care"\n\n    Keep a copy first.\n\n=== "Shell"\n\n    Run the script.\n`;
  const ws = createWorkspace(t, {
    'mkdocs.yml':
      'site_name: Install\ntheme: {name: mkdocs, highlightjs: false}\nmarkdown_extensions: [admonition, pymdownx.tabbed, toc: {permalink: true}]\n',
    'docs/index.md': '# Home\n',
    [file]: text,
    'docs/old/install.md': text,
    'README.md': text,
  });
  const r = await review(t, ws, `${await startMkDocs(t, ws)}/guide/install/`);
  const main = r.frame.locator('[role=main]');
  await expectAddresses(r, ws, file, [
    [main.locator('h1'), 'Install'],
    [main.getByText('tool that runs'), "It's a"],
    [main.getByText('Restart the service.').last(), 'Restart the service.\n\n|'],
    [main.getByRole('link', { name: 'firewall' }), 'firewall'],
    [main.getByText('Say nothing'), 'Say nothing'],
    [main.getByText('Keep a copy'), 'Keep a copy'],
    [r.frame.locator('footer p'), undefined],
  ]);
  const { page } = (await ws.list()).find(({ comment }) => comment === 'Note 2');
  assert.equal(page.context, 'under “Windows”, before “Flag”');
  await expectEdit(
    r,
    ws,
    file,
    [main.getByText('Run the script'), 'script', 'set_up_ <script>'],
    ['script', 'set_up\\_ &lt;script>'],
  );
});

test('Starlight', async (t) => {
  const file = 'src/content/docs/guide/install.mdx';
  const { ws, target } = await startAstro(t, {
    'astro.config.mjs': `import starlight from '@astrojs/starlight';
const sidebar = [{ label: 'Getting started', slug: 'guide/install' }];
export default { integrations: [starlight({ title: 'Tool', pagefind: false, sidebar })] };\n`,
    'src/content.config.js': `import { defineCollection } from 'astro:content';
import { docsLoader } from '@astrojs/starlight/loaders';
import { docsSchema } from '@astrojs/starlight/schema';
export const collections = { docs: defineCollection({ loader: docsLoader(), schema: docsSchema() }) };\n`,
    [file]: `---\ntitle: Getting started\n---\n\nimport { Aside } from '@astrojs/starlight/components';\n\n${BODY}\n<Aside>\n  Keep a copy first.\n</Aside>\n`,
  });
  const address = `${target}/guide/install/`;
  await eventually(async () => assert.ok((await fetch(address)).ok), { timeout: 120_000 }); // It compiles on demand.
  const r = await review(t, ws, address);
  // Starlight's own elements complain when a screenshot copies them without their children.
  r.page.errors = Object.defineProperty([], 'push', { value: (error) => assert.match(error.stack, /snapdom/) });
  const main = r.frame.getByRole('main');
  await expectAddresses(r, ws, file, [
    [main.locator('h1'), 'Getting started'],
    [main.getByRole('heading', { name: 'Linux' }), 'Linux'],
    [main.getByText('Restart the service.').first(), 'Restart'],
    [main.getByText('Check the log'), 'Check the log'],
    [main.getByText('Keep a copy'), 'Keep a copy'],
  ]);
  const paragraph = main.getByText('tool that runs');
  await expectEdit(
    r,
    ws,
    file,
    [paragraph, 'It’s a “small” tool', 'It’s a “tiny” {tool}'],
    ['"small" tool', '"tiny" \\{tool\\}'],
  );
  await main.getByText('“tiny” {tool}').waitFor({ timeout: 60_000 });
});
