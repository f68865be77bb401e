-- nvim -l typist.lua INIT STEPS FILE: runs STEPS against a second Neovim, and prints its buffer as JSON.
-- It takes a second one, because only an editor that runs its main loop takes keys as it does from a person.
local init, steps, file = unpack(arg)
local command = { vim.v.progpath, '--embed', '--headless', '-n', '-i', 'NONE', '-u', init, file }
local editor = vim.fn.jobstart(command, { rpc = true })

local function evaluate(code)
  return vim.rpcrequest(editor, 'nvim_exec_lua', code, {})
end

local function wait_for(code, pattern, milliseconds)
  local seen
  local function matches()
    seen = tostring(evaluate(code))
    return seen:find(pattern) ~= nil
  end
  if not vim.wait(milliseconds or 30000, matches, 10) then
    error(('expected %q, saw %q'):format(pattern, seen), 3)
  end
end

local actions = { lua = evaluate }

-- Presses one key at a time. Each is handled before the next, however busy the machine is.
function actions.keys(text, milliseconds_a_key)
  for _, key in ipairs(vim.fn.split(text, [[\(<[^>]*>\|.\)\zs]])) do
    vim.rpcrequest(editor, 'nvim_input', key)
    vim.wait(milliseconds_a_key or 5)
    if not vim.rpcrequest(editor, 'nvim_get_mode').blocking then
      evaluate('')
    end
  end
end

-- Presses keys that arrive together, before the editor has drawn or asked anything.
function actions.burst(text)
  vim.rpcrequest(editor, 'nvim_input', text)
end

-- Waits until the server has heard of every key, and has no more edits to make.
function actions.settle()
  wait_for([[
    local client, tick = vim.lsp.get_clients({ name = 'nextword' })[1], vim.b.changedtick
    for _ = 1, 2 do
      assert(client:request_sync('nextword/check', { setting = 'blockedWords', value = 'word' }, 30000, 0))
    end
    return vim.b.changedtick == tick
  ]], 'true')
end

-- Presses keys as a slow typist does, who sees the server's edit before the next key.
function actions.slowly(text)
  for _, key in ipairs(vim.fn.split(text, [[\(<[^>]*>\|.\)\zs]])) do
    actions.keys(key)
    actions.settle()
  end
end

function actions.line(pattern)
  wait_for('return vim.api.nvim_get_current_line()', pattern)
end

-- Waits for the whole buffer to hold exactly this text, with $0 at the cursor.
function actions.text(expected)
  actions.settle()
  wait_for([[
    local lines, row, column = vim.fn.getline(1, '$'), vim.fn.line('.'), vim.fn.col('.')
    lines[row] = lines[row]:sub(1, column - 1) .. '$0' .. lines[row]:sub(column)
    return table.concat(lines, '\n')
  ]], '^' .. vim.pesc(expected) .. '$', 10000)
end

function actions.holds(expression)
  wait_for('return ' .. expression, '^true$')
end

function actions.message(pattern)
  wait_for("return vim.fn.execute('messages')", pattern)
end

function actions.greeting(pattern, milliseconds)
  wait_for([[
    local marks = vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true, type = 'virt_lines' })
    return vim.tbl_get(marks, 1, 4, 'virt_lines', 1, 1, 1) or ''
  ]], pattern, milliseconds)
end

function actions.root(pattern)
  wait_for("return vim.lsp.get_clients()[1].root_dir or 'none'", pattern, 0)
end

function actions.ghost(pattern, milliseconds)
  wait_for([[
    local text = ''
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
      for _, chunk in ipairs(mark[4].virt_text or {}) do text = text .. chunk[1] end
    end
    return text
  ]], pattern, milliseconds)
end

-- Outlasts the 200 ms before Neovim asks, so that ghost text that should not come has had its chance.
function actions.no_ghost()
  vim.wait(300)
  actions.settle()
  actions.ghost('^$')
end

-- Waits for this text, and no other, to be highlighted as replaced.
function actions.marked(expected)
  wait_for([[
    local text = ''
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
      if mark[4].hl_group == 'NextwordReplaced' then
        text = text .. vim.api.nvim_buf_get_text(0, mark[2], mark[3], mark[4].end_row, mark[4].end_col, {})[1]
      end
    end
    return text
  ]], '^' .. vim.pesc(expected) .. '$')
end

function actions.list(first)
  wait_for([[
    local item = vim.fn.complete_info({ 'items' }).items[1]
    return vim.fn.pumvisible() == 1 and item.abbr or ''
  ]], '^' .. first .. '$')
end

function actions.no_list()
  actions.settle()
  actions.list('')
end

function actions.item(number)
  return evaluate("return vim.fn.complete_info({ 'matches' }).matches")[number].abbr
end

-- For what the server learns in the background: types the last letter again until ghost text comes.
function actions.retype(letter, pattern)
  for _ = 1, 30 do
    if pcall(actions.ghost, pattern, 2000) then return end
    actions.keys('<BS>' .. letter)
  end
  actions.ghost(pattern)
end

if evaluate('return not vim.g.expects_no_server') then
  wait_for("return #vim.lsp.get_clients({ name = 'nextword', bufnr = 0 })", '1')
  actions.settle()
end
actions.keys('i')
setfenv(assert(loadfile(steps)), setmetatable(actions, { __index = _G }))()
local messages = evaluate("return vim.fn.execute('messages')")
assert(not messages:find('E%d+:') and not messages:find('stack traceback'), messages)
io.write(vim.json.encode(vim.rpcrequest(editor, 'nvim_buf_get_lines', 0, 0, -1, true)))
vim.fn.jobstop(editor)
