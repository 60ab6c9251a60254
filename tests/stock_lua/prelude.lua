-- The start of main.lua on both sides. The programs are added below it, and `update` runs one on each tick.
local programs = {}

local helpers = {}

local function escape(byte) return ("\\%03d"):format(byte:byte()) end

-- A value as one line of ASCII, with no address, no sign on a NaN, and no trace of the order of keys.
local function describe(value, depth)
  local kind = type(value)
  if kind == "string" then
    value = value:gsub("%-+nan", "nan"):gsub(": 0x%x+", ": address"):gsub(": 0000%x+", ": address")
    -- Where the caller gives a function no name, stock Lua finds one in `package.loaded`.
    value = value:gsub("(bad argument #%d+ to )'[%w.?]+'", "%1a function")
    return '"' .. value:gsub("[^ -~]", escape) .. '"'
  elseif kind == "function" or kind == "thread" or kind == "table" and depth == 0 then
    return kind
  elseif kind == "table" then
    local entries = {}
    for key, entry in next, value do
      entries[#entries + 1] = describe(key, 0) .. "=" .. describe(entry, depth - 1)
    end
    table.sort(entries)
    return "{" .. table.concat(entries, ",") .. "}"
  end
  return value ~= value and "nan" or tostring(value)
end

local function line(...)
  local values = table.pack(...)
  for index = 1, values.n do values[index] = describe(values[index], 2) end
  return table.concat(values, " ")
end

-- Prints its arguments, and returns them.
function helpers.show(...)
  print(line(...))
  return ...
end

-- Calls a function, and prints its error if it has one.
function helpers.try(body, ...)
  local succeeded, problem = pcall(body, ...)
  if not succeeded then print("caught " .. line(problem)) end
end

-- Clears the sign of a NaN, which would show in a string made from it.
function helpers.tame(number) return number ~= number and math.abs(number) or number end

-- Drops the last digits, in which C libraries differ.
function helpers.rough(number) return ("%.5g"):format(helpers.tame(number)) end

-- Replaces a subnormal, of which `%a` is the C library's choice.
function helpers.normal(number)
  if number ~= 0 and math.type(number) == "float" and math.abs(number) < 0x1p-1022 then return 0x1p-1022 end
  return helpers.tame(number)
end

-- Replaces a number that may round up to a power of ten, where glibc's `%#g` drops zeros.
function helpers.no_carry(number)
  return ("%e"):format(number):find("^%-?9") and 1.5 or helpers.tame(number)
end

-- Cuts a plain table off at its first hole, past which `#` may give any border.
function helpers.unholed(value)
  if type(value) ~= "table" or getmetatable(value) then return value end
  local sequence = {}
  for index, item in ipairs(value) do sequence[index] = item end
  return sequence
end

-- Makes enough garbage that the collector has to work.
function helpers.churn(count)
  for index = 1, count do local _ = { ("x"):rep(500 + index), function() return index end } end
end

-- Yields if it can, so that the same code can be run inside a coroutine and outside.
function helpers.pause(...)
  if coroutine.isyieldable() then return coroutine.yield(...) end
  return ...
end

-- Runs a function as a coroutine, and prints all that it yields. One that goes on too long is closed.
function helpers.drive(body, ...)
  local thread = coroutine.create(body)
  helpers.show(coroutine.resume(thread, ...))
  for step = 1, 12 do
    if coroutine.status(thread) == "dead" then break end
    helpers.show(coroutine.resume(thread, step, "resumed"))
  end
  helpers.show(coroutine.status(thread), coroutine.close(thread))
end

-- An object with every metamethod. Each prints its operands, so the trace shows precedence and order.
local Spy = {}

function helpers.spy(name) return setmetatable({ name = name }, Spy) end

local function report(event, ...)
  helpers.show("__" .. event, ...)
  helpers.pause(event)
end

for event in ("add sub mul div mod pow unm idiv band bor bxor shl shr bnot concat len index call"):gmatch("%a+") do
  Spy["__" .. event] = function(...)
    report(event, ...)
    return helpers.spy(event)
  end
end

for event, answer in pairs({ eq = 1, lt = false, le = "yes", newindex = 0, close = 0, tostring = "a spy" }) do
  Spy["__" .. event] = function(...)
    report(event, ...)
    return answer
  end
end

function Spy.__pairs(self)
  report("pairs", self)
  return next, { "only" }, nil, self
end

-- What both sides have. Each program gets its own copy as its globals.
local STANDARD = [[assert collectgarbage coroutine error getmetatable ipairs load math next pairs pcall rawequal rawget
  rawlen rawset select setmetatable string table tonumber tostring type utf8 xpcall _VERSION]]

local function new_globals()
  local globals = {}
  for name in STANDARD:gmatch("%S+") do globals[name] = _G[name] end
  for name, helper in pairs(helpers) do globals[name] = helper end
  return globals
end

local finished = 0

function update()
  finished = finished + 1
  local program, problem = load(programs[finished], "=program", "t", new_globals())
  if program then helpers.show(pcall(program, 1, "two", nil)) else helpers.show(problem) end
  print("-- end")
end

