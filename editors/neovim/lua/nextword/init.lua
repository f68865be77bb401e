--- The plugin's entry point. It configures Neovim's LSP client, and sets up each buffer that the server
--- attaches to. The server does all the predicting. The other modules are:
---
---   ghost    ghost text and its keys
---   list     list mode, which keeps a list of words open
---   menu     shows a list in the popup menu, and inserts a pick
---   edits    applies autocorrect, short forms and automatic spaces
---   keys     mappings that fall back to the user's own
---   server   requests about the text at the cursor
---   status   the greeting, :NextwordStatus and :NextwordExplain
local edits = require('nextword.edits')
local status = require('nextword.status')

local M = {}

--- blink.cmp and nvim-cmp put the words of every server with this capability into their own menu, where Enter
--- would pick one. This plugin requests the list itself, so it does not need the capability.
local function hide_from_completion_plugins(client)
  client.server_capabilities.completionProvider = nil
end

local function warn_of_missing_command(event)
  local is_served = vim.list_contains(vim.lsp.config.nextword.filetypes or {}, event.match)
  local message = is_served and status.missing_command()
  if message then
    vim.notify_once(message, vim.log.levels.WARN)
  end
end

--- @param options? table The server's settings, and `pick_keys`.
function M.setup(options)
  local settings = vim.tbl_extend('keep', options or {}, { mode = 'ghost' })
  local pick_keys = settings.pick_keys or { '<M-1>', '<M-2>', '<M-3>', '<M-4>', '<M-5>' }
  settings.pick_keys = nil
  if vim.deep_equal(settings.shortForms, {}) then
    settings.shortForms = nil -- An empty Lua table would be sent as a list.
  end
  vim.lsp.config('nextword', {
    init_options = vim.tbl_extend('force', settings, { status = true }),
    settings = { nextword = settings },
    on_init = hide_from_completion_plugins,
    handlers = {
      ['workspace/applyEdit'] = edits.apply,
      ['nextword/replaced'] = edits.highlight,
      ['nextword/status'] = status.update,
    },
  })

  local function attach(event)
    if vim.lsp.get_client_by_id(event.data.client_id).name ~= 'nextword' then
      return
    end
    edits.attach(event.buf)
    require('nextword.menu').attach(event.buf)
    if settings.mode == 'list' then
      require('nextword.list').attach(event.buf, pick_keys)
    else
      require('nextword.ghost').attach(event.buf)
    end
  end

  local group = vim.api.nvim_create_augroup('nextword', {})
  vim.api.nvim_create_autocmd('LspAttach', { group = group, callback = attach })
  vim.api.nvim_create_autocmd('FileType', { group = group, callback = warn_of_missing_command })
  local add_command = vim.api.nvim_create_user_command
  add_command('NextwordExplain', status.explain, { desc = 'Say why there is no suggestion' })
  add_command('NextwordStatus', status.show, { desc = 'Show the keys, and what was saved' })
  vim.lsp.enable('nextword')
end

return M
