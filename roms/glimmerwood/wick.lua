-- The player.
local light = require("light")

local RUN_SPEED = 2
local GROUND_GRIP, AIR_GRIP = 0.25, 0.16
local JUMP_SPEED, STOMP_SPEED, FALL_SPEED = 5.2, 4, 6
local RELEASED_JUMP_SPEED = 2 -- letting go early cuts a jump short
local LEDGE_GRACE = 6 -- ticks after leaving the ground in which a jump still works
local JUMP_BUFFER = 6 -- ticks before landing in which a press still counts
local SAFE_TICKS = 90

---@class Wick: Entity
local Wick = world.kind("wick", {
  image = "wick",
  shape = { w = 8, h = 14 },
  offset_x = 1,
  offset_y = -1,
  gravity = 0.26,
  z = 2,
  hearts = 3,
  fireflies = 0,
  grace = 0,
  buffered = 0,
  safe = 0,
})

function Wick:spawn()
  self.camp = { x = self.x, y = self.y }
  world.camera({ follow = self, lead_y = -16, slack_w = 32, slack_h = 64, lag = 0.85 })
end

---@return number
local function steering()
  local stick = input.stick()
  local pad = (input.down("right") and 1 or 0) - (input.down("left") and 1 or 0)
  return pad ~= 0 and pad or stick
end

function Wick:walk()
  local wanted, grip = steering() * RUN_SPEED, self.on_ground and GROUND_GRIP or AIR_GRIP
  self.vx = math.max(self.vx - grip, math.min(self.vx + grip, wanted))
  if wanted ~= 0 then self.flip_x = wanted < 0 end
  self.drop_through = input.down("down")
end

function Wick:jump()
  self.grace = self.on_ground and LEDGE_GRACE or self.grace - 1
  self.buffered = input.pressed("a") and JUMP_BUFFER or self.buffered - 1
  if self.grace > 0 and self.buffered > 0 then
    self.vy, self.grace, self.buffered = -JUMP_SPEED, 0, 0
    self:play("jump", { volume = 0.5 })
  elseif input.released("a") then
    self.vy = math.max(self.vy, -RELEASED_JUMP_SPEED)
  end
  self.vy = math.min(self.vy, FALL_SPEED)
end

function Wick:update()
  self:walk()
  self:jump()
  self.safe = math.max(self.safe - 1, 0)
  self.animation = not self.on_ground and "jump" or self.vx ~= 0 and "run" or "stand"
  if self.y > level.area().h + 24 then
    self.safe = 0
    self:suffer()
    self.x, self.y, self.vx, self.vy = self.camp.x, self.camp.y, 0, 0
  end
  test.watch("wick", { x = self.x, y = self.y, hearts = self.hearts, fireflies = self.fireflies })
  test.never("wick left the wood sideways", self.x < 0 or self.x > level.area().w)
end

function Wick:rebound()
  self.vy = -STOMP_SPEED
end

function Wick:suffer()
  if self.safe > 0 then return end
  self.hearts, self.safe, self.pause = self.hearts - 1, SAFE_TICKS, 6
  self:rebound()
  self:play("hurt")
  light.burst(self, 12, 0xd8434e)
  world.shake(4)
  if self.hearts == 0 then world.go("ending", false, self.fireflies) end
end

function Wick:draw()
  local flicker = 0.85 + 0.15 * math.sin(sys.tick() / 5)
  light.glow(self.x + (self.flip_x and -5 or 5), self.y + 1, flicker)
  if self.safe % 8 < 5 then self:draw_sprite() end
end
