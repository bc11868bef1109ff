local client = require("oduit.client")
local M = {}

function M.check()
  vim.health.start("oduit-ls")
  local program = client.command()[1]
  if vim.fn.executable(program) == 0 then
    vim.health.error(program .. " cannot be run", { client.missing })
    return
  end
  vim.health.ok(vim.trim(vim.system(client.command("--version"), { text = true }):wait().stdout or ""))
  local attached = client.current()
  local root = attached and attached.root_dir or vim.fn.getcwd()
  vim.health.info(attached and "attached to " .. root or "not attached: no file of an Odoo addon is open")

  vim.health.start("The project")
  local ended = vim.system(client.command("doctor", "--json"), { cwd = root, text = true }):wait()
  local ok, envelope = pcall(vim.json.decode, ended.stdout or "")
  if not ok or not envelope.data.checks then
    vim.health.error(ok and client.words_of(envelope) or ended.stderr or "")
    return
  end
  for _, check in ipairs(envelope.data.checks) do
    if check.status == "ok" then
      vim.health.ok(check.message)
    else
      vim.health[check.status == "error" and "error" or "warn"](check.message, { check.remediation })
    end
  end
end

return M
