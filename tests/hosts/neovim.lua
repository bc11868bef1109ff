-- nvim -l neovim.lua SERVER FILE REQUESTS attaches to `SERVER lsp`, sends each request of the
-- JSON list in turn, and prints the replies as a JSON list. A request with `at` is made at that
-- text of the file, and a definition is also followed.
local started = vim.uv.hrtime()
local server, file, requests = arg[1], arg[2], vim.json.decode(arg[3])
local patience = 5 * 60 * 1000

vim.g.loaded_python3_provider = 0 -- or the filetype plugin spends a second trying interpreters
vim.cmd.edit(vim.fn.fnameescape(file))
vim.bo.filetype = "python"
local buffer = vim.api.nvim_get_current_buf()
local id = assert(vim.lsp.start({ name = "oduit-ls", cmd = { server, "lsp" }, root_dir = vim.fn.getcwd() }))
local client = assert(vim.lsp.get_client_by_id(id))
assert(vim.wait(patience, function()
  return client.initialized or client:is_stopped()
end, 5) and client.initialized, "the server did not initialize")

local replies = {}
for _, request in ipairs(requests) do
  local params = request.params or {}
  if request.at then
    vim.api.nvim_set_current_buf(buffer)
    assert(vim.fn.search(request.at, "cw") > 0, "the file lacks " .. request.at)
    params = vim.tbl_extend("error", params, vim.lsp.util.make_position_params(0, client.offset_encoding))
  end
  local response = assert(client:request_sync(request.method, params, patience, buffer))
  local reply = { result = response.result, code = response.err and response.err.code, error = response.err and response.err.message }
  reply.milliseconds = (vim.uv.hrtime() - started) / 1e6
  if request.method == "textDocument/definition" and response.result and response.result[1] then
    vim.lsp.util.show_document(response.result[1], client.offset_encoding, { focus = true })
    reply.file, reply.line = vim.api.nvim_buf_get_name(0), vim.api.nvim_get_current_line()
  end
  table.insert(replies, reply)
end

client:stop()
vim.wait(patience, function()
  return vim.lsp.get_client_by_id(id) == nil
end, 5)
io.stdout:write(vim.json.encode(replies))
