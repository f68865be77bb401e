--- List mode: keeps the list of words open while the writer types, and maps the keys that pick from it.
local keys = require('nextword.keys')
local menu = require('nextword.menu')
local server = require('nextword.server')

local M = {}

-- With this trigger the server offers nothing where Tab has to indent, such as after a list marker.
local TYPED = vim.lsp.protocol.CompletionTriggerKind.TriggerCharacter
local REDRAW_WAIT_MS = 15 -- About one frame. An answer within it replaces the list without a flicker.
local PICK_WAIT_MS = 1000 -- After this, the server is taken to be stuck.

local asked_at -- The cursor's state at the latest request.

--- Records that the current text needs no new list, because the server has answered or the writer closed the
--- list.
local function mark_up_to_date()
  vim.b.nextword_listed_tick = vim.b.changedtick
end

--- Asks for a list if the text has changed since the last one. Returns whether nothing is left to wait for.
local function update()
  local is_other_completion = not vim.list_contains({ '', 'eval' }, vim.fn.complete_info({ 'mode' }).mode)
  local is_menu_free = vim.fn.pumvisible() == 0 and not is_other_completion
  local may_open = server.client() and vim.fn.mode() == 'i' and is_menu_free
  if not may_open or vim.b.nextword_listed_tick == vim.b.changedtick then
    return true
  end
  if asked_at ~= server.cursor_state() then
    asked_at = server.cursor_state()
    menu.open(TYPED, mark_up_to_date)
  end
  return false
end

--- Picks a word. If the list has not arrived yet, this waits for it, so that the result does not depend on
--- the writer's speed.
local function pick(number)
  vim.wait(PICK_WAIT_MS, update, 1)
  return menu.pick(number)
end

--- Neovim deletes and reinserts a letter that is typed while its menu is open. The server would count that as
--- three keys, one of them Backspace, so the menu is closed just before.
local function close_before_typing(key)
  local is_text = not key:find('^[%c\128]') -- Special keys start with the byte 128.
  if not (is_text and menu.is_open()) then
    return
  end
  -- Ctrl+N puts the selected word into the text, and typing on from there is a pick.
  local is_inserted = vim.b.nextword_listed_tick ~= vim.b.changedtick
  if is_inserted and vim.fn.complete_info({ 'selected' }).selected >= 0 then
    menu.pick()
  else
    menu.close()
  end
end

function M.attach(buffer, pick_keys)
  local group = vim.api.nvim_create_augroup('nextword.list.' .. buffer, {})
  local function on(event, callback)
    vim.api.nvim_create_autocmd(event, { group = group, buffer = buffer, callback = callback })
  end
  on('InsertEnter', mark_up_to_date)
  on('TextChangedI', function()
    vim.wait(REDRAW_WAIT_MS, update, 1)
  end)
  on('CompleteDone', function()
    if vim.v.event.reason == 'cancel' then
      mark_up_to_date() -- Ctrl+E rewrites the typed letters, which must not bring the list back.
    end
  end)
  vim.on_key(close_before_typing, vim.api.nvim_create_namespace('nextword.list'))

  keys.map(buffer, '<Tab>', 'pick the selected word', pick)
  keys.map(buffer, '<CR>', 'close the list and start a line', function()
    if menu.is_open() then
      menu.close()
    end
  end)
  for number, key in ipairs(pick_keys) do
    keys.map(buffer, key, 'pick word ' .. number, function()
      pick(number)
      return true -- Neovim would take an unmapped Alt+3 for Esc and 3.
    end)
  end
end

return M
