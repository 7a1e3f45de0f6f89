// Helix, with the configuration that the docs give, in a terminal.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createWorkspace, eventually, REPO, waitFor } from './support/index.js';

test('Helix shows a suggestion, applies it, and has the server open the browser', async (t) => {
  const workspace = createWorkspace(t, { 'plan.md': '# Plan\n\n😀 We ship on Monday.\n' });
  const browser = path.join(workspace.scratch, 'browser');
  workspace.write(browser, '#!/bin/sh\necho "$1" > "$0.url"\n', { mode: 0o755 });
  workspace.write(
    path.join(workspace.env.XDG_CONFIG_HOME, 'helix/languages.toml'),
    readFileSync(path.join(REPO, 'editors/helix/languages.toml')),
  );
  await workspace.sidenote('add', 'plan.md', '--quote', 'Monday', '--suggest', 'Friday');

  const options = { cwd: workspace.root, env: { ...workspace.env, BROWSER: browser }, encoding: 'utf8' };
  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', path.join(workspace.scratch, 'tmux'), ...args], options);
  tmux('new', '-d', '-x', '200', '-y', '30', 'hx', 'plan.md:3:15');
  workspace.onClose(() => tmux('kill-server'));
  const shows = (pattern) => eventually(() => assert.match(tmux('capture-pane', '-p'), pattern));
  const type = (...keys) => tmux('send-keys', ...keys);

  await shows(/suggests “Friday”/);
  type('Space', 'a');
  await shows(/Apply suggestion: “Friday”/);
  type('Enter');
  await shows(/We ship on Friday\./);
  assert.equal((await workspace.list()).length, 1);
  type(':write', 'Enter');
  await eventually(async () => assert.deepEqual(await workspace.list(), []));
  assert.equal(workspace.read('plan.md'), '# Plan\n\n😀 We ship on Friday.\n');

  type(':sh sidenote add "%{buffer_name}" --line %{cursor_line} -m Sure', 'Enter');
  await eventually(async () => assert.equal((await workspace.list())[0]?.anchor.line, 3));

  type(':lsp-workspace-command sidenote.openPreview', 'Enter');
  const url = await waitFor(
    'the browser',
    () => existsSync(`${browser}.url`) && workspace.read(`${browser}.url`).trim(),
  );
  assert.match(url, /plan\.md/);
  assert.equal((await fetch(url)).status, 200);

  for (const file of ['guide.mdx', 'main.py']) {
    workspace.write(file, 'text\n');
    await workspace.sidenote('add', file, '--line', '1', '-m', `About ${file}`);
    type(`:open ${file}`, 'Enter');
    await shows(new RegExp(`About ${file}`));
  }
});
