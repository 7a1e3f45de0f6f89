-- What an attached buffer does: it shows comments beside their lines, and tells the server where the cursor is.
local M = { virtual_text = true }

-- Long enough that holding a key down does not flush every keystroke to every server.
local CURSOR_DELAY_MS = 100

local timer = assert(vim.uv.new_timer())

local function report_cursor()
  for _, client in ipairs(vim.lsp.get_clients({ name = 'sidenote', bufnr = vim.api.nvim_get_current_buf() })) do
    ---@diagnostic disable-next-line: param-type-mismatch (the method is Sidenote's own)
    client:notify('sidenote/cursor', vim.lsp.util.make_position_params(0, client.offset_encoding))
  end
end

---@param diagnostic vim.Diagnostic
---@return string
function M.first_line(diagnostic)
  return diagnostic.message:match('[^\n]*')
end

---@param client vim.lsp.Client
---@param bufnr integer
function M.attach(client, bufnr)
  local global = vim.diagnostic.config() or {}
  if M.virtual_text and not global.virtual_text and not global.virtual_lines then
    vim.diagnostic.config({ virtual_text = { format = M.first_line } }, vim.lsp.diagnostic.get_namespace(client.id))
  end

  local group = vim.api.nvim_create_augroup('sidenote', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = bufnr })
  vim.api.nvim_create_autocmd({ 'BufEnter', 'CursorMoved', 'CursorMovedI' }, {
    desc = 'Have the preview follow the cursor',
    group = group,
    buffer = bufnr,
    callback = function()
      timer:start(CURSOR_DELAY_MS, 0, vim.schedule_wrap(report_cursor))
    end,
  })
  report_cursor()
end

return M
