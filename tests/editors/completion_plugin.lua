-- A stand-in for blink.cmp and nvim-cmp. Like them, it takes every attached server that has a completionProvider
-- as a source, keeps a menu of its own, and maps its keys over the buffer's each time that Insert mode starts.
local menu = {}

vim.api.nvim_create_autocmd('TextChangedI', {
  callback = function()
    menu = {}
    for _, client in ipairs(vim.lsp.get_clients({ bufnr = 0 })) do
      if client.server_capabilities.completionProvider then
        local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
        menu = client:request_sync('textDocument/completion', params, 30000, 0).result.items
      end
    end
  end,
})

local function map(key)
  local earlier = vim.fn.maparg(key, 'i', false, true)
  if earlier.desc == 'completion plugin' then
    return
  end
  vim.keymap.set('i', key, function()
    if menu[1] then
      return '<C-w>' .. menu[1].label
    elseif not earlier.callback then
      return key
    elseif earlier.expr == 1 then
      return earlier.callback()
    end
    vim.schedule(earlier.callback)
  end, { expr = true, buffer = true, desc = 'completion plugin' })
end

vim.api.nvim_create_autocmd('InsertEnter', {
  callback = function()
    map('<CR>')
    map('<Tab>')
  end,
})
