-- Run with the documented set-up as init file, and the example's Cart.java open.
local patience = 240000
local seen = {}
local buffer = vim.api.nvim_get_current_buf()

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

local function wait_for(what, condition)
  assert(vim.wait(patience, condition, 20), "timed out waiting for " .. what)
end

-- Applies the first action at the bug, and returns its title.
local function take_first_action()
  local before, title = text(), nil
  vim.ui.select = function(items, _, choose)
    title = items[1].action.title
    seen.last = items[#items].action.title
    choose(items[1])
  end
  assert(vim.fn.search("subtotal > DISCOUNT_THRESHOLD", "cw") > 0)
  vim.lsp.buf.code_action()
  wait_for("an edit", function() return text() ~= before end)
  return title
end

local function undo()
  vim.cmd("silent undo")
end

wait_for("the server", function() return vim.lsp.get_clients({ bufnr = buffer })[1] ~= nil end)
seen.encoding = vim.lsp.get_clients()[1].offset_encoding

-- Unsaved, and wider in bytes than in characters.
local row = vim.fn.search("if (subtotal >", "cw") - 1
vim.api.nvim_buf_set_text(buffer, row, 8, row, 8, { "/* 10 € 😀 */ " })
vim.o.undolevels = vim.o.undolevels -- closes the undo step
local typed = text()

seen.untested = take_first_action()
undo()
seen.undone = text() == typed

vim.notify = function(message) seen.first = message end
vim.cmd("MutemaprRepair CartTest")
wait_for("the repair", function() return seen.first ~= nil end)
seen.diagnostic = vim.diagnostic.get(buffer, { lnum = row })[1].message
seen.verified = take_first_action()
wait_for("the diagnostics to go", function() return #vim.diagnostic.get() == 0 end)

-- The tests judge the edit, so any verified fix will do.
vim.notify = function(message) seen.status = message end
vim.cmd("MutemaprRepair CartTest")
wait_for("the second repair", function() return seen.status ~= nil end)

io.stdout:write(vim.json.encode(seen))
