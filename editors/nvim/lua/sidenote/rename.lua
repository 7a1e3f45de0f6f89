-- Keeps comments with their file when `:saveas` or `:file` gives a buffer another name. Neovim would keep the
-- buffer's diagnostics, and tell the server only at the next write.
local M = {}

--- The clients that each buffer had before its name changed.
---@type table<integer, vim.lsp.Client[]>
local detached = {}

--- The URIs that attached buffers have given up.
---@type table<string, true>
local former = {}

---@param event vim.api.keyset.create_autocmd.callback_args
local function leave(event)
  detached[event.buf] = vim.lsp.get_clients({ name = 'sidenote', bufnr = event.buf })
  for _, client in ipairs(detached[event.buf]) do
    former[vim.uri_from_bufnr(event.buf)] = true
    vim.lsp.buf_detach_client(event.buf, client.id)
  end
  -- `:saveas` swaps names with a buffer that is not loaded, and that one may have diagnostics too.
  for _, client in ipairs(vim.lsp.get_clients({ name = 'sidenote' })) do
    vim.diagnostic.reset(vim.lsp.diagnostic.get_namespace(client.id), event.buf)
  end
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function rejoin(event)
  local clients = detached[event.buf] or {}
  detached[event.buf] = nil
  if vim.api.nvim_buf_get_name(event.buf) ~= '' then
    for _, client in ipairs(clients) do
      vim.lsp.buf_attach_client(event.buf, client.id)
    end
  end
end

--- When Neovim reloads a renamed buffer it closes the old name, even if another buffer has that file open by then.
---@param event vim.api.keyset.create_autocmd.callback_args
local function reopen(event)
  local client = vim.lsp.get_client_by_id(event.data.client_id)
  local uri = event.data.method == 'textDocument/didClose' and event.data.params.textDocument.uri
  if not former[uri] or not client or client.name ~= 'sidenote' then
    return
  end
  for bufnr in pairs(client.attached_buffers) do
    if vim.uri_from_bufnr(bufnr) == uri then
      local lines = vim.api.nvim_buf_get_lines(bufnr, 0, -1, true)
      local line_end = vim.bo[bufnr].fileformat == 'dos' and '\r\n' or '\n'
      client:notify('textDocument/didOpen', {
        textDocument = {
          uri = uri,
          version = vim.lsp.util.buf_versions[bufnr],
          languageId = vim.bo[bufnr].filetype,
          text = table.concat(lines, line_end) .. (vim.bo[bufnr].endofline and line_end or ''),
        },
      })
    end
  end
end

function M.watch()
  local group = vim.api.nvim_create_augroup('sidenote.rename', {})
  vim.api.nvim_create_autocmd('BufFilePre', { desc = 'Leave the old file', group = group, callback = leave })
  vim.api.nvim_create_autocmd('BufFilePost', { desc = 'Join the new file', group = group, callback = rejoin })
  vim.api.nvim_create_autocmd('LspNotify', { desc = 'Keep the old file open', group = group, callback = reopen })
end

return M
