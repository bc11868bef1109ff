--- :Oduit and its completion.
local client, explain, navigate, runs = require("oduit.client"), require("oduit.explain"), require("oduit.navigate"), require("oduit.runs")
local M = {}

---@class oduit.Command
---@field name string
---@field help string
---@field run fun(argument?: string)
---@field takes? string The kind of name that its argument is.

---@type oduit.Command[]
local commands = {
  { name = "model", help = "Go to a model", run = navigate.going_to("model"), takes = "model" },
  { name = "field", help = "Go to a field", run = navigate.going_to("field"), takes = "field" },
  { name = "xmlid", help = "Go to an XML id", run = navigate.going_to("xmlid"), takes = "xmlid" },
  { name = "addons", help = "Browse an addon's models and fields", run = navigate.browse, takes = "addon" },
  { name = "usages", help = "List where a name is used", run = navigate.usages, takes = "model" },
  { name = "view", help = "Show a view as it is combined", run = explain.view, takes = "xmlid" },
  { name = "chain", help = "List the overrides of a method", run = explain.chain, takes = "method" },
  { name = "graph", help = "Draw an addon's dependencies", run = explain.graph, takes = "addon" },
  { name = "check", help = "List what would make an install fail", run = explain.check, takes = "addon" },
  { name = "drift", help = "List what the database lacks", run = explain.drift },
  { name = "update", help = "Install or update an addon", run = runs.load, takes = "addon" },
  { name = "test", help = "Run the test at the cursor, or an addon's", run = runs.test, takes = "addon" },
  { name = "cancel", help = "End the running update or test", run = runs.cancel },
  { name = "install-runtime", help = "Install OdooLS", run = runs.install_runtime },
}

---@param name string
---@return oduit.Command?
local function named(name)
  return vim.iter(commands):find(function(command)
    return command.name == name
  end)
end

--- Runs something that may wait, and turns its failure into one message.
---@param run fun(argument: any)
---@param argument? any
function M.start(run, argument)
  coroutine.wrap(function()
    local ok, failure = pcall(run, argument)
    if not ok then
      client.say(tostring(failure), vim.log.levels.ERROR)
    end
  end)()
end

---@param words string[]
function M.run(words)
  M.start(function()
    local command = words[1] and (named(words[1]) or error(("there is no command %s; see :help oduit"):format(words[1]), 0))
      or require("oduit.show").pick(commands, "Odoo", function(offered)
        return ("%-16s %s"):format(offered.name, offered.help)
      end)
    if command then
      command.run(words[2] and table.concat(words, " ", 2))
    end
  end)
end

--- Completion cannot wait in a coroutine.
---@param kind? string
---@param typed string
---@return table[]
local function candidates(kind, typed)
  local attached, method, params = client.current(), "searchSymbols", { query = typed == "" and "." or typed, kind = { kind }, limit = 500 }
  if kind == "addon" then
    method, params = "listAddons", vim.empty_dict()
  end
  local reply = kind and attached and attached:request_sync("oduit/" .. method --[[@as any]], params, 3000)
  local data = vim.tbl_get(reply or {}, "result", "data") or {}
  return data.symbols or data.addons or {}
end

---@param typed string
---@param line string
---@return string[]
function M.complete(typed, line)
  ---@type string?, table[]
  local name, offered = line:match("^%s*%S+%s+(%S+)%s"), commands
  if name then
    offered = candidates((named(name) or {}).takes, typed)
  end
  local names = {}
  for _, item in ipairs(offered) do
    local choice = item.name or item.module
    if vim.startswith(choice, typed) and not vim.list_contains(names, choice) then
      table.insert(names, choice)
    end
  end
  return names
end

return M
