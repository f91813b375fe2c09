-- Run with the documented set-up as init file, and the example's Cart.java open.
-- The arguments are the command that starts JDT LS.
local patience = 240000
local seen = { builds_during_the_repair = 0 }
local buffer = vim.api.nvim_get_current_buf()

local function wait_for(what, condition)
  assert(vim.wait(patience, condition, 20), "timed out waiting for " .. what)
end

wait_for("our server", function() return vim.lsp.get_clients({ bufnr = buffer })[1] ~= nil end)
local ours = vim.lsp.get_clients({ bufnr = buffer })[1]
local reports = {}
ours.handlers["mutemapr/report"] = function(_, report) table.insert(reports, report) end

-- JDT LS has a quick fix for the unused variable, on the line of the bug.
local row = vim.fn.search("if (subtotal >", "cw") - 1
vim.api.nvim_set_current_line(vim.api.nvim_get_current_line() .. " int unused;")
vim.cmd("silent write")

local is_ready = false
local theirs = vim.lsp.get_client_by_id(vim.lsp.start({
  name = "jdtls",
  cmd = { unpack(arg) },
  root_dir = vim.fn.getcwd(),
  init_options = {
    settings = { java = { import = { gradle = { enabled = false }, maven = { offline = { enabled = true } } } } },
  },
  handlers = { ["language/status"] = function(_, status) is_ready = is_ready or status.type == "ServiceReady" end },
}))
wait_for("JDT LS", function() return is_ready end)

-- Each full build empties target/classes and fills it with classes of its own.
local function build()
  local answer = assert(theirs:request_sync("java/buildWorkspace", true, patience, buffer))
  assert(answer.result == 1, vim.inspect(answer))
end

build()
vim.notify = function(message) seen.summary = message end
vim.cmd("MutemaprRepair")
-- Not while Maven is asked about the project: it compiles into the same folder.
wait_for("the diagnosis", function() return #reports > 0 or seen.summary ~= nil end)
while not seen.summary do
  build()
  seen.builds_during_the_repair = seen.builds_during_the_repair + 1
  vim.wait(5000, function() return seen.summary ~= nil end)
end
build()

wait_for("the warning of JDT LS", function()
  return vim.iter(vim.diagnostic.get(buffer, { lnum = row })):any(function(each) return each.source == "Java" end)
end)
local before = vim.b.changedtick
vim.ui.select = function(items, _, choose)
  seen.reports = vim.deepcopy(reports)
  seen.actions = vim.tbl_map(function(item) return item.action.title end, items)
  choose(vim.iter(items):find(function(item) return item.ctx.client_id == ours.id end))
end
vim.fn.search("unused;", "cw")
vim.lsp.buf.code_action()
wait_for("an edit", function() return vim.b.changedtick ~= before end)
vim.cmd("silent wall")

io.stdout:write(vim.json.encode(seen))
