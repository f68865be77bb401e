--- Neovim's configuration for the nextword server. `require('nextword').setup()` adds to it and enables it.
local MARKERS = { '.git', '.obsidian', '.marksman.toml', '_quarto.yml' }

--- Finds the workspace folder, whose notes the server learns from: the nearest one with a marker, or else the
--- working directory if the file is in it. A working directory that contains the home folder is not used,
--- because it holds far more than notes.
local function find_notes(buffer, use)
  local here = vim.fn.getcwd()
  local is_notes = vim.fs.relpath(here, vim.api.nvim_buf_get_name(buffer)) and not vim.fs.relpath(here, '~')
  use(vim.fs.root(buffer, { MARKERS }) or is_notes and here or nil)
end

return {
  cmd = { 'nextword', 'serve' },
  filetypes = { 'markdown', 'quarto', 'rmd' },
  root_dir = find_notes,
  -- Neovim checks the version of an edit, but does not announce this capability.
  capabilities = { workspace = { workspaceEdit = { documentChanges = true } } },
  -- The server needs each key as it is typed, to measure pauses and to add or remove spaces.
  flags = { debounce_text_changes = 0 },
}
