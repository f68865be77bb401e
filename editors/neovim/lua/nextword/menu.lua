--- Shows the server's list of words in Neovim's popup menu, and inserts the one that is picked.
--- vim.lsp.completion is not used for this: it inserts a word letter by letter, which the server would take
--- for typing, and it ignores the part of an item's range that lies after the cursor.
local keys = require('nextword.keys')
local server = require('nextword.server')
local status = require('nextword.status')

local M = {}

--- Whether the popup menu is open with our words, and not with those of another kind of completion.
function M.is_open()
  return vim.fn.pumvisible() == 1
    and vim.tbl_get(vim.fn.complete_info({ 'matches' }), 'matches', 1, 'user_data', 'nextword') ~= nil
end

--- Closes the popup menu and leaves the text as it stands.
function M.close()
  if vim.fn.complete_info({ 'mode' }).mode ~= '' then
    vim.fn.complete(vim.fn.col('.'), {})
  end
end

--- Converts LSP completion items to a start column and the matches for complete(). The menu has one start
--- column, so a word whose range starts later is prefixed with the text in between.
local function to_matches(items, encoding)
  local line, cursor = vim.api.nvim_get_current_line(), vim.fn.col('.') - 1
  local function column(position)
    return vim.str_byteindex(line, encoding, position.character, false)
  end
  local start = vim.iter(items):fold(cursor, function(least, item)
    return math.min(least, column(item.textEdit.range.start))
  end)
  local function to_match(item)
    local range = item.textEdit.range
    local text = line:sub(start + 1, column(range.start)) .. item.textEdit.newText
    local edit = { text = text, start = start, after = column(range['end']) - cursor, command = item.command }
    return {
      word = text:match('[^\n]*'),
      abbr = item.label,
      menu = vim.tbl_get(item, 'labelDetails', 'description') or item.detail,
      dup = 1,
      user_data = { nextword = edit },
    }
  end
  return start, vim.tbl_map(to_match, items)
end

--- Opens the popup menu with these LSP completion items.
local function show(items)
  M.close()
  -- The first word is selected but not inserted. Other completion keeps the writer's own options.
  local buffer, options = vim.fn.bufnr(), vim.bo.completeopt
  vim.bo.completeopt = 'menuone,noinsert'
  local start, words = to_matches(items, server.client().offset_encoding)
  vim.fn.complete(start + 1, words)
  vim.api.nvim_create_autocmd('CompleteDone', {
    once = true,
    callback = function()
      vim.bo[buffer].completeopt = options
    end,
  })
end

--- Asks for the list and shows it. `on_answer` is told whether there were any words.
function M.open(trigger_kind, on_answer)
  server.request('textDocument/completion', trigger_kind, function(list)
    local has_words = #(list.items or {}) > 0
    if has_words then
      show(list.items)
    end
    if on_answer then
      on_answer(has_words)
    end
  end)
end

--- Inserts the word with that number, or else the selected word. Returns whether there was one.
function M.pick(number)
  local menu = vim.fn.complete_info({ 'matches', 'selected' })
  local match = M.is_open() and menu.matches[number or math.max(menu.selected, 0) + 1]
  if not match then
    return false
  end
  M.close()
  local edit, row = match.user_data.nextword, vim.fn.line('.') - 1
  local lines = vim.split(edit.text, '\n')
  vim.api.nvim_buf_set_text(0, row, edit.start, row, vim.fn.col('.') - 1 + edit.after, lines)
  vim.api.nvim_win_set_cursor(0, { row + #lines, (#lines == 1 and edit.start or 0) + #lines[#lines] })
  server.report_accept(edit.command)
  status.record_accept()
  return true
end

--- For Ctrl+X Ctrl+O. Where we have no words, as in a link's target, the other language servers are asked.
function M.omnifunc()
  M.open(vim.lsp.protocol.CompletionTriggerKind.Invoked, function(has_words)
    if not has_words then
      vim.lsp.omnifunc(1, '')
    end
  end)
  return -2 -- Neovim stays in completion mode until the answer comes.
end

function M.attach(buffer)
  local defaults = { '', 'htmlcomplete#CompleteTags', 'v:lua.vim.lsp.omnifunc' }
  if vim.list_contains(defaults, vim.bo[buffer].omnifunc) then
    vim.bo[buffer].omnifunc = "v:lua.require'nextword.menu'.omnifunc"
  end
  keys.map(buffer, '<C-y>', 'pick the selected word', M.pick)
end

return M
