-- What lives in the wood.
local light = require("light")

local Firefly = world.kind("firefly", {
  image = "firefly",
  animation = "hover",
  shape = { radius = 6 },
  terrain = "ignore",
  collides = "wick",
  once = true,
})

---@param wick Wick
function Firefly:collide(wick)
  wick:gather()
  light.burst(self, 8, 0xffe98a)
  self:remove()
end

function Firefly:draw()
  self.offset_y = 3 * math.sin(sys.tick() / 16 + self.x)
  light.glow(self.x, self.y + self.offset_y + 1, 0.7)
  if light.ambient then gfx.light(self.x, self.y, 32, 0xe0ff90) end
  self:draw_sprite()
end

-- It hurts to touch, unless Wick lands on it.
local Pest = world.kind("pest", { collides = "wick", z = 1 })

---@param wick Wick
---@param hit Hit
function Pest:collide(wick, hit)
  if hit.ny < 0.5 then return wick:suffer() end
  wick:rebound()
  self:play("stomp")
  light.burst(self, 8, 0xb79cf2)
  self:squash()
end

local CRAWL_SPEED = 0.45
local THINK_TICKS, WAKING_DISTANCE = 8, 260

local Beetle = world.kind("beetle", {
  extends = Pest,
  image = "beetle",
  animation = "crawl",
  shape = { w = 12, h = 10 },
  gravity = 0.26,
  heading = -1,
})

function Beetle:spawn()
  self:every(THINK_TICKS, self.think)
end

-- It sleeps while Wick is far away, so it is where the map puts it when Wick comes.
function Beetle:think()
  local _, distance = world.nearest(self.x, self.y, "wick")
  if not distance or distance > WAKING_DISTANCE then
    self.pause = THINK_TICKS
    return
  end
  local ahead = self.x + self.heading * 8
  local has_footing = world.raycast(ahead, self.y, ahead, self.y + 20, { entities = false })
  if self.wall_side == self.heading or not has_footing then self.heading = -self.heading end
  self.vx, self.flip_x = self.heading * CRAWL_SPEED, self.heading < 0
end

function Beetle:squash()
  world.spawn("husk", { x = self.x, y = self.y, flip_x = self.flip_x })
  self:remove()
end

world.kind("husk", { image = "beetle", frame = 3, ttl = 30 })

-- Flies a figure of eight, `reach` to either side of where the map puts it.
local Bat = world.kind("bat", {
  extends = Pest,
  image = "bat",
  animation = "fly",
  shape = { w = 12, h = 8 },
  terrain = "ignore",
  reach = 36,
  phase = 0,
})

function Bat:update()
  self.phase = self.phase + 0.03
  self.vx, self.vy = math.cos(self.phase) * 0.03 * self.reach, math.cos(2 * self.phase) * 0.6
end

function Bat:squash()
  self:remove()
end
