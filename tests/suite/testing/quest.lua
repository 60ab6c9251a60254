-- A small adventure: choose a new game, type a name, ask the elder, find the key, and open the door.
local SPEED = 2
local name, quest = "", { asked = false, keys = 0 }

local Elder = world.kind("elder", { shape = { radius = 10 } })
local Key = world.kind("key", { shape = { radius = 8 } })
local Door = world.kind("door", { shape = { w = 24, h = 24 } })
local Hero = world.kind("hero", { shape = { radius = 8 } })

local function talk()
  ui.say("Find the key, " .. name .. ".")
  ui.say("It is in the south.")
  quest.asked = true
  world.spawn(Key, { x = 390 + math.random(-6, 6), y = 250 })
end

function Hero:update()
  local right, down = input.direction()
  self.vx, self.vy = right * SPEED, down * SPEED
  local elder = world.first(Elder)
  local is_near = (elder.x - self.x) ^ 2 + (elder.y - self.y) ^ 2 < 30 ^ 2
  if is_near and input.pressed("a") and not quest.asked then world.run(talk) end
end

function Key:collide()
  quest.keys = quest.keys + 1
  self:remove()
end

function Door:collide()
  if quest.keys > 0 then world.go("ending") end
end

world.scene("title", {
  draw = function()
    local _, choice = ui.menu({ "Credits", "New game" }, 40, 40, 160)
    if choice == "New game" then world.go("naming") end
  end,
})

world.scene("naming", {
  update = function()
    name = input.key_pressed("backspace") and name:sub(1, -2) or name .. input.typed()
    test.watch("name", name)
    if input.pressed("start") then world.go("village") end
  end,
  draw = function() gfx.text(name, 40, 40, 0xffffff) end,
})

world.scene("village", {
  enter = function()
    world.spawn(Hero, { x = 50, y = 100 })
    world.spawn(Elder, { x = 215, y = 100 })
    world.spawn(Door, { x = 400, y = 20 })
  end,
  update = function()
    world.freeze(ui.busy())
    test.watch("quest", quest)
  end,
  draw = function()
    for _, entity in ipairs(world.all()) do gfx.rect(entity.x - 8, entity.y - 8, 16, 16, 0x80c0ff) end
  end,
})

world.scene("ending", { draw = function() gfx.text("Well done, " .. name, 40, 40, 0xffffff) end })

function init() world.go("title") end
