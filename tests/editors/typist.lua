-- nvim -l typist.lua INIT STEPS FILE: runs STEPS against a second Neovim, and prints its buffer as JSON.
-- A second one, because only an editor that runs its main loop takes keys as it does from a person.
local init, steps, file = unpack(arg)
local editor = vim.fn.jobstart({ vim.v.progpath, '--embed', '--headless', '-n', '-u', init, file }, { rpc = true })

local function evaluate(code)
  return vim.rpcrequest(editor, 'nvim_exec_lua', code, {})
end

local function wait_for(code, pattern, milliseconds)
  local seen
  local function matches()
    seen = tostring(evaluate(code))
    return seen:find(pattern) ~= nil
  end
  if not vim.wait(milliseconds or 30000, matches, 20) then
    error(('expected %q, saw %q'):format(pattern, seen), 3)
  end
end

local actions = {}

function actions.keys(text)
  for _, key in ipairs(vim.fn.split(text, [[\(<[^>]*>\|.\)\zs]])) do
    vim.rpcrequest(editor, 'nvim_input', key)
    vim.wait(20)
  end
end

-- Keys that arrive together, before the editor has drawn or asked anything.
function actions.burst(text)
  vim.rpcrequest(editor, 'nvim_input', text)
end

function actions.line(pattern)
  wait_for('return vim.api.nvim_get_current_line()', pattern)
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

function actions.list(first)
  wait_for([[
    local item = vim.fn.complete_info({ 'items' }).items[1]
    return vim.fn.pumvisible() == 1 and item.word
  ]], '^' .. first .. '$')
end

function actions.item(number)
  return evaluate("return vim.fn.complete_info({ 'matches' }).matches")[number].word
end

-- For what the server learns in the background: types the last letter again until ghost text comes.
function actions.retype(letter, pattern)
  for _ = 1, 30 do
    if pcall(actions.ghost, pattern, 2000) then return end
    actions.keys('<BS>' .. letter)
  end
  actions.ghost(pattern)
end

-- Outlasts the delay before Neovim asks, so that a suggestion that should not come has had its chance.
function actions.settle()
  vim.wait(600)
end

function actions.no_ghost()
  actions.settle()
  actions.ghost('^$')
end

wait_for('return #vim.lsp.get_clients({ bufnr = 0 })', '1')
actions.keys('i')
setfenv(assert(loadfile(steps)), actions)()
io.write(vim.json.encode(vim.rpcrequest(editor, 'nvim_buf_get_lines', 0, 0, -1, true)))
vim.fn.jobstop(editor)
