-- The parts of the wood that the map places as objects.
local light = require("light")

-- Swings `dx` and `dy` from where the map puts it, and back, in `period` ticks.
local Log = world.kind("log", {
  image = "log",
  shape = { w = 48, h = 10 },
  one_way = true,
  terrain = "ignore",
  dx = 0,
  dy = 0,
  period = 240,
  age = 0,
})

function Log:spawn()
  self.home = { x = self.x, y = self.y }
end

function Log:update()
  self.age = self.age + 1
  local swing = (1 - math.cos(self.age / self.period * 2 * math.pi)) / 2
  self.vx, self.vy = self.home.x + self.dx * swing - self.x, self.home.y + self.dy * swing - self.y
end

-- The next two have no shape of their own, so each takes its object's box.
local Thorns = world.kind("thorns")

---@param other Wick
function Thorns:collide(other)
  if other.kind == "wick" then other:suffer() end
end

-- A fall brings Wick back to the foot of the last of these that was passed.
local Camp = world.kind("camp")

---@param other Entity
function Camp:collide(other)
  if other.kind == "wick" then other.camp = { x = self.x, y = self.y + self.object.h / 2 - 8 } end
end

local Beacon = world.kind("beacon", { image = "beacon", shape = { w = 12, h = 40 } })

---@param other Entity
function Beacon:collide(other)
  if other.kind ~= "wick" or self.animation then return end
  self.animation = "burn"
  self:play("win")
  self:run(function()
    for _ = 1, 5 do
      light.burst(self, 16, 0xf5a23b)
      world.wait(18)
    end
    world.go("ending", true, other.fireflies)
  end)
end

function Beacon:draw()
  self:draw_sprite()
  if self.animation then light.glow(self.x, self.y - 9, 1, 2.5) end
end
