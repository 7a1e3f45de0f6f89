import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { eventually } from './wait.js';
import { REPO } from './workspace.js';

// On a busy machine the editor is drawn long before its extensions run.
export const START_TIMEOUT_MS = 120_000;

const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'comments.openView': 'never',
  'remote.autoForwardPorts': false,
  'editor.minimap.enabled': false,
};

/** VS Code in a browser tab (code-server), with the extension that `make vsix` built. */
export class VSCode {
  /** `settings` are the machine's. The editor ends when the workspace closes. */
  static async start(workspace, browser, file, settings = {}) {
    const code = new VSCode();
    const tools = path.join(process.env.SIDENOTE_TOOLS, 'code-server');
    code.data = path.join(workspace.scratch, 'code');
    code.#writeSettings('User', QUIET);
    code.configure(settings);
    // The package's own wrapper would take whichever node is on PATH.
    const run = (...args) =>
      workspace.spawn(
        path.join(tools, 'bin/node'),
        [path.join(tools, 'share/code-server/out/node/entry.js'), '--user-data-dir', code.data, ...args],
        { detached: true, env: { EXTENSIONS_GALLERY: '{}' } },
      );
    const installed = await run('--install-extension', path.join(REPO, 'build/sidenote.vsix')).exited;
    assert.equal(installed.code, 0, installed.stderr);
    const off = ['telemetry', 'update-check', 'workspace-trust', 'getting-started-override'];
    const server = run('--bind-addr', '127.0.0.1:0', '--auth', 'none', ...off.map((name) => `--disable-${name}`));
    const [, address] = await server.printed(/HTTP server listening on (\S+)\s/, { timeout: START_TIMEOUT_MS });

    const url = new URL(address);
    url.searchParams.set('folder', workspace.root);
    url.searchParams.set(
      'payload',
      JSON.stringify([['openFile', `vscode-remote://${url.host}${workspace.path(file)}`]]),
    );
    code.context = await browser.newContext({ viewport: { width: 1400, height: 800 } });
    workspace.onClose(() => code.context.close());
    code.page = await code.context.newPage();
    await code.page.goto(url.href, { timeout: START_TIMEOUT_MS });
    await code.page.locator('.monaco-editor .view-line').first().waitFor({ timeout: START_TIMEOUT_MS });
    return code;
  }

  #writeSettings(scope, settings) {
    mkdirSync(path.join(this.data, scope), { recursive: true });
    writeFileSync(path.join(this.data, scope, 'settings.json'), JSON.stringify(settings));
  }

  /** Replaces the machine's settings. */
  configure(settings) {
    this.#writeSettings('Machine', settings);
  }

  /** Types into the quick input, waits for the first row to read `row`, and accepts it. */
  async #quickInput(text, row) {
    await eventually(async () => {
      await this.page.keyboard.press('F1');
      await this.page.locator('.quick-input-box input').fill(text, { timeout: 2000 });
      await this.page
        .locator('.quick-input-list .monaco-list-row.focused', { hasText: row })
        .waitFor({ timeout: 3000 });
    });
    await this.page.keyboard.press('Enter');
  }

  command(title) {
    return this.#quickInput(`>${title}`, title);
  }

  open(file) {
    return this.#quickInput(file, file);
  }

  /** Puts the cursor at a line and column, which count from 1. */
  async goTo(line, column) {
    await this.#quickInput(`:${line}:${column}`, `${line}`);
    await this.page.locator('.statusbar', { hasText: `Ln ${line},` }).waitFor();
  }

  /** Opens the quick fixes at the cursor, which must include `title`, and gives their rows. */
  async quickFixes(title) {
    const rows = this.page.locator('.action-widget .monaco-list-row');
    await eventually(async () => {
      await this.page.keyboard.press('Control+.');
      await rows.filter({ hasText: title }).first().waitFor({ timeout: 2000 });
    });
    return rows;
  }

  async quickFix(title) {
    const rows = await this.quickFixes(title);
    await eventually(async () => {
      if (await rows.and(this.page.locator('.focused')).filter({ hasText: title }).count()) return;
      await this.page.keyboard.press('ArrowDown');
      throw new Error(`${title} is not focused`);
    });
    await this.page.keyboard.press('Enter');
  }

  notification(text) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  /** Waits until the status bar counts `n` open comments. */
  counts(n, options) {
    const item = this.page.locator('[id="sidenote-lsp.sidenote.sidenote.count"]');
    if (n === 0) return item.waitFor({ state: 'hidden', ...options });
    return item.getByText(String(n), { exact: true }).waitFor(options);
  }
}
