import { execFile } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { waitFor } from './wait.js';
import { REPO } from './workspace.js';

export const NEOVIMS = ['nvim-0.11', 'nvim-0.12'];

/** The init.lua of a person who has just installed the plugin. It records messages, and the pages that are opened. */
const init = (options) => `
vim.opt.runtimepath:prepend(${JSON.stringify(path.join(REPO, 'editors/nvim'))})
vim.o.swapfile = false
_G.opened, _G.messages = {}, {}
vim.ui.open = function(url) table.insert(opened, url); return {} end
_G.builtin_notify = vim.notify
vim.notify = function(message) table.insert(messages, message) end
vim.ui.input = function(prompt, answer) _G.prompt, _G.answer = prompt, answer end
vim.ui.select = function(items, how, choose)
  _G.menu = vim.tbl_map(how.format_item, items)
  _G.choose = function(i) choose(items[i], i) end
end
require('sidenote').setup(vim.json.decode([==[${JSON.stringify(options)}]==]))
`;

/** A headless Neovim with the plugin, driven through its socket. */
export class Neovim {
  /** `options` go to the plugin's setup(). The editor ends when the workspace closes. */
  static async start(workspace, program, file, options = {}) {
    const nvim = new Neovim();
    const config = path.join(workspace.scratch, 'init.lua');
    writeFileSync(config, init(options));
    nvim.program = program;
    nvim.socket = path.join(workspace.scratch, 'nvim.sock');
    nvim.process = workspace.spawn(program, ['--clean', '-u', config, '--headless', '--listen', nvim.socket, file]);
    await waitFor('Neovim to listen', () => existsSync(nvim.socket));
    await waitFor('Neovim to start', () => nvim.lua('return vim.v.vim_did_enter == 1'));
    return nvim;
  }

  async #remote(...args) {
    const { stdout } = await promisify(execFile)(this.program, [
      '--clean',
      '--headless',
      '--server',
      this.socket,
      ...args,
    ]);
    return stdout;
  }

  /** Runs Lua statements, in which `arg` is the given value, and gives what they return. */
  async lua(code, arg = null) {
    const vimString = (text) => `'${text.replaceAll("'", "''")}'`;
    const chunk = `vim.json.encode({ (function(arg) ${code} end)(vim.json.decode(_A)) })`;
    const json = await this.#remote('--remote-expr', `luaeval(${vimString(chunk)}, ${vimString(JSON.stringify(arg))})`);
    return JSON.parse(json)[0];
  }

  /** Types keys, written as in a mapping. */
  keys(keys) {
    return this.#remote('--remote-send', keys);
  }

  attached() {
    return waitFor('the server to attach', () =>
      this.lua("return #vim.lsp.get_clients({ name = 'sidenote', bufnr = 0 }) > 0"),
    );
  }

  text() {
    return this.lua("return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\\n') .. '\\n'");
  }

  /** The current buffer's diagnostics in order, each with the text that it underlines. Lines count from 1. */
  diagnostics() {
    return this.lua(`return vim.tbl_map(function(d)
      local text = table.concat(vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {}), '\\n')
      return { id = d.code, line = d.lnum + 1, col = d.col, text = text, message = d.message, severity = vim.diagnostic.severity[d.severity] }
    end, require('sidenote.selection').comments(0))`);
  }

  /** Puts the cursor on a diagnostic, presses `gra`, and chooses the action whose title matches. */
  async codeAction({ line, col }, title) {
    await this.lua('_G.menu = nil; vim.api.nvim_win_set_cursor(0, arg)', [line, col]);
    await this.keys('gra');
    const menu = await waitFor('the menu of code actions', () => this.lua('return menu'));
    const index = menu.findIndex((item) => title.test(item));
    if (index < 0) throw new Error(`no action matches ${title}: ${menu.join('; ')}`);
    await this.lua('choose(arg)', index + 1);
  }

  /** Answers the next prompt, and gives what it asked. */
  async answer(text) {
    const prompt = await waitFor('a prompt', () => this.lua('return prompt'));
    await this.lua('_G.prompt = nil; answer(arg)', text);
    return prompt;
  }

  /** Waits for a message that matches, and gives it. */
  message(pattern) {
    return waitFor(`a message like ${pattern}`, async () =>
      (await this.lua('return messages')).find((m) => pattern.test(m)),
    );
  }

  /** Runs `:Sidenote preview`, and gives the address that Neovim was asked to open. */
  async preview() {
    await this.keys(':Sidenote preview<CR>');
    return waitFor('the preview to open', () => this.lua('return table.remove(opened)'));
  }
}
