--- Requests to the server about the text at the cursor.
local M = {}

--- The client that serves the current buffer, if there is one.
function M.client()
  return vim.lsp.get_clients({ name = 'nextword', bufnr = 0 })[1]
end

--- Identifies the buffer, its version and the cursor's position. Comparing two tells whether anything
--- changed.
function M.cursor_state()
  return ('%d %d %d %d'):format(vim.fn.bufnr(), vim.b.changedtick, vim.fn.line('.'), vim.fn.col('.'))
end

--- Sends a request from Insert mode. An answer that comes after the writer has moved on is dropped.
function M.request(method, trigger_kind, use_answer)
  local client, state = M.client(), M.cursor_state()
  if not client then
    return false
  end
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = { triggerKind = trigger_kind }
  return client:request(method, params, function(_, result, context)
    if M.cursor_state() == state and vim.fn.mode() == 'i' then
      use_answer(result or {}, context)
    end
  end)
end

--- Runs the command of an item that was inserted, which tells the server of the pick.
function M.report_accept(command)
  local client = M.client()
  if client and command then
    client:exec_cmd(command, { bufnr = vim.fn.bufnr() })
  end
end

return M
