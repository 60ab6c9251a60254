-- The player.
local light = require("light")

local RUN_SPEED = 2
local GROUND_GRIP, AIR_GRIP = 0.25, 0.16
local JUMP_SPEED, STOMP_SPEED, SPRING_SPEED, FALL_SPEED = 5.2, 4, 7.6, 6
local RELEASED_JUMP_SPEED = 2 -- letting go early cuts a jump short
local LEDGE_GRACE = 6 -- ticks after leaving the ground in which a jump still works
local JUMP_BUFFER = 6 -- ticks before landing in which a press still counts
local SAFE_TICKS = 90

local FIREFLIES_TO_A_HEART = 15

---What Wick carries from level to level.
---@class Journey
---@field stage integer
---@field hearts integer
---@field fireflies integer

---@class Wick: Entity
---@field journey Journey
local Wick = world.kind("wick", {
  image = "wick",
  shape = { w = 8, h = 14 },
  offset_x = 1,
  offset_y = -1,
  gravity = 0.26,
  z = 2,
  group = "wick",
  persistent = true,
  warps = true,
  grace = 0,
  buffered = 0,
  safe = 0,
})

Wick.MOST_HEARTS = 4

function Wick:spawn()
  self.camp = { x = self.x, y = self.y }
  world.camera({ follow = self, lead_y = -16, slack_w = 32, slack_h = 48, lag = 0.85 })
end

function Wick:walk()
  local steering, storm = self.is_home and 0 or input.direction(), world.first("storm")
  local wanted = steering * RUN_SPEED + (storm and not self.on_ground and storm.wind or 0)
  local grip = self.on_ground and GROUND_GRIP or AIR_GRIP
  self.vx = math.max(self.vx - grip, math.min(self.vx + grip, wanted))
  if steering ~= 0 then self.flip_x = steering < 0 end
  self.drop_through = input.down("down")
end

function Wick:jump()
  self.grace = self.on_ground and LEDGE_GRACE or self.grace - 1
  self.buffered = input.pressed("a") and JUMP_BUFFER or self.buffered - 1
  if self.grace > 0 and self.buffered > 0 then
    self.vy, self.grace, self.buffered, self.can_cut = -JUMP_SPEED, 0, 0, true
    self:play("jump")
  elseif self.can_cut and not input.down("a") then
    self.vy, self.can_cut = math.max(self.vy, -RELEASED_JUMP_SPEED), false
  end
  self.vy = math.min(self.vy, FALL_SPEED)
end

function Wick:update()
  self:walk()
  self:jump()
  self.safe = math.max(self.safe - 1, 0)
  self.animation = not self.on_ground and "jump" or self.vx ~= 0 and "run" or "stand"
end

---@param area Area
function Wick:keep_inside(area)
  test.never("wick left the level sideways", self.x < 0 or self.x > area.w)
  if self.y > area.h + 24 then
    test.never("wick fell out of a level that has no pits", area.properties.closed)
    self.safe = 0
    self:suffer()
    self.x, self.y, self.vx, self.vy = self.camp.x, self.camp.y, 0, 0
  end
end

function Wick:rebound()
  self.vy, self.can_cut = -STOMP_SPEED, false
end

function Wick:spring()
  self.vy, self.grace, self.can_cut = -SPRING_SPEED, 0, false
end

function Wick:gather()
  local journey = self.journey
  journey.fireflies = journey.fireflies + 1
  self:play("firefly", { pitch = 1 + journey.fireflies % 4 / 8 })
  if journey.fireflies % FIREFLIES_TO_A_HEART == 0 and journey.hearts < Wick.MOST_HEARTS then
    journey.hearts = journey.hearts + 1
    self:play("heart")
  end
end

function Wick:suffer()
  if self.safe > 0 or self.is_home then return end
  self.journey.hearts, self.safe, self.pause = self.journey.hearts - 1, SAFE_TICKS, 6
  self:rebound()
  self:play("hurt")
  light.burst(self, 12, 0xd8434e)
  world.shake(4)
  if self.journey.hearts == 0 then world.go("ending", self.journey, false) end
end

function Wick:draw()
  light.flame(self.x + (self.flip_x and -3 or 3), self.y + 1, 96)
  if self.safe % 8 < 5 then self:draw_sprite() end
end

return Wick
