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

local statuses = {} -- The latest nextword/status of each client, by its id.
local is_newcomer = not vim.uv.fs_stat(ACCEPTED_FILE)

local function readiness(client)
  return 'nextword is ready. ' .. (KEYS[client.settings.nextword.mode] or KEYS.ghost)
end

--- Why no server is attached to the current buffer.
local function absence()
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
  if is_newcomer and status.model ~= '' and status.error == '' then
    vim.notify_once(readiness(vim.lsp.get_client_by_id(context.client_id)))
  end
end

function M.note_accept()
  if is_newcomer then
    is_newcomer = false
    pcall(vim.fn.writefile, {}, ACCEPTED_FILE) -- If this fails, the writer is only greeted again.
  end
end

--- :NextwordStatus
function M.show()
  local client = server.client()
  if not client then
    return vim.notify(absence())
  end
  local status = statuses[client.id]
  if not status then
    return vim.notify('nextword is starting.')
  end
  local lines = { status.error == '' and readiness(client) or 'nextword: ' .. status.error }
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
    return vim.notify(absence())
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
