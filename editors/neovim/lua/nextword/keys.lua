--- Insert-mode mappings with a fallback: when nextword has no use for a key, the key runs the user's own
--- mapping or its built-in action.
local M = {}

local function feed(keys, remap)
  vim.api.nvim_feedkeys(keys, remap and 'im' or 'in', false)
end

--- The mapping of `key` in a list from nvim_get_keymap() or nvim_buf_get_keymap().
local function find(mappings, key)
  return vim.iter(mappings):find(function(mapping)
    return vim.keycode(mapping.lhs) == vim.keycode(key)
  end)
end

--- Runs a mapping's callback or expression, and returns the keys that the mapping stands for.
local function expand(mapping)
  if not mapping.callback then
    local keys = vim.keycode((mapping.rhs:gsub('<[Ss][Ii][Dd]>', '<SNR>' .. mapping.sid .. '_')))
    return mapping.expr == 1 and tostring(vim.fn.eval(keys)) or keys
  end
  local keys = mapping.callback()
  if mapping.expr == 0 or not keys then
    return ''
  end
  return mapping.replace_keycodes == 1 and vim.keycode(keys) or keys
end

--- Does what `key` would do under `mapping`, or unmapped if that is nil.
local function fall_back(key, mapping)
  key = vim.keycode(key)
  if not mapping then
    -- Enter expands an abbreviation only if it is typed, so Ctrl+] has to do that here.
    return feed(key == '\r' and vim.keycode('<C-]><CR>') or key, false)
  end
  local keys, remap = expand(mapping), mapping.noremap == 0 or mapping.script == 1
  if remap and vim.startswith(keys, key) then
    -- As in any recursive mapping, the key itself is not mapped again. Keys are fed from last to first.
    feed(keys:sub(#key + 1), true)
    feed(key, false)
  else
    feed(keys, remap)
  end
end

--- Maps `key` in `buffer` to `action`. If that returns no true value, the key does what it would without us.
function M.map(buffer, key, description, action)
  description = 'nextword: ' .. description
  local earlier = find(vim.api.nvim_buf_get_keymap(buffer, 'i'), key)
  if earlier and earlier.desc == description then
    return -- The server was attached again, as it is after :edit.
  end
  vim.keymap.set('i', key, function()
    if not action() then
      -- A global mapping is looked up now, because plugins that load lazily make theirs after ours.
      fall_back(key, earlier or find(vim.api.nvim_get_keymap('i'), key))
    end
  end, { buffer = buffer, desc = description })
end

return M
