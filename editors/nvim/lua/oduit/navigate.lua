--- The commands that lead to a declaration.
local client, show, status = require("oduit.client"), require("oduit.show"), require("oduit.status")
local M = {}

---@param symbol { model?: string, name: string }
---@return string
local function full_name(symbol)
  return (symbol.model and symbol.model .. ":" or "") .. symbol.name
end

---@param kind string
---@param query? string
---@return table?
function M.choose(kind, query)
  query = query or client.await(function(done)
    vim.ui.input({ prompt = ("Search for a %s: "):format(kind == "xmlid" and "record" or kind) }, done)
  end)
  if not query or vim.trim(query) == "" then
    return nil
  end
  local found = client.ask("searchSymbols", { query = query, kind = { kind }, limit = 30 }).symbols
  if #found == 0 then
    error(("no %s matches %s"):format(kind, query), 0)
  end
  -- All overrides of a method have one chain, so any of them will do.
  if #found == 1 or full_name(found[1]) == query and (kind == "method" or full_name(found[2]) ~= query) then
    return found[1]
  end
  return show.pick(found, "Which " .. kind .. "?", function(symbol)
    return ("%s  (%s)"):format(full_name(symbol), symbol.module)
  end)
end

---@param kind string
---@return fun(query?: string)
function M.going_to(kind)
  return function(query)
    local symbol = M.choose(kind, query)
    if symbol then
      show.jump(symbol)
    end
  end
end

--- Offers the project's own addons, or all if it has none.
---@return table?
local function pick_addon()
  status.refresh()
  local all = (status.known().overview or error(status.known().trouble, 0)).addons
  local own = vim.tbl_filter(function(addon)
    return addon.own
  end, all)
  return show.pick(#own > 0 and own or all, "Which addon?", function(addon)
    return vim.trim(("%-32s %s"):format(addon.module, status.state_of(addon.module)))
  end)
end

--- The addon that was named, or that the cursor is in, or that the user picks.
---@param given? string
---@return string?
function M.addon(given)
  return given or client.at_cursor().module or (pick_addon() or {}).module
end

--- Lists an addon's models and fields in the quickfix list.
---@param given? string
function M.browse(given)
  local module = given or (pick_addon() or {}).module
  if not module then
    return
  end
  local items = {}
  for _, model in ipairs(client.ask("outlineAddon", { module = module }).models) do
    table.insert(items, { filename = model.path, lnum = model.line, module = model.name, text = model.detail or "model" })
    for _, field in ipairs(model.members) do
      table.insert(items, { filename = field.path, lnum = field.line, module = "  " .. field.name, text = field.detail })
    end
  end
  if #items == 0 then
    client.say(module .. " has no models.")
  end
  show.list(vim.trim(("Models of %s  %s"):format(module, status.state_of(module))), items)
end

---@param target? string
function M.usages(target)
  if not target then
    vim.lsp.buf.references()
    return
  end
  show.list("Usages of " .. target, vim.tbl_map(function(usage)
    return { filename = usage.path, lnum = usage.line, col = usage.column, text = usage.kind .. ": " .. usage.text }
  end, client.ask("findUsages", { target = target }).usages))
end

return M
