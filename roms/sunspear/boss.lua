-- The Eclipse: a core inside two turning blades, which stop shots and cut ships.
local Enemy = require("enemies")
local bullets = require("bullets")
local explode = require("explode")

local WIDTH = gfx.size()

-- A shape turns with its entity, so the blades can be shot past whenever they lie across the screen.
local Blades = world.kind("blades", {
  image = "blades",
  shape = { { x = -105, w = 86, h = 20 }, { x = 105, w = 86, h = 20 } },
  group = "enemy",
  collides = { "shot", "ship" },
  spin = 0.018,
})

function Blades:update()
  self.vx, self.vy = self.parent.x + self.parent.vx - self.x, self.parent.y + self.parent.vy - self.y
end

local Boss = world.kind("boss", {
  extends = Enemy,
  image = "core",
  shape = { radius = 48 },
  spin = -0.006,
  points = 20000,
  flash_when_hit = 0.2,
})

Boss.FULL_HEALTH = 900

---@param time integer Ticks since this attack began.
function Boss:rings(time)
  self.vx = 1.2 * math.cos(time / 90)
  if time % 36 == 0 then bullets.ring(self, 40, time, 2.8, bullets.ROSE) end
  if time % 90 == 45 then bullets.fan(self, 3, 4.5, bullets.AMBER) end
end

---@param time integer
function Boss:spirals(time)
  self.vx = (WIDTH / 2 - self.x) / 30
  if time % 6 ~= 0 then return end
  bullets.ring(self, 7, time / 47, 3, bullets.VIOLET)
  bullets.ring(self, 7, -time / 61, 2.4, bullets.ROSE)
end

---Walls of fast bullets, which sway. The way to live is to stay between two of them.
---@param time integer
function Boss:corona(time)
  local sway = 0.45 * math.sin(time / 70) + 0.03 * math.sin(time * 2.4)
  for strand = -1, 1 do
    bullets.ring(self, 14, sway + strand * 0.035, 4.2 - math.abs(strand) / 2, strand == 0 and bullets.AMBER or bullets.ROSE)
  end
end

function Boss:spawn()
  self.blades = world.spawn(Blades, { x = self.x, y = self.y, parent = self })
  self:run(function()
    self:descend_to(130)
    local attacks = { self.rings, self.spirals, self.corona }
    for number, attack in ipairs(attacks) do
      test.watch("attack", number)
      local time = 0
      while self.health > Boss.FULL_HEALTH * (1 - number / #attacks) do
        attack(self, time)
        time = time + 1
        world.wait()
      end
      bullets.clear()
      explode(self.x, self.y, 3)
      self.vx, self.blades.spin = 0, self.blades.spin * -1.4
      world.wait(45)
    end
  end)
end

function Boss:removed()
  Enemy.removed(self)
  self.blades:remove()
  bullets.clear()
  world.run(function()
    for _ = 1, 14 do
      explode(self.x + math.random(-110, 110), self.y + math.random(-60, 60), 2.5)
      world.wait(6)
    end
    explode(self.x, self.y, 7)
  end)
end

return Boss
