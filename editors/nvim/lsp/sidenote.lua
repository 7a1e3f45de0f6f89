---@type vim.lsp.Config
return {
  cmd = { 'sidenote', 'lsp' },
  init_options = { plugin = true },
  handlers = require('sidenote.handlers'),
  root_dir = function(bufnr, start)
    local client = require('sidenote.client')
    if client.wanted(bufnr) then
      start(client.root(bufnr))
    end
  end,
  on_init = function()
    require('sidenote.rename').watch()
  end,
  on_attach = function(client, bufnr)
    require('sidenote.buffer').attach(client, bufnr)
  end,
}
