--- Ghost text. Neovim's inline completion requests and draws it; this module maps the keys that accept it or
--- ask for more.
local keys = require('nextword.keys')
local menu = require('nextword.menu')
local server = require('nextword.server')
local status = require('nextword.status')

local M = {}
local KINDS = vim.lsp.protocol.InlineCompletionTriggerKind

local accepted_at -- The cursor's state after the last accept.

--- Neovim's private state for the buffer's ghost text. Version 0.12 has no public function that requests
--- ghost text, and its function to accept runs only after the keys that are already queued.
local function ghost_state()
  return vim.lsp._capability.all.inline_completion.active[vim.fn.bufnr()]
end

--- Requests ghost text and shows it. Returns whether the request was sent.
local function ask(trigger_kind)
  local ghost = ghost_state()
  if not ghost then
    return false
  end
  ghost:abort()
  return server.request('textDocument/inlineCompletion', trigger_kind, function(items, context)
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
  local item = ghost_state() and ghost_state().current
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
  server.report_accept(accepted == text and ghost_state().current.command)
  accepted_at = server.cursor_state()
  status.record_accept()
  ask(KINDS.Automatic)
  return true
end

--- Handles Tab. Directly after an accept, it asks for more instead of inserting white space.
local function accept_or_ask()
  if vim.fn.pumvisible() == 1 then
    local is_picked = menu.pick()
    accepted_at = is_picked and server.cursor_state()
    return is_picked
  end
  return accept('.*') or accepted_at == server.cursor_state() and ask(KINDS.Invoked)
end

--- Accepts one word, unless text follows on the line: there the key is meant to move the cursor.
local function accept_word()
  local does_text_follow = vim.fn.match(vim.api.nvim_get_current_line(), [[\k]], vim.fn.col('.') - 1) >= 0
  return not does_text_follow and accept('%s*%S*')
end

function M.attach(buffer)
  vim.lsp.inline_completion.enable(true, { bufnr = buffer })
  vim.schedule(function()
    if vim.fn.mode() == 'i' then
      ask(KINDS.Automatic) -- The writer may have typed while the server started.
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
