--- What is known of each project, for the status line.
local client = require("oduit.client")
local M = {}

---@class oduit.OdooLS
---@field state string
---@field code? string
---@field message? string

---@class oduit.Known
---@field odools oduit.OdooLS
---@field told table<string, boolean>
---@field overview? table
---@field drift? table
---@field trouble? string

---@type table<integer, oduit.Known>
local projects = {}

---@param id? integer Of a client; by default the current one.
---@return oduit.Known
function M.known(id)
  id = id or (client.current() or {}).id or 0
  projects[id] = projects[id] or { odools = { state = "dormant" }, told = {} }
  return projects[id]
end

local function changed()
  vim.api.nvim_exec_autocmds("User", { pattern = "OduitStatus", modeline = false })
  vim.cmd("redrawstatus!")
end

---@param id integer
---@param odools oduit.OdooLS
function M.odools_changed(id, odools)
  local known = M.known(id)
  known.odools = odools
  if odools.code and not known.told[odools.code] then
    known.told[odools.code] = true
    local missing = odools.code == "RUNTIME_MISSING"
    client.say(missing and ":Oduit install-runtime adds OdooLS, for Python types." or odools.message or "OdooLS has failed.", missing and vim.log.levels.INFO or vim.log.levels.WARN)
  end
  changed()
end

--- Must run in a coroutine.
---@param attached? vim.lsp.Client
function M.refresh(attached)
  local known = M.known(attached and attached.id)
  local ok, overview = pcall(client.ask, "overview", nil, attached)
  known.overview, known.trouble = ok and overview or nil, not ok and tostring(overview) or nil
  local compared, drift = false, nil
  if ok and overview.connected then
    compared, drift = pcall(client.ask, "dbDrift", { limit = 100 }, attached)
  end
  known.drift = compared and drift or nil
  changed()
end

---@param attached vim.lsp.Client
---@param buffer integer
function M.follow(attached, buffer)
  local function refresh()
    coroutine.wrap(M.refresh)(attached)
  end
  local group = vim.api.nvim_create_augroup("oduit." .. buffer, {})
  vim.api.nvim_create_autocmd({ "BufWritePost", "FocusGained" }, { group = group, buffer = buffer, callback = refresh })
  if not M.known(attached.id).overview then
    refresh()
  end
  if not require("oduit").options.code_lenses or vim.bo[buffer].filetype ~= "python" then
    return
  elseif vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
    return
  end
  local function refresh_lenses()
    ---@diagnostic disable-next-line: deprecated
    vim.lsp.codelens.refresh({ bufnr = buffer }) -- Neovim 0.11
  end
  vim.api.nvim_create_autocmd({ "BufEnter", "BufWritePost", "InsertLeave" }, { group = group, buffer = buffer, callback = refresh_lenses })
  refresh_lenses()
end

---@param module? string
---@return string
function M.state_of(module)
  local known = M.known()
  if known.drift and vim.list_contains(known.drift.drifted_modules, module) then
    return "needs update"
  end
  for _, addon in ipairs(known.overview and known.overview.addons or {}) do
    if addon.module == module and addon.installed ~= nil then
      return addon.installed and "installed" or "not installed"
    end
  end
  return ""
end

local states = { activating = "indexing", indexing = "indexing", restarting = "indexing", failed = "OdooLS failed" }

---@return string
function M.line()
  local attached = vim.lsp.get_clients({ name = "oduit", bufnr = 0 })[1]
  if not attached then
    return ""
  end
  local known = M.known(attached.id)
  local overview = known.overview
  if not overview then
    return known.trouble and "Odoo: see :checkhealth oduit" or "Odoo"
  end
  local database = overview.database and overview.database .. (overview.connected and "" or " (not connected)")
  local parts = { vim.trim("Odoo " .. (overview.series or "")), overview.environment, database or "no database" }
  parts[#parts + 1] = known.odools.code == "RUNTIME_MISSING" and "no OdooLS" or states[known.odools.state]
  local stale = known.drift and known.drift.modules_to_update or {}
  if #stale > 0 then
    parts[#parts + 1] = "needs update: " .. (#stale > 2 and #stale .. " addons" or table.concat(stale, ", "))
  end
  -- A percent sign would be read as an item of the status line.
  return (table.concat(parts, " · "):gsub("[%%%c]", "_"))
end

return M
