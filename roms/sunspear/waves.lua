-- What comes at the pilots, in order. It all runs as one coroutine.
local Boss = require("boss")

local WIDTH = gfx.size()
local ABOVE = -30

---@param x number
---@param curl number
local function darts(x, curl)
  for _ = 1, 7 do
    world.spawn("dart", { x = x, y = ABOVE, curl = curl })
    world.wait(13)
  end
end

---@param kind string
---@param count integer
local function row(kind, count)
  for index = 1, count do world.spawn(kind, { x = WIDTH * index / (count + 1), y = ABOVE }) end
end

---@type fun()[]
local WAVES = {
  function()
    darts(140, -0.007)
    darts(500, 0.007)
    row("gunship", 1)
  end,
  function()
    row("gunship", 2)
    world.wait(90)
    world.run(darts, 60, -0.009)
    darts(580, 0.009)
  end,
  function()
    row("spinner", 2)
    for count = 4, 6 do
      world.wait(70)
      row("dart", count)
    end
  end,
  function()
    row("spinner", 3)
    world.wait(150)
    row("gunship", 2)
    darts(320, 0.004)
    darts(320, -0.004)
  end,
}

local function wait_for_clear_skies()
  while world.first("enemy") do world.wait(10) end
end

---Returns when the boss is down.
---@param announce fun(text: string)
return function(announce)
  for number, wave in ipairs(WAVES) do
    test.watch("wave", number)
    announce("Wave " .. number)
    world.wait(60)
    wave()
    wait_for_clear_skies()
  end
  announce("The Eclipse")
  audio.music("eclipse", { fade = 60 })
  audio.play("alarm")
  world.wait(90)
  world.spawn(Boss, { x = WIDTH / 2, y = -70, health = Boss.FULL_HEALTH })
  wait_for_clear_skies()
end
