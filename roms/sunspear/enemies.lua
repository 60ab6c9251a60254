-- The three lesser enemies.
local bullets = require("bullets")
local explode = require("explode")

local Enemy = world.kind("enemy", {
  group = "enemy",
  collides = { "shot", "ship" },
  z = 1,
  points = 100,
  blast = 1,
  flash_when_hit = 0.5,
})

function Enemy:collide()
  self.flash = self.flash_when_hit
  self:after(2, function() self.flash = 0 end)
end

-- One that flies off the screen is removed too, but with health left.
function Enemy:removed()
  if self.health > 0 then return end
  if self.last_hit_by then self.last_hit_by.score = self.last_hit_by.score + self.points end
  if self.has_star then world.spawn("star", { x = self.x, y = self.y }) end
  explode(self.x, self.y, self.blast)
end

---Slows to a stop at a height.
---@param y number
function Enemy:descend_to(y)
  while y - self.y > 2 do
    self.vy = math.min(4, (y - self.y) / 14)
    world.wait()
  end
  self.vy = 0
end

function Enemy:withdraw()
  self.ay, self.ttl = -0.08, 100
end

-- Dives, and bends by `curl` on each tick.
local Dart = world.kind("dart", {
  extends = Enemy,
  image = "dart",
  shape = { radius = 13 },
  health = 2,
  ttl = 210,
  curl = 0,
})

function Dart:spawn()
  self:after(36, function() bullets.fan(self, 1, 3.6, bullets.AMBER) end)
end

function Dart:update()
  self.angle = self.angle + self.curl
  self.vx, self.vy = -3.4 * math.sin(self.angle), 3.4 * math.cos(self.angle)
end

local Gunship = world.kind("gunship", {
  extends = Enemy,
  image = "gunship",
  shape = { w = 64, h = 40 },
  health = 36,
  points = 1000,
  blast = 2,
  has_star = true,
})

function Gunship:spawn()
  self:run(function()
    self:descend_to(90)
    for _ = 1, 6 do
      for volley = 1, 3 do
        bullets.fan(self, 5, 2.6 + 0.4 * volley, bullets.ROSE)
        world.wait(5)
      end
      self:play("volley")
      world.wait(50)
    end
    self:withdraw()
  end)
end

local Spinner = world.kind("spinner", {
  extends = Enemy,
  image = "spinner",
  shape = { radius = 22 },
  spin = 0.035,
  health = 44,
  points = 1500,
  blast = 1.8,
})

function Spinner:spawn()
  self:run(function()
    self:descend_to(140)
    for _ = 1, 45 do
      bullets.ring(self, 6, self.angle, 2.4, bullets.VIOLET)
      world.wait(8)
    end
    self:withdraw()
  end)
end

return Enemy
