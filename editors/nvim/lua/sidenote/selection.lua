-- What a command is about: a range of text, or the comment at the cursor.
local client = require('sidenote.client')

local M = {}

--- The position after `bytes` bytes of a line, which counts from 1.
---@param line integer
---@param bytes integer
---@return lsp.Position
local function position(line, bytes)
  return { line = line - 1, character = vim.str_utfindex(vim.fn.getline(line), 'utf-16', bytes, false) }
end

---@param from integer[] As from getpos().
---@param to integer[]
---@param mode string
---@return lsp.Range
local function visual(from, to, mode)
  local lines = vim.fn.getregionpos(from, to, { type = mode })
  local first, last = lines[1][1], lines[#lines][2]
  return { start = position(first[2], math.max(first[3] - 1, 0)), ['end'] = position(last[2], last[3]) }
end

--- The Visual selection, else the command's lines, else the cursor.
---@param invocation vim.api.keyset.create_user_command.command_args
---@return lsp.Range
function M.range(invocation)
  local mode = vim.fn.mode()
  if mode:match('^[vV\22]') then -- a <Cmd> mapping
    local range = visual(vim.fn.getpos('v'), vim.fn.getpos('.'), mode)
    vim.cmd.normal({ vim.keycode('<Esc>'), bang = true })
    return range
  end
  local first, last = invocation.line1, invocation.line2
  if invocation.range == 2 and first == vim.fn.line("'<") and last == vim.fn.line("'>") then
    local marked = vim.fn.visualmode()
    return visual(vim.fn.getpos("'<"), vim.fn.getpos("'>"), marked ~= '' and marked or 'V')
  end
  if invocation.range > 0 then
    return { start = position(first, 0), ['end'] = position(last, #vim.fn.getline(last)) }
  end
  local cursor = position(first, vim.fn.col('.') - 1)
  return { start = cursor, ['end'] = cursor }
end

--- Sidenote's diagnostics in a buffer, or in all, in order of file and position.
---@param bufnr? integer
---@return vim.Diagnostic[]
function M.comments(bufnr)
  local comments = vim.tbl_filter(function(diagnostic)
    return diagnostic.source == 'sidenote'
  end, vim.diagnostic.get(bufnr))
  table.sort(comments, function(a, b)
    if a.bufnr ~= b.bufnr then
      return vim.api.nvim_buf_get_name(a.bufnr) < vim.api.nvim_buf_get_name(b.bufnr)
    end
    return a.lnum < b.lnum or a.lnum == b.lnum and a.col < b.col
  end)
  return comments
end

--- The comments on the command's lines. Without a range, those under the cursor if there are any.
---@param invocation vim.api.keyset.create_user_command.command_args
---@return vim.Diagnostic[]
function M.comments_here(invocation)
  local row, column = invocation.line1 - 1, vim.fn.col('.') - 1
  local on_lines = vim.tbl_filter(function(d)
    return d.lnum < invocation.line2 and d.end_lnum >= row
  end, M.comments(0))
  local under_cursor = vim.tbl_filter(function(d)
    return (d.lnum < row or d.col <= column) and (d.end_lnum > row or column < d.end_col)
  end, on_lines)
  return invocation.range == 0 and #under_cursor > 0 and under_cursor or on_lines
end

--- Calls `use` with the id of the comment that a command means, asking which if there are several.
---@param invocation vim.api.keyset.create_user_command.command_args
---@param use fun(id: string)
function M.choose(invocation, use)
  local comments = M.comments_here(invocation)
  if #comments == 0 then
    client.notify('no comment here', vim.log.levels.WARN)
  elseif #comments == 1 then
    use(tostring(comments[1].code))
  else
    local options = { prompt = 'Which comment?', format_item = require('sidenote.buffer').first_line }
    vim.ui.select(comments, options, function(chosen)
      if chosen then
        use(tostring(chosen.code))
      end
    end)
  end
end

return M
