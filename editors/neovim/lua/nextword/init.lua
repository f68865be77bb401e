local M = {}

--- @param options? table The server's settings, and `pick_keys`.
function M.setup(options)
  local settings = vim.tbl_extend('keep', options or {}, { mode = 'ghost' })
  local pick_keys = settings.pick_keys or { '<M-1>', '<M-2>', '<M-3>', '<M-4>', '<M-5>' }
  settings.pick_keys = nil
  vim.lsp.config('nextword', { init_options = settings, settings = { nextword = settings } })
  vim.api.nvim_create_autocmd('LspAttach', {
    group = vim.api.nvim_create_augroup('nextword', {}),
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client.name ~= 'nextword' then
        return
      elseif settings.mode == 'list' then
        require('nextword.list').attach(client, event.buf, pick_keys)
      else
        require('nextword.ghost').attach(client, event.buf)
      end
    end,
  })
  vim.lsp.enable('nextword')
end

return M
