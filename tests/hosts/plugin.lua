-- nvim -l plugin.lua STORY INPUT uses editors/nvim as a user would.
vim.g.loaded_python3_provider = 0
vim.cmd("filetype on | runtime plugin/oduit.lua")

local said, answer, asked = {}, nil, nil
vim.notify = function(message)
  table.insert(said, message)
end
vim.ui.select = function(items, options, done)
  asked = options.prompt
  done(vim.iter(items):find(function(item)
    return options.format_item(item):find(answer, 1, true)
  end))
end

local function wait(what, read, part)
  local function holds()
    return (read() or ""):find(part, 1, true) ~= nil
  end
  assert(vim.wait(90000, holds, 20), ("%s: want %q in %q; said: %s"):format(what, part, read() or "", vim.inspect(said)))
  io.stdout:write("ok: ", what, "\n")
end

local function messages()
  return table.concat(said, "\n")
end

local function quickfix()
  return table.concat(vim.tbl_map(function(item)
    return ("%s:%d %s %s"):format(vim.fs.basename(vim.fn.bufname(item.bufnr)), item.lnum, item.module, item.text)
  end, vim.fn.getqflist()), "\n")
end

local function buffer_text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

local function open(file, pattern)
  vim.cmd("cclose | silent only | edit " .. file)
  assert(vim.wait(90000, function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end), "nothing attached to " .. file)
  assert(vim.fn.search(pattern, "cw") > 0, pattern)
end

local stories, statusline = {}, require("oduit").statusline

function stories.whole(input)
  local function database()
    return vim.system(vim.json.decode(input).psql):wait().stdout
  end
  open("custom/library_loan/views/library_loan_views.xml", "available")
  wait("the status line", statusline, "needs update: library")
  vim.lsp.buf.definition()
  wait("a definition in an arch", vim.api.nvim_get_current_line, "available = fields.Boolean")

  open("custom/library_loan/views/library_loan_views.xml", "available")
  vim.cmd("Oduit view")
  wait("the combined view", buffer_text, '<field name="shelf"/>\n    <field name="available"/>')
  vim.cmd('call search("isbn") | execute "normal \\<CR>"')
  wait("its way to the source", vim.api.nvim_get_current_line, '                    <field name="isbn"/>')

  open("custom/library_rating/views/library_book_views.xml", "ratting")
  wait("a diagnostic", function()
    return (vim.diagnostic.get(0, { lnum = 8 })[1] or {}).message
  end, "Did you mean `rating`")
  vim.cmd("Oduit check")
  wait("check", quickfix, "library_book_views.xml:9  library.book has no field ratting")

  answer = "library_loan                     installed"
  vim.cmd("Oduit addons")
  wait("the addons", quickfix, "library_loan.py:9   book_id Many2one library.book")
  open("custom/library/models/library_book.py", "pages")
  vim.cmd("Oduit model res.partner")
  wait("a model", vim.api.nvim_get_current_line, "class ResPartner")
  vim.cmd("Oduit chain library.book:action_withdraw")
  wait("the chain", quickfix, "library LibraryShelfMixin: ends here")
  vim.cmd("cclose | Oduit graph library_loan")
  wait("the graph", buffer_text, "library_loan\n└─ library\n   └─ base")
  vim.cmd("close")
  wait("completion", function()
    return table.concat(vim.fn.getcompletion("Oduit model library.b", "cmdline"), " ") .. " " .. vim.fn.getcompletion("Oduit up", "cmdline")[1]
  end, "library.book update")

  open("custom/library/tests/test_book.py", "def test_")
  vim.cmd("Oduit test")
  wait("a test that passes", messages, "1 of 1 tests passed")
  vim.fn.search("def test_wrong")
  wait("a lens", function()
    return vim.inspect(vim.lsp.codelens.get(vim.lsp.codelens.enable and { bufnr = 0 } or 0))
  end, "TestBook.test_wrong")
  vim.lsp.codelens.run()
  wait("a test that fails", quickfix, "test_book.py:11  TestBook.test_wrong: AssertionError: 2 != 3")

  local before = database()
  open("custom/library/models/library_book.py", "pages")
  answer = "Cancel"
  vim.cmd("Oduit update")
  wait("a declined update", messages, "nothing was changed")
  assert(asked:find("^Update library in") and messages():find("library.book:pages is not in the database", 1, true), messages())
  assert(database() == before and before:find("^0|"), before)
  answer = "Update"
  vim.cmd("Oduit update")
  wait("an update", messages, "library is updated")
  assert(database():find("^1|") and not statusline():find("needs update"), statusline())

  vim.cmd("checkhealth oduit")
  wait("health", buffer_text, "addons found")
end

function stories.missing(program)
  vim.cmd("edit custom/library/models/library_book.py | edit custom/library/models/res_partner.py")
  wait("no program", messages, "make build")
  assert(#said == 1, messages())

  said = {}
  require("oduit").setup({ path = program })
  vim.cmd("edit ../elsewhere/plain.py")
  open("custom/library/views/library_book_views.xml", "isbn")
  assert(#vim.lsp.get_clients({ bufnr = vim.fn.bufnr("plain.py") }) == 0, "attached outside the project")
  wait("no OdooLS", statusline, "no database · no OdooLS")
  vim.lsp.buf.definition()
  wait("a definition all the same", vim.api.nvim_get_current_line, "isbn = fields.Char")
  vim.cmd("Oduit update")
  wait("no database", messages, "Set db_name")
  assert(#said == 2 and said[1]:find("install-runtime", 1, true), messages())
end

stories[arg[1]](arg[2])
for _, client in ipairs(vim.lsp.get_clients()) do
  client:stop()
end
vim.wait(90000, function()
  return #vim.lsp.get_clients() == 0
end)
io.stdout:write("all done\n")
