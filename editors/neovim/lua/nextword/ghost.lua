local keys = require('nextword.keys')

local M = {}
local KINDS = vim.lsp.protocol.InlineCompletionTriggerKind

--- Neovim 0.12 has no public call to ask for ghost text.
local function ask(client, kind)
  vim.schedule(function()
    local ghost = vim.lsp._capability.all.inline_completion.active[vim.api.nvim_get_current_buf()]
    local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
    params.context = { triggerKind = kind }
    ghost:abort()
    client:request('textDocument/inlineCompletion', params, function(problem, items, context)
      local range = items and items[1] and items[1].range
      if range and not vim.deep_equal(range.start, range['end']) then
        vim.lsp.completion.get() -- ghost text cannot show a correction, and the list leads with it
      else
        ghost:handler(problem, items, context)
      end
    end)
  end)
  return true
end

--- Inserts what is not typed yet, as far as `pattern` matches.
local function accept(client, pattern)
  return vim.lsp.inline_completion.get({
    on_accept = function(item)
      local row, column = item.range:to_extmark()
      local cursor = vim.api.nvim_win_get_cursor(0)
      local typed = vim.api.nvim_get_current_line():sub(column + 1, cursor[2])
      if cursor[1] == row + 1 and cursor[2] >= column and vim.startswith(item.insert_text, typed) then
        vim.api.nvim_put({ item.insert_text:sub(#typed + 1):match(pattern) }, 'c', false, true)
        keys.note_accept()
      end
      ask(client, KINDS.Automatic)
    end,
  })
end

local function does_prose_follow()
  return vim.fn.match(vim.api.nvim_get_current_line(), [[\k]], vim.fn.col('.') - 1) >= 0
end

function M.attach(client, buffer)
  vim.bo[buffer].completeopt = 'menuone,noinsert'
  vim.lsp.completion.enable(true, client.id, buffer)
  vim.lsp.inline_completion.enable(true, { bufnr = buffer })
  keys.map(buffer, '<Tab>', function()
    if vim.fn.pumvisible() == 1 then
      return '<C-y>'
    end
    return accept(client, '.*') or keys.has_just_accepted() and ask(client, KINDS.Invoked)
  end)
  for _, key in ipairs({ '<C-Right>', '<M-Right>' }) do
    keys.map(buffer, key, function()
      return not does_prose_follow() and accept(client, '%s*%S*')
    end)
  end
  keys.map(buffer, '<C-l>', function()
    return ask(client, KINDS.Invoked)
  end)
end

return M
