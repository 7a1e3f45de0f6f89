-- Type-checks a folder of Lua. It runs inside Neovim, which sets the $VIMRUNTIME that .luarc.json names.
local logs = vim.fn.tempname()
local check = vim.system({ 'lua-language-server', '--check', arg[1], '--checklevel=Warning', '--logpath', logs }):wait()
if check.code ~= 0 then
  io.stderr:write(check.stdout or '', check.stderr or '')
end
os.exit(check.code)
