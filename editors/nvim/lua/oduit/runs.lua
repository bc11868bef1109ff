--- The commands that run Odoo, or another program.
local client, navigate, show, status = require("oduit.client"), require("oduit.navigate"), require("oduit.show"), require("oduit.status")
local M = {}

--- Odoo reads the disk.
local function save_all()
  for buffer in pairs((client.current() or {}).attached_buffers or {}) do
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd("silent update")
    end)
  end
end

---@param run table
---@return vim.quickfix.entry[]
local function errors_of(run)
  local items = {}
  for _, failure in ipairs(run.failure_details or {}) do
    table.insert(items, { filename = failure.file, lnum = failure.line, type = "e", text = failure.test_name .. ": " .. failure.error_message })
  end
  for _, problem in ipairs(#items == 0 and run.problems or {}) do
    if problem.severity == "error" then
      table.insert(items, { filename = problem.file, lnum = problem.line, type = "e", text = problem.message })
    end
  end
  return items
end

---@param given? string
function M.load(given)
  local module = navigate.addon(given)
  if not module then
    return
  end
  save_all()
  local plan = client.ask("planLoad", { module = module })
  local yes = plan.action == "install" and "Install" or "Update"
  -- Some pickers show a prompt on one line, so the effects are said first.
  if #plan.effects > 0 then
    vim.notify(table.concat(plan.effects, "\n"))
  end
  if show.pick({ "Cancel", yes }, plan.question, tostring) ~= yes then
    client.say("nothing was changed.")
    return
  end
  client.say(("running the %s of %s…"):format(plan.action, module))
  local outcome = client.send(plan.action .. "Module", { module = module, allow_mutation = true, allow_data_loss = plan.loses_data })
  -- The first warning says what was lost, and how to put it back.
  if vim.tbl_get(outcome, "data", "data_loss", "saved_to") then
    vim.notify(outcome.warnings[1], vim.log.levels.WARN)
  end
  show.list(yes .. " " .. module, errors_of(outcome.data))
  status.refresh()
  if not outcome.success then
    error(client.words_of(outcome), 0)
  end
  client.say(("%s is %s."):format(module, plan.action == "install" and "installed" or "updated"))
end

---@param asked { module: string, test_tags: string? }
function M.test_tag(asked)
  save_all()
  -- To run a test is no consent to install its addon, so that happens in a copy.
  local venue = status.state_of(asked.module) == "not installed" and { scratch = true, install = asked.module } or { allow_mutation = true }
  client.say(("running %s…"):format(asked.test_tags or asked.module))
  local outcome = client.send("testSummary", vim.tbl_extend("error", asked, venue))
  local run = outcome.data
  show.list("Tests of " .. asked.module, errors_of(run))
  if not outcome.success and #(run.failure_details or {}) == 0 then
    error(client.words_of(outcome), 0)
  end
  client.say(("%d of %d tests passed."):format(run.passed_tests, run.total_tests), outcome.success and vim.log.levels.INFO or vim.log.levels.WARN)
end

--- Runs the test or the class at the cursor, or else all of an addon's.
---@param given? string
function M.test(given)
  local module = navigate.addon(given)
  if module then
    M.test_tag({ module = module, test_tags = not given and client.at_cursor().test_tag or nil })
  end
end

function M.cancel()
  local attached = client.current()
  for id, request in pairs(attached and attached.requests or {}) do
    if attached and request.type == "pending" and vim.startswith(request.method, "oduit/") then
      attached:cancel_request(id)
    end
  end
end

function M.install_runtime()
  if not client.runnable() then
    return
  end
  client.say("installing OdooLS…")
  ---@type vim.SystemCompleted
  local ended = client.await(function(done)
    vim.system(client.command("install-runtime"), { text = true }, done)
  end)
  if ended.code ~= 0 then
    error((vim.trim(ended.stderr or ""):match("[^\n]*$"):gsub("^oduit%-ls: ", "")), 0)
  end
  client.say("OdooLS is installed, and starts with the next request.")
end

return M
