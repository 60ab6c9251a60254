-- What lives in the wood.
local light = require("light")

local Firefly = world.kind("firefly", {
  image = "firefly",
  animation = "hover",
  shape = { radius = 6 },
  terrain = "ignore",
})

function Firefly:update()
  self.vy = math.cos(sys.tick() / 16 + self.x) * 0.18
end

---@param other Entity
function Firefly:collide(other)
  if other.kind ~= "wick" then return end
  other.fireflies = other.fireflies + 1
  self:play("firefly", { volume = 0.6, pitch = 1 + other.fireflies % 4 / 8 })
  light.burst(self, 8, 0xffe98a)
  self:remove()
end

function Firefly:draw()
  light.glow(self.x, self.y + 1, 0.7, 0.6)
  self:draw_sprite()
end

local CRAWL_SPEED = 0.45

local Beetle = world.kind("beetle", {
  image = "beetle",
  animation = "crawl",
  shape = { w = 12, h = 10 },
  gravity = 0.26,
  z = 1,
  heading = -1,
})

function Beetle:update()
  if not self.shape then return end
  local ahead = self.x + self.heading * 8
  local has_footing = world.raycast(ahead, self.y, ahead, self.y + 20, { entities = false })
  if self.wall_side == self.heading or not has_footing then self.heading = -self.heading end
  self.vx, self.flip_x = self.heading * CRAWL_SPEED, self.heading < 0
end

---@param other Wick
---@param hit Hit
function Beetle:collide(other, hit)
  if other.kind ~= "wick" then return end
  if hit.ny > 0.5 then
    other:rebound()
    self.shape, self.vx, self.vy, self.gravity, self.animation = nil, 0, 0, 0, "squashed"
    self:play("stomp")
    light.burst(self, 8, 0xb79cf2)
  else
    other:suffer()
  end
end

---@param animation string
function Beetle:animation_end(animation)
  if animation == "squashed" then self:remove() end
end
