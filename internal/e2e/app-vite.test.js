// Real Vite dev servers: a mark in the browser, its diagnostic in the source file, the quick fix, and the hot reload.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addressOf, shareAppBrowser, startVite } from './support/dev-server.js';
import { createWorkspace, eventually } from './support/index.js';
import { NEOVIMS, Neovim } from './support/neovim.js';
import { sourceOf } from './support/review-page.js';

const review = shareAppBrowser();

// Each app shows the same page. It lives in a subfolder, where the dev server's paths are not the workspace's.
const FRAMEWORKS = {
  react: {
    plugin: "import plugin from '@vitejs/plugin-react'",
    dependencies: ['react-dom/client'],
    main: `import { createRoot } from 'react-dom/client';
import App from './App.jsx';
createRoot(document.getElementById('app')).render(<App />);`,
    type: 'jsx',
    app: `import { useState } from 'react';
import Action from './Action.jsx';

export default function App() {
  const [count, setCount] = useState(0);
  return (
    <section>
      <h1>Fresh bread daily</h1>
      <p className="count" onClick={() => setCount(count + 1)}>Loaves: {count}</p>
      <Action>Order now</Action>
    </section>
  );
}
`,
    action: 'export default function Action({ children }) {\n  return <button type="button">{children}</button>;\n}\n',
  },
  vue: {
    plugin: "import plugin from '@vitejs/plugin-vue'",
    dependencies: ['vue'],
    main: "import { createApp } from 'vue';\nimport App from './App.vue';\ncreateApp(App).mount('#app');",
    type: 'vue',
    app: `<script setup>
import { ref } from 'vue';
import Action from './Action.vue';
const count = ref(0);
</script>

<template>
  <section>
    <h1>Fresh bread daily</h1>
    <p class="count" @click="count++">Loaves: {{ count }}</p>
    <Action>Order now</Action>
  </section>
</template>
`,
    action: '<template>\n  <button type="button"><slot /></button>\n</template>\n',
  },
  svelte: {
    plugin: "import { svelte as plugin } from '@sveltejs/vite-plugin-svelte'",
    dependencies: [],
    main: "import { mount } from 'svelte';\nimport App from './App.svelte';\nmount(App, { target: document.getElementById('app') });",
    type: 'svelte',
    app: `<script>
  import Action from './Action.svelte';
  let count = $state(0);
</script>

<section>
  <h1>Fresh bread daily</h1>
  <p class="count" onclick={() => count++}>Loaves: {count}</p>
  <Action>Order now</Action>
</section>
`,
    action:
      '<script>\n  let { children } = $props();\n</script>\n\n<button type="button">{@render children()}</button>\n',
  },
};

for (const [name, { plugin, dependencies, main, type, app, action }] of Object.entries(FRAMEWORKS)) {
  test(`${name}: from a mark to a hot reload`, async (t) => {
    const [APP, ACTION] = [`web/src/App.${type}`, `web/src/Action.${type}`];
    const entry = `src/main.${type === 'jsx' ? 'jsx' : 'js'}`;
    const ws = createWorkspace(t, {
      'web/index.html': `<!doctype html><title>Bakery</title><div id="app"></div><script type="module" src="/${entry}"></script>`,
      [`web/${entry}`]: main,
      [APP]: app,
      [ACTION]: action,
      // The same words elsewhere, so that no address can come from a search for them.
      'legacy/page.html': '<h1>Fresh bread daily</h1><button>Order now</button>',
    });
    const r = await review(t, ws, await startVite(ws, 'web', plugin, dependencies));
    const [body, button] = [r.frame.locator('body'), r.frame.getByRole('button', { name: /^Order/ })];
    await button.waitFor({ timeout: 45_000 });
    await body.evaluate(() => {
      window.neverReloaded = true;
    });
    const commented = async (element, comment) => {
      await r.pick(element);
      await r.save(comment);
      return (await ws.list()).find((thread) => thread.comment === comment);
    };

    const count = await commented(r.frame.locator('.count'), 'Show a basket');
    assert.deepEqual([count.page.address, count.page.addressKind], [addressOf(ws, APP, '<p '), name]);
    assert.equal((await commented(button, 'Make it green')).page.address, addressOf(ws, APP, '<Action>'));
    await r.suggest(r.frame.locator('h1'), 'daily', 'every morning');
    await r.pick(button);
    await r.page.getByRole('radio', { name: 'Suggest' }).check();
    await r.page.getByRole('textbox', { name: 'Suggested wording' }).fill('Order today');
    await r.save();

    const nvim = await Neovim.start(ws, NEOVIMS.at(-1), APP);
    const diagnostics = await eventually(async () => {
      const found = await nvim.diagnostics();
      assert.deepEqual(
        found.map(({ text }) => text),
        ['daily', sourceOf(ws, count), '<Action>Order now</Action>', 'Order now'],
      );
      return found;
    });
    await nvim.codeAction(diagnostics[0], /^Apply/);
    await eventually(async () => assert.match(await nvim.text(), /every morning/));
    await nvim.keys(':wq<CR>');
    await r.frame.getByText('Fresh bread every morning').waitFor();
    await ws.sidenote('apply', diagnostics[3].id);
    await r.frame.getByText('Order today').waitFor();
    assert.equal(ws.read(APP), app.replace('daily', 'every morning').replace('Order now', 'Order today'));

    // Lines move, and an element of the same kind takes the marked one's position.
    ws.write(APP, `\n\n${ws.read(APP).replace('<p ', '<p>Baked at dawn</p>\n<p ')}`);
    await r.frame.getByText('Baked at dawn').waitFor();
    for (const [selector, start] of [
      ['p:not(.count)', '<p>Baked'],
      ['.count', '<p '],
      ['section', '<section'],
    ]) {
      await r.ready();
      await r.frame.locator(selector).dispatchEvent('contextmenu');
      await r.save(selector);
      const thread = (await ws.list()).find(({ comment }) => comment === selector);
      assert.equal(thread.page.address, addressOf(ws, APP, start));
    }
    assert.doesNotMatch(await r.card('Show a basket').textContent(), /Orphaned/);
    assert.ok(await body.evaluate(() => window.neverReloaded), 'the app was reloaded');

    await ws.sidenote('send');
    const mark = JSON.parse(await ws.sidenote('pull')).marks.find(({ id }) => id === count.id);
    assert.deepEqual([mark.route, mark.address, mark.orphaned], ['/', addressOf(ws, APP, '<p '), false]);
  });
}

for (const [name, { plugin, dependencies, main, type, app, action }] of Object.entries(FRAMEWORKS)) {
  test(`${name}: a suggestion never rewrites a comparison or an attribute that is not shown`, async (t) => {
    const shown = (code) => (name === 'vue' ? `{{ ${code} }}` : `{${code}}`);
    const source = app
      .replace(/(import Action.*\n)/, "$1const [status, label, plan] = atob('QWN0aXZlIERlbGV0ZSBHb2xk').split(' ');\n")
      .replace(
        '<h1>',
        `<h2>${shown("status === 'Active' ? status : 'Paused'")}</h2><h3>${shown('plan')}</h3><h3>Gold</h3><h1>`,
      )
      .replace('<Action>Order now', `<Action kind="Delete">${shown('label')}`);
    const [file, entry] = [`web/src/App.${type}`, `src/main.${type === 'jsx' ? 'jsx' : 'js'}`];
    const ws = createWorkspace(t, {
      'web/index.html': `<!doctype html><div id="app"></div><script type="module" src="/${entry}"></script>`,
      [`web/${entry}`]: main,
      [file]: source,
      [`web/src/Action.${type}`]: action,
    });
    const r = await review(t, ws, await startVite(ws, 'web', plugin, dependencies));
    await r.frame.getByRole('button').waitFor({ timeout: 45_000 });
    for (const selector of ['h2', 'h3', 'button']) {
      await r.pick(r.frame.locator(selector).first());
      await r.page.getByRole('radio', { name: 'Suggest' }).check();
      await r.page.getByRole('textbox', { name: 'Suggested wording' }).fill('Other');
      await r.save();
    }
    const threads = await ws.list();
    assert.deepEqual(threads.map(({ before }) => before).sort(), ['Active', 'Delete', 'Gold']);
    for (const { id, before } of threads) {
      const { stdout, stderr } = await ws.run(['apply', id]);
      assert.match(stdout + stderr, /may come from data or code/, before);
    }
    assert.equal(ws.read(file), source);
    assert.equal(await r.page.getByRole('button', { name: 'Accept' }).count(), 0);
  });
}
