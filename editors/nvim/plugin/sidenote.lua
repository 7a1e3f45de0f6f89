vim.api.nvim_create_user_command('Sidenote', function(invocation)
  require('sidenote.commands').run(invocation)
end, {
  desc = 'Review comments: see :help sidenote-commands',
  nargs = '*',
  range = true,
  complete = function(lead, line, column)
    return require('sidenote.commands').complete(lead, line:sub(1, column))
  end,
})
