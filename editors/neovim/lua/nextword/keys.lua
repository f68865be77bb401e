--- What ghost text and the list share.
local M = {}

--- The key keeps its own meaning unless `action` returns true, or other keys to press.
function M.map(buffer, key, action)
  vim.keymap.set('i', key, function()
    local outcome = action()
    return outcome == true and '' or outcome or key
  end, { expr = true, buffer = buffer })
end

local function place()
  return { vim.b.changedtick, vim.api.nvim_win_get_cursor(0) }
end

function M.note_accept()
  vim.b.nextword_accepted_at = place()
end

--- A Tab then asks for more, and inserts no white space.
function M.has_just_accepted()
  return vim.deep_equal(vim.b.nextword_accepted_at, place())
end

return M
