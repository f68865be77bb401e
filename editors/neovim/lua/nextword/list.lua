local keys = require('nextword.keys')

local M = {}

--- As a space does, so that the server offers nothing where Tab has to indent.
local function open()
  vim.schedule(function()
    vim.lsp.completion.get({ ctx = { triggerKind = vim.lsp.protocol.CompletionTriggerKind.TriggerCharacter } })
  end)
  return true
end

local function is_open()
  return vim.fn.pumvisible() == 1
end

--- By the number that it shows, since Neovim may have dropped the items that no longer fit.
local function pick(number)
  for at, item in ipairs(is_open() and vim.fn.complete_info({ 'matches' }).matches or {}) do
    if item.menu == tostring(number) then
      return ('<Cmd>call nvim_select_popupmenu_item(%d, v:true, v:true, {})<CR>'):format(at - 1)
    end
  end
  return true -- Neovim would take an unmapped Alt+3 for Esc and 3
end

--- Neovim inserts a pick letter by letter, which the server would take for typing.
local function rewrite_at_once(word)
  local line, column = unpack(vim.api.nvim_win_get_cursor(0))
  local row, start = line - 1, column - #word
  vim.api.nvim_buf_set_text(0, row, start, row, column, {})
  vim.api.nvim_buf_set_text(0, row, start, row, start, { word })
  vim.api.nvim_win_set_cursor(0, { line, column })
end

local function apply_edit(problem, params, context)
  local document = params.edit.documentChanges[1].textDocument
  if vim.lsp.util.buf_versions[vim.uri_to_bufnr(document.uri)] > document.version then
    return { applied = false } -- the server tries again, so Neovim need not interrupt with a message
  end
  -- An open list would go on writing at the column where it started.
  if vim.fn.complete_info({ 'mode' }).mode ~= '' then
    vim.fn.complete(vim.fn.col('.'), {})
  end
  return vim.lsp.handlers['workspace/applyEdit'](problem, params, context)
end

function M.attach(client, buffer, pick_keys)
  vim.bo[buffer].completeopt = 'menuone,noinsert'
  client.handlers['workspace/applyEdit'] = apply_edit
  vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true })
  local group = vim.api.nvim_create_augroup('nextword.list.' .. buffer, {})
  local function on(event, callback)
    vim.api.nvim_create_autocmd(event, { group = group, buffer = buffer, callback = callback })
  end
  on('InsertCharPre', function()
    if not is_open() and vim.fn.match(vim.v.char, [[\k]]) == 0 then
      open()
    end
  end)
  on('CompleteDone', function()
    if vim.v.event.reason ~= 'accept' then
      return
    elseif vim.endswith(vim.v.event.complete_word, ' ') then
      rewrite_at_once(vim.v.event.complete_word)
      open()
    end
    keys.note_accept()
  end)
  keys.map(buffer, '<Tab>', function()
    return is_open() and '<C-y>' or keys.has_just_accepted() and open()
  end)
  keys.map(buffer, '<CR>', function()
    return is_open() and '<C-e><CR>'
  end)
  for number, key in ipairs(pick_keys) do
    keys.map(buffer, key, function()
      return pick(number)
    end)
  end
end

return M
