-- What is collected, what moves, and what burns. The level's nodes of these names become them.
local Ram = require("ram")
local quest = require("quest")

---@param body Body
---@param count integer
---@param color integer
local function sparkle(body, count, color)
  fx.emit_3d(body.x, body.y, body.z, {
    count = count, image = "glow", color = color, blend = "add", size = 0.5, end_size = 0.1, speed = { 0.03, 0.1 }, drag = 0.05,
  })
end

local Clover = space.kind("clover", {
  model = "clover", scale = 1.2, shape = { radius = 0.6 }, spin = 0.06, shadow = 0.35, terrain = "ignore", visible_within = 40,
})

---@param other Body
function Clover:collide(other)
  if not other:is(Ram) then return end
  quest.add_clover()
  audio.play("clover", { pitch = 1 + quest.clovers % 5 / 16 })
  sparkle(self, 10, 0xbce04c)
  self:remove()
end

local Bell = space.kind("bell", {
  model = "bell", scale = 1.2, offset_y = 0.6, shape = { radius = 0.9 }, spin = 0.03, shadow = 0.6, terrain = "ignore",
  lamp = 5, lamp_color = 0xffcc30,
})

function Bell:update()
  self.roll = 0.3 * math.sin(sys.tick() / 9)
  if sys.tick() % 10 == 0 then sparkle(self, 1, 0xffe070) end
  -- Its tinkle leads the player to it.
  if (sys.tick() + 31 * self.id) % 170 == 0 then self:play("tinkle", { range = 34 }) end
end

---@param other Body
function Bell:collide(other)
  if not other:is(Ram) then return end
  quest.bells = quest.bells + 1
  local left = quest.ALL_BELLS - quest.bells
  quest.tell(left == 0 and "That is all five. Now up the tower!" or ("A bell! %d to go."):format(left))
  audio.play("fanfare")
  sparkle(self, 60, 0xffcc30)
  self:remove()
end

local GreatBell = space.kind("great_bell", { model = "bell", scale = 3, shape = { radius = 2, y = -3 }, terrain = "ignore", shadow = false })

---@param other Body
function GreatBell:collide(other)
  if not other:is(Ram) then return end
  if quest.bells < quest.ALL_BELLS then
    quest.tell("It will not ring without the five small bells.")
  else
    self.is_ringing = true
  end
end

function GreatBell:update()
  if not self.is_ringing then return end
  self.roll = 0.5 * math.sin(sys.tick() * math.pi / 50)
  if sys.tick() % 100 == 25 then self:play("toll", { range = 120 }) end
end

local REST_TICKS = 50

-- A lift goes by its property `travel` in so many `ticks`, rests, and comes back.
local Lift = space.kind("lift", { solid = true })

function Lift:spawn()
  self:run(function()
    for trip = 0, math.maxinteger do
      local way = trip % 2 == 0 and 1 or -1
      world.wait(REST_TICKS)
      for tick = 0, self.ticks do
        local share = way * (1 - math.cos(2 * math.pi * tick / self.ticks)) / self.ticks
        self.vx, self.vy, self.vz = self.travel[1] * share, self.travel[2] * share, self.travel[3] * share
        world.wait()
      end
    end
  end)
end

space.kind("turntable", { solid = true, spin = 0.011 })

local Sails = space.kind("sails", { collides = {} })

function Sails:update() self.roll = sys.tick() / 70 end

local Toadstool = space.kind("toadstool", { solid = true })

---@param other Body
function Toadstool:collide(other)
  if not other:is(Ram) or other.y < self.y + 0.7 then return end
  other:spring(0.46)
  self:play("boing")
end

local Sign = space.kind("sign", { shape = { radius = 3.2 }, terrain = "ignore" })

---@param other Body
function Sign:collide(other)
  if other:is(Ram) then quest.tell(self.text) end
end

local Flame = space.kind("flame", { lamp = 5, lamp_color = 0xff9030 })

function Flame:update()
  fx.emit_3d(self.x, self.y, self.z, {
    count = 1, image = "glow", blend = "add", color = 0xffd060, end_color = 0xf03010, size = 1, end_size = 0.3,
    speed = 0.01, vy = 0.035, life = { 14, 26 },
  })
end

local Spray = space.kind("spray")

function Spray:spawn() self:play("rush", { loop = true, range = 30 }) end

function Spray:update()
  if sys.tick() % 3 == 0 then
    fx.emit_3d(self.x, self.y, self.z, { count = 1, w = 2, d = 2, image = "glow", size = 1, end_size = 2, speed = 0.02, vy = 0.02 })
  end
end
