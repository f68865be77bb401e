local MARKERS = { '.git', '.obsidian', '.marksman.toml', '_quarto.yml' }

--- The folder to learn from. A home folder holds far more than notes.
local function find_notes(buffer, use)
  local here = vim.fn.getcwd()
  local is_notes = vim.fs.relpath(here, vim.api.nvim_buf_get_name(buffer)) and not vim.fs.relpath(here, '~')
  use(vim.fs.root(buffer, { MARKERS }) or is_notes and here or nil)
end

return {
  cmd = { 'nextword', 'serve' },
  filetypes = { 'markdown', 'quarto', 'rmd' },
  root_dir = find_notes,
  -- Neovim checks an edit's version, but does not say so.
  capabilities = { workspace = { workspaceEdit = { documentChanges = true } } },
  -- The server times pauses, and takes spaces back, as it hears of each key.
  flags = { debounce_text_changes = 0 },
}
