--- Ghost text: Neovim's inline completion asks for it and draws it, and these keys accept it or ask for more.
local keys = require('nextword.keys')
local menu = require('nextword.menu')
local server = require('nextword.server')
local status = require('nextword.status')

local M = {}
local KINDS = vim.lsp.protocol.InlineCompletionTriggerKind

local accepted_at -- The place where the last accept left the cursor.

--- Neovim's state for the buffer's ghost text. Version 0.12 has no public call that asks for ghost text, and
--- its call to accept works only after the keys that are already waiting.
local function completor()
  return vim.lsp._capability.all.inline_completion.active[vim.fn.bufnr()]
end

local function ask(trigger_kind)
  local ghost = completor()
  if not ghost then
    return false
  end
  ghost:abort()
  return server.ask('textDocument/inlineCompletion', trigger_kind, function(items, context)
    local range = items[1] and items[1].range
    if range and not vim.deep_equal(range.start, range['end']) then
      -- Ghost text cannot show a correction, but the list starts with it.
      menu.open(vim.lsp.protocol.CompletionTriggerKind.Invoked)
    else
      ghost:handler(nil, items, context)
    end
  end)
end

--- The part of the ghost text that the writer has not typed yet. It is nil if they have typed something else.
local function untyped_text()
  local item = completor() and completor().current
  if not (item and item.range and type(item.insert_text) == 'string') then
    return nil
  end
  local row, column = item.range:to_extmark()
  local cursor = vim.api.nvim_win_get_cursor(0)
  local typed = vim.api.nvim_get_current_line():sub(column + 1, cursor[2])
  if cursor[1] == row + 1 and cursor[2] >= column and vim.startswith(item.insert_text, typed) then
    return item.insert_text:sub(#typed + 1)
  end
end

--- Inserts as much of the ghost text as the Lua pattern matches. Returns whether there was ghost text.
local function accept(pattern)
  local text = untyped_text()
  if not text then
    return false
  end
  local accepted = text:match(pattern)
  vim.api.nvim_put({ accepted }, 'c', false, true)
  server.report(accepted == text and completor().current.command)
  accepted_at = server.place()
  status.note_accept()
  ask(KINDS.Automatic)
  return true
end

--- Straight after an accept, Tab asks for more instead of inserting white space.
local function accept_or_ask()
  if vim.fn.pumvisible() == 1 then
    local is_picked = menu.pick()
    accepted_at = is_picked and server.place()
    return is_picked
  end
  return accept('.*') or accepted_at == server.place() and ask(KINDS.Invoked)
end

local function accept_word()
  local does_prose_follow = vim.fn.match(vim.api.nvim_get_current_line(), [[\k]], vim.fn.col('.') - 1) >= 0
  return not does_prose_follow and accept('%s*%S*')
end

function M.attach(buffer)
  vim.lsp.inline_completion.enable(true, { bufnr = buffer })
  vim.schedule(function()
    if vim.fn.mode() == 'i' then
      ask(KINDS.Automatic) -- for what was typed while the server started
    end
  end)
  keys.map(buffer, '<Tab>', 'accept the ghost text', accept_or_ask)
  keys.map(buffer, '<C-Right>', 'accept one word', accept_word)
  keys.map(buffer, '<M-Right>', 'accept one word', accept_word)
  keys.map(buffer, '<C-l>', 'ask for a word', function()
    return ask(KINDS.Invoked)
  end)
end

return M
