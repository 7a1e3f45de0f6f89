-- :checkhealth sidenote
local client = require('sidenote.client')

local M = {}

local function check_binary()
  local program = client.program()
  if not program then
    return vim.health.info('`cmd` is a function, so the binary was not checked')
  end
  if vim.fn.executable(program) == 0 then
    return vim.health.error(program .. ' was not found', client.INSTALL)
  end
  local version = vim.system({ program, 'version' }, { text = true }):wait(5000)
  if version.code ~= 0 then
    return vim.health.error(('`%s version` failed: %s'):format(program, version.stderr), client.INSTALL)
  end
  vim.health.ok(('%s (%s)'):format(vim.trim(version.stdout), vim.fn.exepath(program)))
end

local function check_agent()
  local command = vim.tbl_get(vim.lsp.config.sidenote, 'init_options', 'agentCommand')
  if not command then
    vim.health.info('No `agent_command`: free-text comments have no action that applies them')
  elseif vim.fn.executable(command[1] or '') == 1 then
    vim.health.ok('Agent command: ' .. table.concat(command, ' '))
  else
    vim.health.error(('The agent command %s was not found'):format(command[1]), 'Mend `agent_command` in setup().')
  end
end

function M.check()
  vim.health.start('Sidenote')
  if vim.fn.has('nvim-0.11.2') == 0 then
    return vim.health.error('Neovim 0.11.2 or later is needed')
  end
  check_binary()
  if vim.lsp.is_enabled('sidenote') then
    vim.health.ok('The language server is enabled')
  else
    vim.health.warn('The language server is not enabled', "Call require('sidenote').setup().")
  end
  for _, server in ipairs(vim.lsp.get_clients({ name = 'sidenote' })) do
    vim.health.info('Running for ' .. (server.root_dir or 'files outside a workspace'))
  end
  check_agent()
  if not vim.o.autoread then
    vim.health.warn("'autoread' is off, so Neovim asks before it reloads a file that the agent changed")
  end
end

return M
