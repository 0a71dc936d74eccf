-- Lua's package has no tests. These reach its tables of functions, its long jumps or exceptions, and
-- the C library. With an argument, they also load module.so.
assert(("%5.2f %s"):format(math.pi, ("ab"):rep(2):upper()) == " 3.14 ABAB")
assert(math.abs(math.exp(math.log(7)) - 7) < 1e-9 and utf8.len("skáld") == 5)
assert(load(string.dump(function(x) return x * 2 end))(21) == 42)
assert(select(2, pcall(table.sort, {3, 1, 2}, function() error("thrown", 0) end)) == "thrown")

local squares = coroutine.wrap(function()
  for i = 1, 3 do pcall(coroutine.yield, i * i) end
end)
assert(squares() + squares() + squares() == 14)

local file = io.tmpfile()
assert(file:write(12.5, "\n"):seek("set") == 0 and file:read("n") == 12.5)

if arg[1] then
  package.cpath = "./?.so"
  local add = require("module")
  assert(add(1) == 41 and add(1) == 42)
  assert(select(2, pcall(add, "x")):find("number expected"))
end
