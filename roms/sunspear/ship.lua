-- The players' ships, their shots, and what they pick up.
local bullets = require("bullets")
local explode = require("explode")

local WIDTH, HEIGHT = gfx.size()
local SPEED, CAREFUL_SPEED = 4.2, 2
local EDGE = 16
local SHOT_PERIOD, SHOT_SPEED = 6, 14
local MOST_POWER = 5
local BOMBS, BOMB_DAMAGE = 2, 25
local SAFE_TICKS, RESPAWN_TICKS = 150, 50
local EXHAUST =
  { count = 2, w = 10, speed = 0, vy = 4, life = 8, size = 4, end_size = 1, color = 0x60c0ff, blend = "add" }

---What outlasts a ship.
---@class Pilot
---@field number integer
---@field lives integer
---@field bombs integer
---@field power integer
---@field score integer

local Shot = world.kind("shot", {
  image = "shot",
  blend = "add",
  shape = { w = 8, h = 20 },
  group = "shot",
  collides = "enemy",
  damage = 1,
  z = 3,
})

---@param enemy Entity
---@param hit Hit
function Shot:collide(enemy, hit)
  fx.emit(hit.x, hit.y, { count = 2, size = 2, life = 10, speed = { 1, 4 }, color = 0xc0f0ff, blend = "add" })
  enemy.last_hit_by = self.pilot
  self:remove()
end

---@class Ship: Entity
---@field pilot Pilot
local Ship = world.kind("ship", { image = "ship", shape = { radius = 2 }, group = "ship", reload = 0, z = 4 })

---@param pilot Pilot
function Ship.launch(pilot)
  pilot.bombs = BOMBS
  local x = WIDTH / 2 + (pilot.number == 1 and -40 or 40)
  world.spawn(Ship, { x = x, y = HEIGHT - 60, frame = pilot.number, pilot = pilot, safe = SAFE_TICKS })
end

function Ship:shoot()
  local power, spread = self.pilot.power, self.is_careful and 0.03 or 0.1
  for index = 1, power do
    local side = index - (power + 1) / 2
    world.spawn(Shot, {
      x = self.x + side * 9,
      y = self.y - 12,
      vx = side * spread * SHOT_SPEED,
      vy = -SHOT_SPEED,
      ttl = math.ceil(self.y / SHOT_SPEED),
      frame = self.frame,
      pilot = self.pilot,
    })
  end
  self.reload = SHOT_PERIOD
  self:play("shot")
end

function Ship:bomb()
  self.pilot.bombs, self.safe = self.pilot.bombs - 1, SAFE_TICKS
  bullets.clear()
  for _, enemy in ipairs(world.in_rect(0, 0, WIDTH, HEIGHT, "enemy")) do
    enemy.last_hit_by = self.pilot
    enemy:hurt(BOMB_DAMAGE)
  end
  fx.emit(self.x, self.y, { image = "flare", count = 90, speed = 12, life = 45, color = 0x60c0ff, blend = "add" })
  self:play("bomb")
end

function Ship:update()
  local player = self.pilot.number
  local right, down = input.direction(player)
  self.is_careful = input.down("b", player)
  local speed = (self.is_careful and CAREFUL_SPEED or SPEED) / math.max(1, math.sqrt(right ^ 2 + down ^ 2))
  self.vx = math.max(EDGE - self.x, math.min(WIDTH - EDGE - self.x, right * speed))
  self.vy = math.max(EDGE - self.y, math.min(HEIGHT - EDGE - self.y, down * speed))

  self.reload, self.safe = self.reload - 1, math.max(self.safe - 1, 0)
  if input.down("a", player) and self.reload <= 0 then self:shoot() end
  if input.pressed("x", player) and self.pilot.bombs > 0 then self:bomb() end
  fx.emit(self.x, self.y + 18, EXHAUST)
  test.never("a ship left the screen", self.x < 0 or self.x > WIDTH or self.y < 0 or self.y > HEIGHT)
end

---@param other Entity
function Ship:collide(other)
  local pilot = self.pilot
  if other:is("star") then
    pilot.power, pilot.score = math.min(pilot.power + 1, MOST_POWER), pilot.score + 500
    self:play("star")
    other:remove()
  elseif self.safe == 0 and not other:is(Ship) then
    pilot.lives, pilot.power = pilot.lives - 1, math.max(pilot.power - 1, 2)
    explode(self.x, self.y, 2.5)
    self:remove()
    if pilot.lives > 0 then world.after(RESPAWN_TICKS, function() Ship.launch(pilot) end) end
  end
end

function Ship:draw()
  self.alpha = self.safe % 8 < 4 and 1 or 0.4
  self:draw_sprite()
  -- Only this dot can be hit.
  if self.is_careful then gfx.circle(self.x, self.y, 3, 0xff4890) end
end

world.kind("star", {
  image = "star",
  shape = { radius = 30 },
  collides = "ship",
  vy = 1.6,
  spin = 0.08,
  ttl = 400,
  z = 2,
})

return Ship
