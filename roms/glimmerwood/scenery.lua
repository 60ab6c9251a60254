-- The parts of the wood that the maps place as objects.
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

-- Something that only Wick sets off. One with no shape of its own takes its object's box.
local Fixture = world.kind("fixture", { collides = "wick", terrain = "ignore" })

local Thorns = world.kind("thorns", { extends = Fixture })

---@param wick Wick
function Thorns:collide(wick)
  wick:suffer()
end

local Puffball = world.kind("puffball", { extends = Fixture, image = "puffball", shape = { w = 12, h = 8 } })

---@param wick Wick
function Puffball:collide(wick)
  if wick.vy < 0 then return end
  wick:spring()
  self:animate("spring")
  self:play("spring")
end

-- A fall brings Wick back to the foot of the last of these that was passed.
local Camp = world.kind("camp", { extends = Fixture })

---@param wick Wick
function Camp:collide(wick)
  wick.camp = { x = self.x, y = self.y + self.object.h / 2 - 8 }
end

-- In the cave, a torch is a camp.
local Torch = world.kind("torch", { extends = Fixture, image = "torch", shape = { w = 24, h = 64, y = -24 } })

---@param wick Wick
function Torch:collide(wick)
  wick.camp = { x = self.x, y = self.y }
  if self.animation then return end
  self.animation = "burn"
  self:play("kindle")
  light.burst(self, 14, 0xf5a23b)
end

function Torch:draw()
  self:draw_sprite()
  if self.animation then light.flame(self.x, self.y - 5, 120) end
end

Torch.margin = 120 -- its light shows before it does

-- A picture for the warp that the map puts in it.
world.kind("arch", { image = "arch", z = -1 })

local Beacon = world.kind("beacon", { extends = Fixture, image = "beacon", shape = { w = 12, h = 40 } })

---@param wick Wick
function Beacon:collide(wick)
  if self.animation then return end
  self.animation, wick.is_home = "burn", true
  audio.stop_music({ fade = 20 })
  self:play("win")
  self:run(function()
    for _ = 1, 5 do
      light.burst(self, 24, 0xf5a23b)
      world.wait(20)
    end
    world.go("onward", wick.journey)
  end)
end

function Beacon:draw()
  self:draw_sprite()
  if self.animation then light.flame(self.x, self.y - 9, 260) end
end
