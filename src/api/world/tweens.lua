-- `world.tween` and `world.ease`. All that it needs is captured now, so a game may reuse any global's name.
local every = world.every
local cos, floor, pi, sin, sqrt, tointeger = math.cos, math.floor, math.pi, math.sin, math.sqrt, math.tointeger
local error, getmetatable, next, pairs, tostring, type = error, getmetatable, next, pairs, tostring, type
local find, match = string.find, string.match

---@param share number
---@return number
local function bounce(share)
  -- Four arcs, each half as long as the one after it.
  local left = (1 - share) * 2.75
  if left < 1 then return 1 - left ^ 2 end
  if left < 2 then return 0.25 - (left - 1.5) ^ 2 end
  if left < 2.5 then return 0.0625 - (left - 2.25) ^ 2 end
  return 0.015625 - (left - 2.625) ^ 2
end

-- Each as it eases in.
---@type table<string, fun(share: number): number>
local CURVES = {
  quad = function(share) return share ^ 2 end,
  cubic = function(share) return share ^ 3 end,
  quart = function(share) return share ^ 4 end,
  quint = function(share) return share ^ 5 end,
  sine = function(share) return 1 - cos(share * pi / 2) end,
  expo = function(share) return 2 ^ (10 * share - 10) end,
  circ = function(share) return 1 - sqrt(1 - share ^ 2) end,
  back = function(share) return share ^ 2 * (2.70158 * share - 1.70158) end,
  elastic = function(share) return -2 ^ (10 * share - 10) * sin((10 * share - 10.75) * 2 * pi / 3) end,
  bounce = bounce,
}

---@param name any
---@return fun(share: number): number
local function easing(name)
  if type(name) == "function" then return name end
  if name == nil or name == "linear" then return function(share) return share end end
  local way, shape = match(tostring(name), "^(.*)_(%l+)$")
  local curve = CURVES[shape]
  if curve and way == "in" then return curve end
  if curve and way == "out" then return function(share) return 1 - curve(1 - share) end end
  if curve and way == "in_out" then
    return function(share) return share < 0.5 and curve(2 * share) / 2 or 1 - curve(2 - 2 * share) / 2 end
  end
  error('there is no easing "' .. tostring(name) .. '". It is "linear", or "in_", "out_" or "in_out_" and then '
    .. "quad, cubic, quart, quint, sine, expo, circ, back, elastic or bounce", 3)
end

function world.ease(name, share)
  local curve = easing(name)
  if type(share) ~= "number" then error("world.ease: argument 2 must be a number from 0 to 1", 2) end
  return share <= 0 and 0 or share >= 1 and 1 or curve(share)
end

---@param from integer
---@param to integer
---@param share number
---@return integer
local function mix_colors(from, to, share)
  local color = 0
  for shift = 0, 16, 8 do
    local start = from >> shift & 255
    local channel = floor(start + ((to >> shift & 255) - start) * share + 0.5)
    color = color | (channel < 0 and 0 or channel > 255 and 255 or channel) << shift
  end
  return color
end

---@param key any
---@return boolean
local function is_color(key)
  return key == "tint" or type(key) == "string" and find(key, "color$") ~= nil
end

---@param key any
---@param start any
---@param goal any
---@param share number
---@return number
local function between(key, start, goal, share)
  if is_color(key) then return mix_colors(start, goal, share) end
  if key == "frame" then return floor(start + (goal - start) * (share < 0 and 0 or share > 1 and 1 or share) + 0.5) end
  return start + (goal - start) * share
end

-- The latest tween of each field of each table. One that has been cancelled stays until its table is tweened again,
-- or until the next sweep.
local latest, count, next_sweep = {}, 0, 64

local function sweep()
  count = 0
  for target, fields in pairs(latest) do
    for key, task in pairs(fields) do fields[key] = not task.done and task or nil end
    if next(fields) == nil then latest[target] = nil else count = count + 1 end
  end
  next_sweep = 2 * count + 64
end

---@param target table
---@param goals table
---@return table? starts
---@return string? problem
local function starts_of(target, goals)
  local starts = {}
  for key, goal in pairs(goals) do
    local start = target[key]
    local needed = (type(goal) ~= "number" or type(start) ~= "number") and "numbers"
      or not (tointeger(start) and tointeger(goal)) and is_color(key) and "colours, such as 0xff8000"
    if needed then return nil, 'the field "' .. tostring(key) .. '" and its goal must both be ' .. needed end
    starts[key] = start
  end
  return starts
end

local OPTIONS = { ease = true, delay = true }

function world.tween(target, ticks, values, options)
  if type(target) ~= "table" or type(ticks) ~= "number" or not tointeger(ticks) or ticks < 1 or type(values) ~= "table" then
    error("world.tween: give a table, a whole number of ticks, 1 or more, and then values as in { x = 9 }", 2)
  end
  if options ~= nil and type(options) ~= "table" then
    error('world.tween: argument 4 must be a table, as in { ease = "out_quad" }', 2)
  end
  for key in pairs(options or OPTIONS) do
    if not OPTIONS[key] then error('world.tween: there is no option "' .. tostring(key) .. '"; they are ease and delay', 2) end
  end
  local curve, delay = easing(options and options.ease), options and options.delay or 0
  if type(delay) ~= "number" then error("world.tween: the delay must be a number of ticks", 2) end
  local goals = {}
  for key, goal in pairs(values) do goals[key] = goal end
  local starts, problem = starts_of(target, goals)
  if not starts then error("world.tween: " .. problem, 2) end

  local elapsed, task = -floor(delay), nil
  local function begin()
    starts = starts_of(target, goals) or starts
    count = count + 1
    if count > next_sweep then sweep() end
    latest[target] = latest[target] or {}
    for key in pairs(goals) do latest[target][key] = task end
  end
  task = every(1, function()
    elapsed = elapsed + 1
    if elapsed == 0 then begin() end
    if elapsed <= 0 then return end
    local share, owners = curve(elapsed / ticks), latest[target] or {}
    if type(share) ~= "number" then error("world.tween: its function for `ease` must return a number", 0) end
    task.done = elapsed >= ticks
    for key, goal in pairs(goals) do
      if owners[key] == task then
        local start = starts[key]
        target[key] = task.done and goal or between(key, start, goal, share)
      end
    end
  end)
  task.owner = getmetatable(target) == "entity" and target or nil
  if elapsed >= 0 then
    elapsed = 0
    begin()
  end
  return task
end
