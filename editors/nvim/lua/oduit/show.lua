--- The ways to put something before the user.
local client = require("oduit.client")
local M = {}

---@class oduit.Place
---@field path string
---@field line integer

---@param place oduit.Place
function M.jump(place)
  local position = { line = place.line - 1, character = 0 }
  vim.lsp.util.show_document({ uri = vim.uri_from_fname(place.path), range = { start = position, ["end"] = position } }, "utf-8", { focus = true })
end

---@generic T
---@param items T[]
---@param prompt string
---@param label fun(item: T): string
---@return T?
function M.pick(items, prompt, label)
  return (client.await(function(done)
    vim.ui.select(items, { prompt = prompt, format_item = label }, done)
  end))
end

--- Fills the quickfix list, and opens it unless it is empty.
---@param title string
---@param items vim.quickfix.entry[]
function M.list(title, items)
  vim.fn.setqflist({}, " ", { title = title, items = items })
  vim.cmd(#items > 0 and "botright copen " .. math.min(#items, 10) or "cclose")
end

--- Opens text that belongs to no file, beside the current window.
---@param name string
---@param text string
---@param filetype string
---@return integer buffer
function M.text(name, text, filetype)
  name = "oduit://" .. name
  for _, old in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_get_name(old) == name then
      vim.api.nvim_buf_delete(old, { force = true })
    end
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, name)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(text, "\n", { trimempty = true }))
  local options = vim.bo[buffer]
  options.modeline, options.modifiable, options.bufhidden, options.filetype = false, false, "wipe", filetype
  vim.wo[vim.api.nvim_open_win(buffer, true, { split = "right" })][0].wrap = false
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer, desc = "Close" })
  return buffer
end

return M
