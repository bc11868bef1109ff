local client = require("oduit.client")

---@type vim.lsp.Config
return {
  cmd = function(dispatchers, config)
    return vim.lsp.rpc.start(client.command("lsp"), dispatchers, { cwd = config and config.root_dir })
  end,
  filetypes = { "python", "xml", "csv", "javascript", "scss" },
  root_dir = function(buffer, attach)
    local root = client.root_of(buffer)
    if root and client.runnable() then
      attach(root)
    end
  end,
  capabilities = { experimental = { oduit = { status = true } } },
  handlers = {
    ["oduit/status"] = function(_, status, context)
      require("oduit.status").odools_changed(context.client_id, status)
    end,
  },
  commands = {
    ["oduit.methodChain"] = function(command)
      require("oduit.commands").start(require("oduit.explain").chain_of, command.arguments[1])
    end,
    ["oduit.runTest"] = function(command)
      require("oduit.commands").start(require("oduit.runs").test_tag, command.arguments[1])
    end,
  },
  on_attach = function(attached, buffer)
    require("oduit.status").follow(attached, buffer)
  end,
}
