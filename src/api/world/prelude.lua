-- Scenes, timers, coroutines and warps. All that it needs is captured now, so a game may reuse any global's name.
local methods, rethrow, exports = ...
local world, tick = world, sys.tick
-- Edition 1 has no `space`.
local clear_space, space_camera = space and space.clear, space and space.camera
local clear, camera, freeze, warp = world.clear, world.camera, world.freeze, world.warp
local error, getmetatable, pairs, setmetatable, tostring, type = error, getmetatable, pairs, setmetatable, tostring, type
local create, resume, running, status, yield =
  coroutine.create, coroutine.resume, coroutine.running, coroutine.status, coroutine.yield
local concat, pack, unpack, tointeger = table.concat, table.pack, table.unpack, math.tointeger

---Raises an error at the line that called the caller.
---@param holds any
---@param message string
local function expect(holds, message)
  if not holds then error(message, 3) end
end

---@param ticks any
---@return boolean
local function is_duration(ticks)
  return type(ticks) == "number" and tointeger(ticks) ~= nil and ticks >= 1
end

local Task = {}
Task.__index = Task

function Task:cancel()
  self.done = true
end

local tasks, by_coroutine = {}, {}

---@param task table
local function continue(task, ...)
  local ok, ticks = resume(task.coroutine, ...)
  if not ok or status(task.coroutine) == "dead" then
    task.done = true
    if not ok then rethrow(task.coroutine, ticks) end
  end
  task.due = tick() + (is_duration(ticks) and ticks or 1)
end

---@param task table
---@return table
local function schedule(task)
  tasks[#tasks + 1] = setmetatable(task, Task)
  return task
end

---@param name string
---@param repeats boolean
---@return function for_world
---@return function for_entity
local function timer(name, repeats)
  local problem = name .. ": give a whole number of ticks, 1 or more, and then a function"
  local function start(owner, ticks, action)
    return schedule({ owner = owner, due = tick() + ticks, action = action, period = repeats and ticks })
  end
  return function(ticks, action)
    expect(is_duration(ticks) and type(action) == "function", "world." .. problem)
    return start(nil, ticks, action)
  end, function(self, ticks, action)
    expect(type(self) == "table" and is_duration(ticks) and type(action) == "function", "entity:" .. problem)
    return start(self, ticks, action)
  end
end

world.after, methods.after = timer("after", false)
world.every, methods.every = timer("every", true)

---@param owner table?
---@param body function
---@return table
local function run(owner, body, ...)
  local task = schedule({ owner = owner, body = body, coroutine = create(body), due = tick() + 1 })
  by_coroutine[task.coroutine] = task
  continue(task, ...)
  return task
end

function world.run(body, ...)
  expect(type(body) == "function", "world.run: argument 1 must be a function")
  return run(nil, body, ...)
end

function methods:run(body, ...)
  expect(type(self) == "table" and type(body) == "function", "entity:run: argument 1 must be a function")
  return run(self, body, self, ...)
end

function world.wait(ticks)
  local task = getmetatable(ticks) == Task and ticks
  expect(ticks == nil or task or is_duration(ticks), "world.wait: give a whole number of ticks, 1 or more")
  expect(by_coroutine[running()], "world.wait: only a function started by world.run or entity:run can wait")
  if not task then yield(ticks) end
  while task and not task.done do yield() end
end

---@param is_meant fun(work: function): boolean
---@return boolean
function exports.is_any_task_unfinished(is_meant)
  for index = 1, #tasks do
    local task = tasks[index]
    if not task.done and not task.period and is_meant(task.body or task.action) then return true end
  end
  return false
end

function exports.run_tasks()
  local now, kept = tick(), 0
  for index = 1, #tasks do
    local task = tasks[index]
    task.done = task.done or (task.owner ~= nil and not task.owner.alive)
    if not task.done and task.due <= now then
      if task.coroutine then
        continue(task)
      else
        task.done, task.due = not task.period, now + (task.period or 0)
        task.action(task.owner)
      end
    end
  end
  for index = 1, #tasks do
    local task = tasks[index]
    tasks[index] = nil
    if not task.done then
      kept = kept + 1
      tasks[kept] = task
    elseif task.coroutine then
      by_coroutine[task.coroutine] = nil
    end
  end
end

local scenes, scene, scene_name, next_scene = {}, {}, nil, nil

-- For a swap.
exports.scenes, exports.tasks = scenes, tasks

function world.scene(name, hooks)
  if name == nil then return scene_name end
  expect(type(name) == "string" and type(hooks or {}) == "table", "world.scene: give a name, and perhaps a table")
  scenes[name] = hooks or {}
  return scenes[name]
end

function world.go(name, ...)
  if not scenes[name] then
    local names = {}
    for known in pairs(scenes) do names[#names + 1] = '"' .. known .. '"' end
    local choices = names[1] and "the choices are " .. concat(names, ", ") or "make one with world.scene"
    error('world.go: there is no scene "' .. tostring(name) .. '"; ' .. choices, 2)
  end
  next_scene = pack(name, ...)
end

local Warp = world.kind("warp", { terrain = "ignore" })

function Warp:collide(other)
  if not other.warps then return end
  -- Whoever arrives on a warp has to step off it before it takes them back.
  local was_on_one = tick() - (other.warped_at or -2) <= 1
  other.warped_at = tick()
  if was_on_one then return end
  local reference = type(self.to) == "table" and self.to or {}
  warp(other, { level = self.level, area = self.area or reference.area, to = reference.id or self.to })
end

---@return boolean
function exports.can_wait()
  return by_coroutine[running()] ~= nil
end

---@return string? name Of the new scene, if there is one.
function exports.change_scene()
  if not next_scene then return end
  while next_scene do
    local arguments = next_scene
    next_scene = nil
    if scene.leave then scene:leave() end
    for index = 1, #tasks do tasks[index].done = true end
    clear()
    camera(false)
    if clear_space then
      clear_space()
      space_camera(false)
    end
    freeze(false)
    scene_name, scene = arguments[1], scenes[arguments[1]]
    if scene.enter then scene:enter(unpack(arguments, 2, arguments.n)) end
  end
  return scene_name
end

function exports.update()
  if scene.update then scene:update() end
end

function exports.draw()
  if scene.draw then scene:draw() end
end
