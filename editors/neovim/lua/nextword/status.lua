--- Tells the writer what the server is doing: that it is ready, what it has saved, and why it offers nothing.
local server = require('nextword.server')

local M = {}

local KEYS = {
  ghost = 'Tab accepts the ghost text (grey), and Ctrl+L asks for it.',
  list = 'Tab picks the selected word from the list.',
  off = "Its mode is 'off', so it suggests nothing.",
}
-- This file is made at the first accept. Until then, every start says which key accepts.
local ACCEPTED_FILE = vim.fs.joinpath(vim.fn.stdpath('state'), 'nextword-accepted')
local GREETING_MS = 15000

local statuses = {} -- The latest nextword/status of each client, by its id.
local is_new_user = not vim.uv.fs_stat(ACCEPTED_FILE)
local hide_greeting -- A function, once the greeting has been shown.

local function ready_message(client)
  return 'nextword is ready. ' .. (KEYS[client.settings.nextword.mode] or KEYS.ghost)
end

--- Shows a virtual line below the cursor, since "-- INSERT --" would overwrite a message at once.
local function greet(client)
  local buffer, namespace = vim.fn.bufnr(), vim.api.nvim_create_namespace('nextword.greeting')
  local line = { { ready_message(client), 'DiagnosticVirtualTextInfo' } }
  vim.api.nvim_buf_set_extmark(buffer, namespace, vim.fn.line('.') - 1, 0, { virt_lines = { line } })
  function hide_greeting()
    if vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
    end
  end
  vim.defer_fn(hide_greeting, GREETING_MS)
end

--- A message that says why no server is attached to the current buffer.
local function why_not_attached()
  local config = vim.lsp.config.nextword
  if config.filetypes and not vim.list_contains(config.filetypes, vim.bo.filetype) then
    return 'nextword runs only in these file types: ' .. table.concat(config.filetypes, ', ') .. '.'
  end
  return M.missing_command() or 'nextword is not running here. :checkhealth vim.lsp may say why.'
end

--- A message if the server's command cannot be found, which Neovim itself only writes to its log.
function M.missing_command()
  local command = vim.lsp.config.nextword.cmd
  if type(command) == 'table' and vim.fn.executable(command[1]) == 0 then
    return ('nextword cannot start: the command "%s" was not found.'):format(command[1])
  end
end

--- Handles nextword/status.
function M.update(_, status, context)
  statuses[context.client_id] = status
  local client, is_ready = server.client(), status.model ~= '' and status.error == ''
  if client and is_ready and is_new_user and not hide_greeting then
    greet(client)
  end
end

function M.record_accept()
  if is_new_user then
    is_new_user = false
    if hide_greeting then
      hide_greeting()
    end
    pcall(vim.fn.writefile, {}, ACCEPTED_FILE) -- If this fails, the writer is only greeted again.
  end
end

--- :NextwordStatus
function M.show()
  local client = server.client()
  if not client then
    return vim.notify(why_not_attached())
  end
  local status = statuses[client.id]
  if not status then
    return vim.notify('nextword is starting.')
  end
  local lines = { status.error == '' and ready_message(client) or 'nextword: ' .. status.error }
  if status.indexing then
    table.insert(lines, 'It is still reading your notes.')
  end
  table.insert(lines, status.summary)
  vim.notify(table.concat(lines, '\n'))
end

--- :NextwordExplain
function M.explain()
  local client = server.client()
  if not client then
    return vim.notify(why_not_attached())
  end
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  if vim.fn.mode() ~= 'i' then
    -- Esc has moved the cursor back onto the last character typed, so the place in question is after it.
    local line = vim.api.nvim_get_current_line()
    local typed = vim.fn.strcharpart(line, 0, vim.fn.charcol('.'), true)
    params.position.character = vim.str_utfindex(typed, client.offset_encoding)
  end
  client:request('nextword/explain', params, function(problem, sentence)
    vim.notify(problem and 'nextword: ' .. problem.message or sentence)
  end)
end

return M
