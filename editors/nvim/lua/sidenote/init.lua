local M = {}

---@class sidenote.Options
---@field cmd? string[] The language server's command line.
---@field agent_command? string[] A program that rewrites a block as a comment asks.
---@field agent_timeout? number Seconds that the program may take.
---@field virtual_text? boolean Show comments beside their lines, also where other diagnostics are not.

--- Starts Sidenote in the buffers that may have comments. See |sidenote-setup|.
---@param options? sidenote.Options
function M.setup(options)
  options = options or {}
  vim.validate('cmd', options.cmd, 'table', true)
  vim.validate('agent_command', options.agent_command, 'table', true)
  vim.validate('agent_timeout', options.agent_timeout, 'number', true)
  vim.validate('virtual_text', options.virtual_text, 'boolean', true)
  require('sidenote.buffer').virtual_text = options.virtual_text ~= false
  vim.lsp.config('sidenote', {
    cmd = options.cmd,
    init_options = { agentCommand = options.agent_command, agentTimeout = options.agent_timeout },
  })
  vim.lsp.enable('sidenote')
  vim.api.nvim_create_autocmd('BufWinEnter', {
    desc = 'Attach to files that have no filetype, which vim.lsp.enable() passes over',
    group = vim.api.nvim_create_augroup('sidenote.untyped', {}),
    callback = function(event)
      require('sidenote.client').attach_untyped(event.buf)
    end,
  })
end

return M
