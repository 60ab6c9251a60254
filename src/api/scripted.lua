-- What a scripted test calls. All that it needs is captured now, so a game may reuse any global's name.
local refuse, rethrow, press, hold, golden, is_of_a_test, is_any_task_unfinished = ...
local test, getmetatable, next, tostring, type = test, getmetatable, next, tostring, type
local create, resume, running, status, yield =
  coroutine.create, coroutine.resume, coroutine.running, coroutine.status, coroutine.yield
local codes, concat, format, pack, tointeger = utf8.codes, table.concat, string.format, table.pack, math.tointeger

local PATIENCE = 600 -- ticks, for a wait_until that gives none
local DEEPEST = 32

---@type thread?
local script

---@param name string
local function check_caller(name)
  if running() == script then return end
  refuse(name .. ": only a scripted test, tests/NAME.test.lua, can call this, and not from a hook or a task")
end

---@param name string
---@param ticks any
local function check_duration(name, ticks)
  if type(ticks) == "number" and tointeger(ticks) and ticks >= 0 then return end
  refuse(name .. ": give a whole number of ticks, not " .. tostring(ticks))
end

---@param name string
---@return string
local function words(name, ...)
  local given = pack(...)
  for index = 1, given.n do
    if type(given[index]) ~= "string" then refuse(name .. ': argument ' .. index .. ' must be a string, such as "a"') end
  end
  return concat(given, " ")
end

function test.press(...)
  check_caller("test.press")
  if ... == nil then refuse('test.press: name what to press, such as "a"') end
  local pressed = words("test.press", ...)
  repeat
    local has_pressed = press(pressed)
    yield()
  until has_pressed
end

function test.hold(...)
  check_caller("test.hold")
  hold(words("test.hold", ...))
end

function test.type(text)
  check_caller("test.type")
  for _, code in codes(words("test.type", text)) do
    press(format("type=U+%04X", code))
    yield()
  end
end

function test.wait(ticks)
  check_caller("test.wait")
  check_duration("test.wait", ticks or 1)
  for _ = 1, ticks or 1 do yield() end
end

function test.wait_until(condition, ticks)
  check_caller("test.wait_until")
  if type(condition) ~= "function" then refuse("test.wait_until: argument 1 must be a function, to ask on each tick") end
  ticks = ticks or PATIENCE
  check_duration("test.wait_until", ticks)
  for waited = 0, ticks do
    if waited > 0 then yield() end
    local result = condition()
    if result then return result end
  end
  refuse("test.wait_until: it did not come true in " .. ticks .. " ticks")
end

function test.golden(name)
  check_caller("test.golden")
  golden(name)
end

---@param value any
---@return string
local function shown(value)
  if getmetatable(value) == "entity" then return "the entity with the id " .. value.id end
  return type(value) == "string" and format("%q", value) or type(value) == "table" and "a table" or tostring(value)
end

---@param actual any
---@param wanted any
---@param depth integer
---@return string? path Of the first field that differs, or nil if none does.
---@return any actual
---@return any wanted
local function difference(actual, wanted, depth)
  if actual == wanted then return nil end
  if type(actual) ~= "table" or type(wanted) ~= "table" then return "", actual, wanted end
  if depth > DEEPEST then refuse("test.equal: the tables nest over " .. DEEPEST .. " deep, or hold themselves") end
  -- An entity's built-in fields are not in its table, so two of them would look alike.
  if getmetatable(actual) == "entity" or getmetatable(wanted) == "entity" then return "", actual, wanted end
  for _, side in next, { wanted, actual } do
    for key in next, side do
      local is_seen = side == actual and wanted[key] ~= nil
      if not is_seen then
        local path, is, was = difference(actual[key], wanted[key], depth + 1)
        if path then return "[" .. shown(key) .. "]" .. path, is, was end
      end
    end
  end
end

function test.equal(...)
  if pack(...).n < 2 then refuse("test.equal: give the value, and then what it should be") end
  local actual, wanted = ...
  local path, is, should_be = difference(actual, wanted, 1)
  if path then refuse(format("test.equal: the value%s is %s, and should be %s", path, shown(is), shown(should_be))) end
end

---@param body function? The file, on the first call.
---@return any outcome Whether it is over, or else what it has returned by mistake.
return function(body)
  script = script or create(body)
  local ok, result = resume(script)
  if not ok then rethrow(script, result) end
  if type(result) == "table" or type(result) == "function" then return result end
  if status(script) ~= "dead" then return false end
  if is_any_task_unfinished(is_of_a_test) then
    refuse("the test has ended before a function that it gave to world.run or world.after. Wait for that, or cancel it")
  end
  return true
end
