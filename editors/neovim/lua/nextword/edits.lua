--- Applies the server's edits to text that was just typed: autocorrect, short forms and the automatic spaces
--- of list mode.
local menu = require('nextword.menu')

local M = {}

local HIGHLIGHT_MS = 1500 -- How long a replaced word is highlighted.
local namespace = vim.api.nvim_create_namespace('nextword.replaced')

-- For each watched buffer, whether the writer's latest change was typed in Insert mode.
local was_typed = {}

local function encoding(context)
  return vim.lsp.get_client_by_id(context.client_id).offset_encoding
end

--- Setting 'undolevels' ends the current undo step, which otherwise lasts until Insert mode is left.
local function break_undo(buffer)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd('let &l:undolevels = &l:undolevels')
  end)
end

--- Handles workspace/applyEdit. Neovim's own handler also rejects an edit for an old version, but it
--- interrupts the writer with a message and then tells the server that the edit was applied.
function M.apply(_, params, context)
  local change = params.edit.documentChanges[1]
  local buffer = vim.uri_to_bufnr(change.textDocument.uri)
  if not (was_typed[buffer] and vim.bo[buffer].modifiable) then
    return { applied = false, failureReason = 'not typing' } -- The server then gives up its pending edits.
  elseif vim.lsp.util.buf_versions[buffer] ~= change.textDocument.version then
    return { applied = false } -- The server sends it again for the newer text.
  end
  menu.close() -- An open menu would go on writing at the column where it started.
  -- A replaced word starts an undo step, so that one undo restores what was typed. An automatic space stays
  -- in the step of the key that caused it.
  if params.label ~= 'Spacing' then
    break_undo(buffer)
  end
  vim.lsp.util.apply_text_edits(change.edits, buffer, encoding(context))
  was_typed[buffer] = true -- This edit may have come after Esc, and is not a change of the writer's.
  return { applied = true }
end

--- Handles nextword/replaced by highlighting the word. The writer may have typed on by now, but after the
--- word, so its range is still valid.
function M.highlight(_, params, context)
  local buffer = vim.uri_to_bufnr(params.textDocument.uri)
  if params.range['end'].line >= vim.api.nvim_buf_line_count(buffer) then
    return
  end
  local range = vim.range.lsp(buffer, params.range, encoding(context))
  local row, column, end_row, end_column = range:to_extmark()
  vim.api.nvim_set_hl(0, 'NextwordReplaced', { link = 'IncSearch', default = true })
  local options = { timeout = HIGHLIGHT_MS }
  vim.hl.range(buffer, namespace, 'NextwordReplaced', { row, column }, { end_row, end_column }, options)
end

--- Records whether each change was typed. The server undoes a replacement when Backspace follows it, and
--- cannot itself tell Backspace from `x` or from a plugin that trims white space.
function M.attach(buffer)
  if was_typed[buffer] ~= nil then
    return
  end
  was_typed[buffer] = false
  vim.api.nvim_buf_attach(buffer, false, {
    on_lines = function()
      was_typed[buffer] = vim.fn.mode() == 'i'
    end,
    on_reload = function() end, -- Without this, Neovim stops calling us when 'autoread' reloads the file.
    on_detach = function()
      was_typed[buffer] = nil
    end,
  })
end

return M
