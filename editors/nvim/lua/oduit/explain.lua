--- The commands that show how Odoo arrives at something.
local client, navigate, show, status = require("oduit.client"), require("oduit.navigate"), require("oduit.show"), require("oduit.status")
local M = {}

--- The addon for which the source must answer, since the database lacks what is at the cursor.
---@param around { module: string? }
---@return string?
local function ahead_of_database(around)
  local state = status.state_of(around.module)
  return (state == "not installed" or state == "needs update") and around.module or nil
end

---@param given? string
function M.view(given)
  local around = given and {} or client.at_cursor()
  local xmlid = given or around.view or (navigate.choose("xmlid") or {}).name
  if not xmlid then
    return
  end
  local combined = client.ask("explainView", { xmlid = xmlid, module = around.view and ahead_of_database(around) })
  local buffer, marks, by_line = show.text(xmlid, combined.arch, "xml"), vim.api.nvim_create_namespace("oduit"), {}
  for _, node in ipairs(combined.nodes) do
    by_line[node.arch_line] = node
    local notes = { node.view ~= combined.nodes[1].view and (node.module or node.view) or nil }
    for _, change in ipairs(node.changes or {}) do
      table.insert(notes, ("%s by %s"):format(change.attribute or "moved", change.module or change.view))
    end
    if #notes > 0 then
      vim.api.nvim_buf_set_extmark(buffer, marks, node.arch_line - 1, 0, { virt_text = { { table.concat(notes, ", "), "Comment" } } })
    end
  end
  vim.keymap.set("n", "<CR>", function()
    local node = by_line[vim.fn.line(".")]
    if node and node.path then
      vim.cmd.wincmd("p")
      show.jump(node)
    end
  end, { buffer = buffer, desc = "Go to where this element is written" })
end

---@param asked { model: string, method: string }
function M.chain_of(asked)
  local around = client.at_cursor()
  local module = around.model == asked.model and status.state_of(around.module) == "not installed" and around.module or nil
  show.list(("%s.%s(), in the order of the calls"):format(asked.model, asked.method), vim.tbl_map(function(link)
    local course = not link.reached and "never reached" or link.calls_super and "calls super" or "ends here"
    return { filename = link.path, lnum = link.line, module = link.module, text = link.class_name .. ": " .. course }
  end, client.ask("methodChain", { model = asked.model, method = asked.method, module = module }).chain))
end

---@param query? string
function M.chain(query)
  local around = query and {} or client.at_cursor()
  local method = around.method and { model = around.model, name = around.method } or navigate.choose("method", query)
  if method then
    M.chain_of({ model = method.model, method = method.name })
  end
end

---@param given? string
function M.graph(given)
  local module = navigate.addon(given)
  if module then
    show.text("dependencies/" .. module, client.ask("dependencyGraph", { modules = { module }, format = "tree" }).diagram, "text")
  end
end

---@param module? string
function M.check(module)
  local report = client.ask("checkAddon", { module = module })
  show.list("Problems", vim.tbl_map(function(problem)
    return { filename = problem.path, lnum = problem.line, col = problem.column, type = problem.severity:sub(1, 1), text = problem.message .. ". " .. problem.remedy }
  end, report.problems))
  client.say(("errors: %d, warnings: %d"):format(report.error_count, report.warning_count))
end

function M.drift()
  local drift = client.ask("dbDrift")
  show.list("Drift from " .. drift.database, vim.tbl_map(function(reason)
    return { filename = reason.path, lnum = reason.line, text = reason.module .. ": " .. reason.message }
  end, drift.reasons))
  if drift.in_sync then
    client.say(drift.database .. " is up to date.")
  end
end

return M
