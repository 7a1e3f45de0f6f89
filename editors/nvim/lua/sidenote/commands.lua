-- :Sidenote and its subcommands.
local client = require('sidenote.client')
local selection = require('sidenote.selection')

local M = {}

---@class sidenote.Call
---@field bufnr integer
---@field text string What follows the subcommand.
---@field invocation vim.api.keyset.create_user_command.command_args

--- Calls `use` with the text on the command line, else with what the person types at a prompt.
---@param call sidenote.Call
---@param prompt string
---@param default? string
---@param use fun(text: string)
local function ask(call, prompt, default, use)
  if call.text ~= '' then
    return use(call.text)
  end
  vim.ui.input({ prompt = prompt, default = default }, function(text)
    if text and text ~= (default or '') then
      use(text)
    end
  end)
end

--- Pins the selection first, since the buffer may be reloaded while the person types.
---@param call sidenote.Call
---@param use fun(selected: { range: lsp.Range, revision: string, quote: string, verbatim: boolean })
local function select(call, use)
  client.execute(call.bufnr, 'select', { range = selection.range(call.invocation) }, use)
end

---@param call sidenote.Call
---@param command string
local function on_comment(call, command)
  selection.choose(call.invocation, function(id)
    client.execute(call.bufnr, command, { id = id })
  end)
end

---@type table<string, fun(call: sidenote.Call)>
local subcommands = {}

--- The words that a subcommand takes. Those not listed take free text.
local WORDS = {
  apply = { 'all' },
  cancel = {},
  hand = {},
  list = {},
  more = {},
  preview = {},
  resolve = {},
  send = { 'comment', 'file' },
  share = {},
}

function subcommands.preview(call)
  client.execute(call.bufnr, 'openPreview', nil, function(opened)
    client.notify(opened.url)
  end)
end

function subcommands.diff(call)
  client.execute(call.bufnr, 'openChange', call.text ~= '' and { base = call.text } or nil, function(opened)
    client.notify(opened.url)
  end)
end

function subcommands.comment(call)
  select(call, function(selected)
    ask(call, 'Comment: ', nil, function(text)
      client.execute(call.bufnr, 'comment', { range = selected.range, revision = selected.revision, comment = text })
    end)
  end)
end

function subcommands.suggest(call)
  select(call, function(selected)
    if selected.verbatim and selected.quote:find('\n') then
      -- The prompt has one line, and would run them together.
      return client.notify('to suggest several lines of code, use the preview', vim.log.levels.WARN)
    end
    ask(call, 'Should read: ', selected.quote:gsub('\n', ' '), function(text)
      client.execute(call.bufnr, 'comment', { range = selected.range, revision = selected.revision, suggest = text })
    end)
  end)
end

function subcommands.reply(call)
  selection.choose(call.invocation, function(id)
    ask(call, 'Reply: ', nil, function(text)
      client.execute(call.bufnr, 'reply', { id = id, comment = text })
    end)
  end)
end

function subcommands.resolve(call)
  if call.invocation.range == 0 then
    return on_comment(call, 'resolve')
  end
  for _, comment in ipairs(selection.comments_here(call.invocation)) do
    client.execute(call.bufnr, 'resolve', { id = comment.code })
  end
end

function subcommands.apply(call)
  if call.text == 'all' then
    return client.execute(call.bufnr, 'applyAll')
  end
  on_comment(call, 'apply')
end

function subcommands.send(call)
  if call.text == 'comment' then
    return on_comment(call, 'send')
  end
  client.execute(call.bufnr, call.text == 'file' and 'sendFile' or 'send')
end

function subcommands.approve(call)
  client.execute(call.bufnr, 'approve', call.text ~= '' and { comment = call.text } or nil)
end

function subcommands.more()
  client.notify(client.last_long_message or 'no message was cut short')
end

function subcommands.share(call)
  client.execute(call.bufnr, 'share')
end

function subcommands.pull(call)
  if not call.text:match('^%d*$') then
    return client.notify(('"%s" is not the number of a pull request'):format(call.text), vim.log.levels.ERROR)
  end
  client.execute(call.bufnr, 'pullReview', call.text ~= '' and { number = tonumber(call.text) } or nil)
end

function subcommands.hand(call)
  client.execute(call.bufnr, 'handImported')
end

function subcommands.cancel()
  for _, server in ipairs(vim.lsp.get_clients({ name = 'sidenote' })) do
    for token in pairs(server.progress.pending) do
      server:notify('window/workDoneProgress/cancel', { token = token })
    end
  end
end

function subcommands.list()
  local items = vim.tbl_map(function(comment)
    return vim.diagnostic.toqflist({ comment })[1]
  end, selection.comments())
  if #items == 0 then
    return client.notify('no open comments')
  end
  local ours = vim.fn.getqflist({ title = 0 }).title == 'Sidenote'
  vim.fn.setqflist({}, ours and 'r' or ' ', { title = 'Sidenote', items = items })
  vim.cmd('botright copen')
end

---@return string[]
local function names()
  local list = vim.tbl_keys(subcommands)
  table.sort(list)
  return list
end

---@param invocation vim.api.keyset.create_user_command.command_args
function M.run(invocation)
  local name, text = invocation.args:match('^(%S*)%s*(.-)%s*$')
  name = name == '' and 'preview' or name
  if not subcommands[name] then
    return client.notify(('no command "%s": use %s'):format(name, table.concat(names(), ', ')), vim.log.levels.ERROR)
  end
  if text ~= '' and WORDS[name] and not vim.list_contains(WORDS[name], text) then
    return client.notify(('%s does not take "%s"'):format(name, text), vim.log.levels.ERROR)
  end
  subcommands[name]({ bufnr = vim.api.nvim_get_current_buf(), text = text, invocation = invocation })
end

---@param lead string The word being completed.
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  local name = line:match('Sid%a*%s+(%S+)%s')
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, name and (WORDS[name] or {}) or names())
end

return M
