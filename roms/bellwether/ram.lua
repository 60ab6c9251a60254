-- The hero.
local quest = require("quest")

local SPEED = 0.14
local GRIP, AIR_GRIP = 0.2, 0.08 -- the share of the way to the wanted speed that a tick makes up
local JUMP, FLIP, STOMP = 0.25, 0.22, 0.24
local RISING_GRAVITY, GRAVITY = 0.013, 0.022 -- a jump is higher while the button is held
local FASTEST_FALL = 0.6
local GRACE_TICKS = 6 -- a jump counts this long after an edge, and this long before a landing
local STUN_TICKS, SAFE_TICKS = 24, 110
local DROWNING_DEPTH = -1.1

local Ram = space.kind("ram", {
  model = "ram",
  shape = { radius = 0.4, h = 1.6 },
  gravity = GRAVITY,
  step = 0.45,
  animation = "idle",
  animation_fade = 6,
  air_ticks = 0,
  wish_ticks = 0,
  stun_ticks = 0,
  safe_ticks = 0,
})

function Ram:spawn()
  self.haven = { x = self.x, y = self.y, z = self.z }
end

---@param count integer
---@param color integer
function Ram:puff(count, color)
  fx.emit_3d(self.x, self.y + 0.1, self.z, {
    count = count, image = "glow", color = color, size = 0.4, end_size = 0.9, speed = 0.004 * count, vy = 0.015, life = 22,
  })
end

---Sends him up, with his flip still to come.
---@param speed number
function Ram:spring(speed)
  self.vy, self.air_ticks, self.can_flip, self.is_sprung = speed, GRACE_TICKS, true, true
  self.animation = "jump"
end

function Ram:run_about()
  local x, z = space.direction()
  local grip = self.on_ground and GRIP or AIR_GRIP
  self.vx = self.vx + (x * SPEED - self.vx) * grip
  self.vz = self.vz + (z * SPEED - self.vz) * grip
  self:turn_to(self.x + x, self.z + z, 0.28)
end

function Ram:jump_if_asked()
  self.wish_ticks = input.pressed("a") and GRACE_TICKS or math.max(self.wish_ticks - 1, 0)
  if self.wish_ticks > 0 and self.air_ticks < GRACE_TICKS then
    self:spring(JUMP)
    self.wish_ticks, self.is_sprung = 0, false
    self:play("jump")
  elseif input.pressed("a") and self.can_flip then
    self.vy, self.can_flip, self.is_sprung = FLIP, false, false
    self.animation = "flip"
    self:play("jump", { pitch = 1.35 })
  end
end

function Ram:stand()
  if self.air_ticks > 12 then
    self:puff(8, 0xfff3d6)
    self:play("step")
  end
  self.air_ticks, self.can_flip = 0, true
  local pace = math.sqrt(self.vx ^ 2 + self.vz ^ 2) / SPEED
  self.animation = pace > 0.1 and "run" or "idle"
  self.animation_speed = pace > 0.1 and 0.4 + 0.6 * pace or 1
  if pace > 0.6 and sys.tick() % 14 == 0 then
    self:puff(2, self.y < 0 and 0xc8ffff or 0xfff3d6)
    self:play("step", { volume = 0.4, pitch = 0.9 + math.random() * 0.2 })
  end
  -- He comes back from the sea to dry land that does not move.
  local beneath = space.raycast(self.x, self.y + 0.5, self.z, self.x, self.y - 0.3, self.z, { ignore = self })
  if beneath and not beneath.entity and self.y > 0.5 then self.haven = { x = self.x, y = self.y, z = self.z } end
end

function Ram:fly()
  self.air_ticks, self.animation_speed = self.air_ticks + 1, 1
  self.vy = math.max(self.vy, -FASTEST_FALL)
  if self.vy < -0.08 and self.animation ~= "flip" then self.animation = "fall" end
end

---@param animation string
function Ram:animation_end(animation)
  if animation == "flip" then self.animation = "fall" end
end

function Ram:update()
  if not self.is_playing then return end
  self.safe_ticks = math.max(self.safe_ticks - 1, 0)
  self.visible = self.safe_ticks % 8 < 5
  if self.stun_ticks > 0 then
    self.stun_ticks = self.stun_ticks - 1
  else
    if self.on_ground then self:stand() else self:fly() end
    self:run_about()
    self:jump_if_asked()
  end
  self.gravity = self.vy > 0 and (self.is_sprung or input.down("a")) and RISING_GRAVITY or GRAVITY
  if self.y < DROWNING_DEPTH then self:drown() end
  test.never("the ram fell through the island", self.y < -3)
end

function Ram:lose_heart()
  quest.hearts = quest.hearts - 1
  self.stun_ticks, self.safe_ticks, self.animation = STUN_TICKS, SAFE_TICKS, "hurt"
  world.shake(6, 14)
  input.rumble(0.6, 12)
end

function Ram:drown()
  fx.emit_3d(self.x, 0, self.z, {
    count = 40, image = "glow", color = 0xc8ffff, size = 0.5, direction = { 0, 1, 0 }, speed = { 0.08, 0.2 }, gravity = 0.008,
  })
  audio.play("splash")
  self:lose_heart()
  self.x, self.y, self.z = self.haven.x, self.haven.y, self.haven.z
  self.vx, self.vy, self.vz = 0, 0, 0
end

---He comes down on a foe, or else is thrown back by it.
---@param foe Body
---@return boolean is_stomped
function Ram:meet(foe)
  if not self.is_playing then return false end
  if self.air_ticks > 0 and self.vy < 0.05 and self.y > foe.y then
    self:spring(STOMP)
    return true
  end
  if self.safe_ticks == 0 then
    self:turn_to(foe.x, foe.z, math.pi)
    local x, z = self:forward()
    self.vx, self.vy, self.vz = -0.1 * x, 0.2, -0.1 * z
    self:play("bleat")
    self:lose_heart()
  end
  return false
end

---Takes him out of the player's hands.
---@param animation string
function Ram:pose_as(animation)
  self.is_playing, self.visible, self.vx, self.vz = false, true, 0, 0
  self.animation, self.animation_speed = animation, 1
end

return Ram
