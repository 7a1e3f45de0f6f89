// The Neovim plugin's own commands and habits. loop.test.js has it working with the browser.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describe, test } from 'node:test';
import { openPullRequest } from './support/github.js';
import { createWorkspace, eventually, REPO, USER, waitFor } from './support/index.js';
import { NEOVIMS, Neovim } from './support/neovim.js';

const PLAN = '# The plan\n\n日本 We ship **on** Monday 😀, whatever happens.\n\n- one item\n- another item\n';

for (const program of NEOVIMS) {
  describe(program, () => {
    async function edit(t, options) {
      const workspace = createWorkspace(t, { 'plan.md': PLAN, 'main.py': 'print(1)\n' });
      const nvim = await Neovim.start(workspace, program, 'plan.md', options);
      const underlines = (...texts) =>
        eventually(async () => {
          const diagnostics = await nvim.diagnostics();
          assert.deepEqual(
            diagnostics.map(({ text }) => text),
            texts,
          );
          return diagnostics;
        });
      return { workspace, nvim, underlines };
    }

    test('approves, and the end of a run fits the command line', async (t) => {
      const { workspace, nvim } = await edit(t);
      await nvim.attached();
      await nvim.keys(':Sidenote approve Go on<CR>');
      await nvim.message(/Approved plan.md/);
      const { verdict, message } = JSON.parse(await workspace.sidenote('pull'));
      assert.deepEqual([verdict, message], ['approved', 'Go on']);
      await nvim.lua('vim.notify = builtin_notify');
      await workspace.sidenote('done', '-m', `Done.\n${'日本語 and more. '.repeat(20)}`);
      const shown = await waitFor('the message', () =>
        nvim.lua("return vim.fn.execute('messages'):match('Sidenote: The agent says[^\\n]*')"),
      );
      assert.match(shown, /Done\. 日本語.*:Sidenote more/);
      assert.ok(await nvim.lua('return vim.fn.strdisplaywidth(arg) <= vim.v.echospace', shown));
    });

    test('comments, suggests, replies, resolves and sends, with ranges', async (t) => {
      const { workspace, nvim, underlines } = await edit(t);
      await nvim.keys('3G0fMvf,h:Sidenote comment Too | "soon"<CR>');
      await underlines('Monday 😀');
      await nvim.keys('gg:Sidenote comment<CR>');
      await nvim.answer('Which plan?');
      await nvim.keys(':5,6Sidenote comment Both<CR>');
      await underlines('The plan', 'Monday 😀', 'one item\n- another item');
      await nvim.keys('3G0fwve<Cmd>Sidenote suggest<CR>');
      assert.equal((await nvim.answer('whatever else')).default, 'whatever');
      await underlines('The plan', 'Monday 😀', 'whatever', 'one item\n- another item');

      await nvim.keys('3G0:Sidenote reply Agreed<CR>');
      await waitFor('a choice of two', async () => (await nvim.lua('return menu'))?.length === 2);
      await nvim.lua('choose(1)');
      await nvim.keys('gg:Sidenote resolve<CR>');
      await underlines('Monday 😀', 'whatever', 'one item\n- another item');
      const [monday, suggestion] = await workspace.list();
      assert.deepEqual(
        [monday.comment, monday.replies[0].comment, suggestion.after],
        ['Too | "soon"', 'Agreed', 'whatever else'],
      );

      await nvim.keys(':Sidenote send<CR>');
      await nvim.message(/Sent 3 comments/);
      await workspace.sidenote('pull');
      await workspace.sidenote('fail', 'out of time');
      await nvim.message(/failed.*out of time/);
      await nvim.keys(':%Sidenote resolve<CR>');
      await underlines();
    });

    test('applies all suggestions as one undo step, apart from what was typed', async (t) => {
      const { workspace, nvim, underlines } = await edit(t);
      await workspace.sidenote('add', 'plan.md', '--quote', 'on Monday', '--suggest', 'on Friday');
      await workspace.sidenote('add', 'plan.md', '--quote', 'another', '--suggest', 'a second');
      await nvim.keys('ggA!<Esc>:Sidenote apply all<CR>');
      const typed = PLAN.replace('plan', 'plan!');
      await eventually(async () =>
        assert.equal(await nvim.text(), typed.replace('Monday', 'Friday').replace('another', 'a second')),
      );
      await underlines();
      await nvim.keys('u');
      await eventually(async () => assert.equal((await nvim.diagnostics()).length, 2));
      assert.equal(await nvim.text(), typed);
    });

    test('resolves a removal and the suggestion beside it on saving, unless they were undone', async (t) => {
      const { workspace, nvim, underlines } = await edit(t);
      const list = '# List\n\n- one\n- two\n\nLast para.\n';
      workspace.write('a.md', list);
      await workspace.sidenote('add', 'a.md', '--line', '3', '--remove');
      await workspace.sidenote('add', 'a.md', '--line', '4', '--suggest', 'deux');
      await nvim.keys(':edit a.md<CR>');
      await underlines('one', 'two');
      await nvim.keys(':Sidenote apply all<CR>');
      await underlines();
      await nvim.keys('u');
      await underlines('one', 'two');
      await nvim.keys('<C-r>:write<CR>');
      await eventually(async () => assert.deepEqual(await workspace.list(), []));
      assert.equal(workspace.read('a.md'), list.replace('one\n- two', 'deux'));
    });

    for (const command of ['saveas', 'file']) {
      test(`:${command} leaves the comments with the old file`, async (t) => {
        const { workspace, nvim, underlines } = await edit(t);
        await workspace.sidenote('add', 'plan.md', '--quote', 'another', '-m', 'Old');
        await underlines('another');
        await nvim.keys(`:${command} z.md<CR>`);
        await underlines();
        await nvim.keys(':write<CR>gg:Sidenote comment New<CR>');
        await underlines('The plan');
        await nvim.keys(':split plan.md<CR>');
        await underlines('another');

        // Reloading the renamed buffer must not end the server's view of the old file's new buffer.
        workspace.write('z.md', `Preface.\n\n${PLAN}`);
        await waitFor('the reload', () => nvim.lua("return vim.fn.getbufline('z.md', 1)[1] == 'Preface.'"));
        await nvim.keys('ggOMine.<CR><Esc>Gk:Sidenote comment Typed<CR>');
        await underlines('one item', 'another');
      });
    }

    test(':saveas over a file with comments takes those, and gives none to the old name', async (t) => {
      const { workspace, nvim, underlines } = await edit(t);
      workspace.write('z.md', PLAN);
      await workspace.sidenote('add', 'z.md', '--quote', 'another', '-m', 'Hm');
      const files = () =>
        nvim.lua(
          'return vim.tbl_map(function(d) return vim.fs.basename(vim.fn.bufname(d.bufnr)) end, vim.diagnostic.get())',
        );
      await eventually(async () => assert.deepEqual(await files(), ['z.md']));
      await nvim.keys(':saveas! z.md<CR>');
      await underlines('another');
      assert.deepEqual(await files(), ['z.md']);
    });

    test('refuses an edit that was built before the latest keystroke', async (t) => {
      const { workspace, nvim, underlines } = await edit(t);
      const id = await workspace.sidenote('add', 'plan.md', '--quote', 'another', '--suggest', 'a second');
      await underlines('another');
      // The keystroke comes while the edit is on its way.
      await nvim.lua(
        `local handlers = require('sidenote.client').get(0).handlers
        local apply = handlers['workspace/applyEdit']
        handlers['workspace/applyEdit'] = function(...)
          vim.api.nvim_buf_set_lines(0, 0, 0, true, { 'Typed just then.' })
          return apply(...)
        end
        require('sidenote.client').execute(0, 'apply', { id = arg })`,
        id,
      );
      await nvim.message(/not applied.*try again/);
      assert.equal(await nvim.text(), `Typed just then.\n${PLAN}`);
      await underlines('another');
    });

    test('reloads what the agent changed, unless there are unsaved edits', async (t) => {
      const { workspace, nvim, underlines } = await edit(t);
      const id = await workspace.sidenote('add', 'plan.md', '--quote', 'another', '-m', 'Hm');
      await underlines('another');
      workspace.write('plan.md', `Preface.\n\n${PLAN}`);
      await eventually(async () => assert.equal((await underlines('another'))[0].line, 8));

      await nvim.keys('ggIMine. <Esc>');
      await waitFor('the edit', () => nvim.lua('return vim.bo.modified'));
      workspace.write('plan.md', PLAN);
      await workspace.sidenote('reply', id, `@[You](mailto:${USER.email}) done`, '--as', 'agent');
      await nvim.message(/mentioned you at plan.md:8/);
      assert.equal(await nvim.text(), `Mine. Preface.\n\n${PLAN}`);
    });

    test('lists comments of every file, and joins a file of any type at its first comment', async (t) => {
      const { workspace, nvim, underlines } = await edit(t);
      await nvim.attached();
      await nvim.keys(':edit main.py<CR>');
      await waitFor('main.py', () => nvim.lua("return vim.bo.filetype == 'python'"));
      assert.equal(await nvim.lua('return #vim.lsp.get_clients({ bufnr = 0 })'), 0);
      await workspace.sidenote('add', 'main.py', '--quote', '1', '-m', 'Why one?');
      await underlines('1');
      await nvim.attached();

      workspace.write('unopened/a.md', 'Some text.\n');
      await workspace.sidenote('add', 'unopened/a.md', '--quote', 'text', '-m', 'Which?');
      await eventually(async () => {
        const items = await nvim.lua(`vim.cmd('Sidenote list')
          return vim.tbl_map(function(i) return { vim.fs.basename(vim.fn.bufname(i.bufnr)), i.lnum, i.col, i.text } end, vim.fn.getqflist())`);
        assert.deepEqual(items, [
          ['main.py', 1, 7, `${USER.name}: Why one?`],
          ['a.md', 1, 6, `${USER.name}: Which?`],
        ]);
      });

      for (const file of ['guide.mdx', 'notes.no-such-type']) {
        workspace.write(file, 'Text.\n');
        await nvim.lua(`vim.cmd.cclose() vim.cmd.edit('${file}')`);
        await nvim.attached();
      }
    });

    test('applies a free-text comment with the agent command, and cancels one', async (t) => {
      const script = `const { comment, source } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
        if (comment === 'Shout') console.log(source.toUpperCase());
        else { require('fs').writeFileSync(comment, ''); setInterval(() => {}, 1000); }`;
      const { workspace, nvim, underlines } = await edit(t, { agent_command: [process.execPath, '-e', script] });
      const started = `${workspace.scratch}/started`;
      await workspace.sidenote('add', 'plan.md', '--quote', 'The plan', '-m', started);
      await workspace.sidenote('add', 'plan.md', '--quote', 'another', '-m', 'Shout');
      const [endless, shout] = await underlines('The plan', 'another');
      await nvim.codeAction(shout, /^Ask the agent/);
      await underlines('The plan');
      assert.equal(await nvim.text(), PLAN.replace('another item', 'ANOTHER ITEM'));

      await nvim.codeAction(endless, /^Ask the agent/);
      const working = () => nvim.lua('return next(vim.lsp.get_clients()[1].progress.pending) ~= nil');
      await waitFor('the agent to start', async () => existsSync(started) && (await working()));
      await nvim.keys(':Sidenote cancel<CR>');
      await waitFor('the agent to stop', async () => !(await working()));
    });

    test("pulls a pull request's review onto unsaved text, and applies its suggestion", async (t) => {
      const workspace = createWorkspace(t, { 'main.py': 'print(1)\n' });
      const { hub, pull } = await openPullRequest(workspace, { 'main.py': 'print(1)\nprint(2)\n' });
      hub.comment(pull, 'bob', { path: 'main.py', line: 2, body: 'Three?\n```suggestion\nprint(3)\n```' });
      hub.review(pull, 'bob', 'APPROVED', 'Nice.');
      const nvim = await Neovim.start(workspace, program, 'main.py');
      await nvim.keys('ggO# Unsaved<Esc>:Sidenote pull<CR>');
      await nvim.message(/1 new thread[\s\S]*bob approved: “Nice.”/);
      await nvim.keys(':Sidenote hand<CR>');
      await nvim.message(/Handed 1 thread/);
      const diagnostic = await waitFor('the thread', async () => (await nvim.diagnostics())[0]);
      assert.deepEqual([diagnostic.line, diagnostic.text], [3, 'print(2)']);
      await nvim.codeAction(diagnostic, /^Apply/);
      await eventually(async () => assert.equal(await nvim.text(), '# Unsaved\nprint(1)\nprint(3)\n'));
      await nvim.keys(':Sidenote diff main<CR>');
      await nvim.message(/\?file=main.py&diff=base:main#token=/);
    });

    const health = (nvim) =>
      nvim.lua(`vim.cmd('checkhealth sidenote'); return table.concat(vim.fn.getline(1, '$'), '\\n')`);

    test('has completion, help and a health check', async (t) => {
      const { workspace, nvim } = await edit(t);
      const complete = (line) => nvim.lua("return vim.fn.getcompletion(arg, 'cmdline')", line);
      assert.deepEqual(await complete("'<,'>Sidenote re"), ['reply', 'resolve']);
      assert.deepEqual(await complete('Sidenote send '), ['comment', 'file']);
      await nvim.keys(':Sidenote frob<CR>');
      await nvim.message(/no command "frob"/);

      await nvim.lua(
        "vim.fn.writefile(vim.fn.readfile(arg), 'sidenote.txt'); vim.cmd.helptags('.')",
        `${REPO}/editors/nvim/doc/sidenote.txt`,
      );
      for (const name of await complete('Sidenote '))
        assert.match(workspace.read('tags'), new RegExp(`^:Sidenote-${name}\t`, 'm'));
      assert.doesNotMatch(await health(nvim), /ERROR|WARNING/);
    });

    test('says how to get a missing binary', async (t) => {
      const { nvim } = await edit(t, { cmd: ['no-such-sidenote', 'lsp'] });
      await nvim.keys(':Sidenote preview<CR>');
      await nvim.message(/no-such-sidenote was not found.*make install/);
      assert.match(await health(nvim), /ERROR no-such-sidenote was not found/);
    });
  });
}
