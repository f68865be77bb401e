--- List mode: keeps the list of words open while the writer types, and maps the keys that pick from it.
local keys = require('nextword.keys')
local menu = require('nextword.menu')
local server = require('nextword.server')

local M = {}

-- With this trigger the server offers nothing where Tab has to indent, such as after a list marker.
local TYPED = vim.lsp.protocol.CompletionTriggerKind.TriggerCharacter
local REDRAW_WAIT = 15 -- Milliseconds, about one frame. An answer within it replaces the list without a flicker.
local PICK_WAIT = 1000 -- Milliseconds, after which the server is taken to be stuck.

local asked_at -- The place of the latest request.

--- Notes that the text as it stands needs no new list: it has its answer, or the writer wants none.
local function settle()
  vim.b.nextword_listed_tick = vim.b.changedtick
end

--- Asks for a list if the text has changed since the last one. Returns whether nothing is left to wait for.
local function update()
  local is_other_completion = not vim.list_contains({ '', 'eval' }, vim.fn.complete_info({ 'mode' }).mode)
  local may_open = server.client() and vim.fn.mode() == 'i' and vim.fn.pumvisible() == 0 and not is_other_completion
  if not may_open or vim.b.nextword_listed_tick == vim.b.changedtick then
    return true
  end
  if asked_at ~= server.place() then
    asked_at = server.place()
    menu.open(TYPED, settle)
  end
  return false
end

--- A key that comes before the list waits for it, so that the text does not depend on the writer's speed.
local function pick(number)
  vim.wait(PICK_WAIT, update, 1)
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
  on('InsertEnter', settle)
  on('TextChangedI', function()
    vim.wait(REDRAW_WAIT, update, 1)
  end)
  on('CompleteDone', function()
    if vim.v.event.reason == 'cancel' then
      settle() -- Ctrl+E rewrites the typed letters, which must not bring the list back.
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
