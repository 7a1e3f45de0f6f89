-- Finding, starting and calling the language server.
local M = {}

M.INSTALL = 'Run `make install` in a clone of Sidenote, or give its path as `cmd` in setup().'

local START_TIMEOUT_MS = 10000

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify('Sidenote: ' .. message, level)
end

--- How many of the person's commands await their answer.
local running = 0

--- The last message that was cut short, whole.
---@type string?
M.last_long_message = nil

--- Shows a message of the server's. One that comes unasked must not stop the person at "Press ENTER", so it is cut to
--- the command line, unless a plugin has taken over `vim.notify`.
---@param message string
---@param level? integer
function M.announce(message, level)
  local room = vim.v.echospace - #'Sidenote: '
  local is_builtin = debug.getinfo(vim.notify, 'S').source:match('vim/_') ~= nil
  if running == 0 and is_builtin then
    local line, more = message:gsub('%s+', ' '), '… (:Sidenote more)'
    if vim.fn.strdisplaywidth(line) > room then
      M.last_long_message, line = message, vim.fn.strcharpart(line, 0, room)
      while line ~= '' and vim.fn.strdisplaywidth(line .. more) > room do
        line = vim.fn.strcharpart(line, 0, vim.fn.strchars(line) - 1)
      end
      line = line .. more
    end
    message = line
    vim.cmd.redraw()
  end
  M.notify(message, level)
end

--- The workspace that a buffer lies in, if anything marks one.
---@param bufnr integer
---@return string?
function M.root(bufnr)
  local git, marked = vim.fs.root(bufnr, '.git'), vim.fs.root(bufnr, '.sidenote')
  return git or (marked ~= vim.uv.os_homedir() and marked or nil)
end

--- Whether to attach unasked: to any document, and to other files where a review has begun.
---@param bufnr integer
---@return boolean
function M.wanted(bufnr)
  local filetype = vim.bo[bufnr].filetype
  local extension = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(bufnr), ':e'):lower()
  if filetype:match('^markdown') or filetype == 'html' or extension == 'mdx' or extension == 'ipynb' then
    return true
  end
  local root = M.root(bufnr)
  if root and (vim.uv.fs_stat(root .. '/.sidenote') or vim.uv.fs_stat(root .. '/.git/sidenote')) then
    return true
  end
  for name in vim.fs.dir(vim.fs.dirname(vim.api.nvim_buf_get_name(bufnr))) do
    if name:match('^feedback%-.*%.jsonl$') then
      return true
    end
  end
  return false
end

--- The server's program, or nil when the configuration starts it some other way.
---@return string?
function M.program()
  local cmd = vim.lsp.config.sidenote.cmd
  return type(cmd) == 'table' and cmd[1] or nil
end

---@param bufnr integer
local function start(bufnr)
  local config = vim.deepcopy(vim.lsp.config.sidenote)
  config.root_dir = M.root(bufnr)
  vim.lsp.start(config, { bufnr = bufnr })
end

--- Attaches to a file that Neovim knows no filetype for, if it is wanted.
---@param bufnr integer
function M.attach_untyped(bufnr)
  local buffer, program = vim.bo[bufnr], M.program()
  local is_file = buffer.buftype == '' and vim.fn.filereadable(vim.api.nvim_buf_get_name(bufnr)) == 1
  if buffer.filetype == '' and is_file and (not program or vim.fn.executable(program) == 1) and M.wanted(bufnr) then
    start(bufnr)
  end
end

--- The client for a buffer, started and attached if need be. Says why when there is none.
---@param bufnr integer
---@return vim.lsp.Client?
function M.get(bufnr)
  local function attached()
    return vim.lsp.get_clients({ name = 'sidenote', bufnr = bufnr })[1]
  end
  if attached() then
    return attached()
  end
  local program = M.program()
  if program and vim.fn.executable(program) == 0 then
    return M.notify(('%s was not found. %s'):format(program, M.INSTALL), vim.log.levels.ERROR)
  end
  if vim.bo[bufnr].buftype ~= '' or vim.api.nvim_buf_get_name(bufnr) == '' then
    return M.notify('this buffer is not a file', vim.log.levels.ERROR)
  end
  start(bufnr)
  vim.wait(START_TIMEOUT_MS, function()
    return attached() ~= nil
  end, 10)
  return attached() or M.notify('the server did not start: see :checkhealth sidenote', vim.log.levels.ERROR)
end

--- Runs one of the server's commands on a buffer, and shows its error if it fails.
---@param bufnr integer
---@param command string Without the `sidenote.` prefix.
---@param arguments? table
---@param on_result? fun(result: any)
function M.execute(bufnr, command, arguments, on_result)
  local client = M.get(bufnr)
  if not client then
    return
  end
  local params = { command = 'sidenote.' .. command, arguments = { vim.uri_from_bufnr(bufnr), arguments } }
  running = running + 1
  client:request('workspace/executeCommand', params, function(err, result)
    running = running - 1
    if err then
      -- What was typed must not go with the error.
      local typed = arguments and (arguments.comment or arguments.suggest)
      if typed then
        vim.fn.setreg('"', typed)
      end
      M.notify(err.message .. (typed and ' (your text is in the unnamed register)' or ''), vim.log.levels.ERROR)
    elseif on_result then
      on_result(result)
    end
  end, bufnr)
end

return M
