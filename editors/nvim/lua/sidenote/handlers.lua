-- The server's messages that need more than Neovim's own handling.
---@type table<string, lsp.Handler>
local M = {}

--- The buffer of a URI, if it is loaded.
---@param uri string
---@return integer?
local function loaded(uri)
  local bufnr = vim.uri_to_bufnr(uri)
  return vim.api.nvim_buf_is_loaded(bufnr) and bufnr or nil
end

-- Neovim applies an edit made for version 0 to any later text, and reports an edit that it skipped as applied.
---@param params lsp.ApplyWorkspaceEditParams
M['workspace/applyEdit'] = function(err, params, context)
  for _, change in ipairs(params.edit.documentChanges or {}) do
    local bufnr = loaded(change.textDocument.uri)
    if not bufnr or vim.lsp.util.buf_versions[bufnr] ~= change.textDocument.version then
      return { applied = false }
    end
    -- Setting the option closes the undo block, so that `u` takes back this edit and nothing else.
    vim.bo[bufnr].undolevels = vim.bo[bufnr].undolevels
  end
  return vim.lsp.handlers['workspace/applyEdit'](err, params, context)
end

M['sidenote/changedOnDisk'] = function(_, params)
  local bufnr = loaded(params.uri)
  if bufnr and not vim.bo[bufnr].modified then
    vim.cmd.checktime(tostring(bufnr))
  end
end

-- The reviewer chose "Save and send" in the page.
M['sidenote/save'] = function(_, params)
  local bufnr = loaded(params.uri)
  if bufnr then
    vim.api.nvim_buf_call(bufnr, function()
      vim.cmd('silent! update')
    end)
  end
  return bufnr ~= nil and not vim.bo[bufnr].modified
end

-- A file of any type joins the review when its first comment arrives.
---@param params lsp.PublishDiagnosticsParams
M['textDocument/publishDiagnostics'] = function(err, params, context)
  local bufnr = #params.diagnostics > 0 and loaded(params.uri)
  if bufnr and #vim.lsp.get_clients({ name = 'sidenote', bufnr = bufnr, _uninitialized = true }) == 0 then
    vim.lsp.buf_attach_client(bufnr, context.client_id)
  end
  return vim.lsp.handlers['textDocument/publishDiagnostics'](err, params, context)
end

-- Neovim's handler blocks on the opener and kills it after two seconds, which may be the browser itself.
---@param params lsp.ShowDocumentParams
M['window/showDocument'] = function(err, params, context)
  if params.external then
    return { success = vim.ui.open(params.uri) ~= nil }
  end
  return vim.lsp.handlers['window/showDocument'](err, params, context)
end

local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN }

---@param params lsp.ShowMessageParams
M['window/showMessage'] = function(_, params)
  require('sidenote.client').announce(params.message, LEVELS[params.type])
end

return M
