-- A map that has a storm in it gets rain, gusts and lightning.
local GUST = -0.55 -- pixels a tick
local FLASH_TICKS = 24

local WIDTH = gfx.size()

local Storm = world.kind("storm", { wind = 0, gust = 0, glare = 0, z = -9, margin = 4096 })

function Storm:spawn()
  self:run(function()
    while true do
      world.wait(math.random(200, 320))
      self:strike()
      self.gust = GUST
      self:play("gust")
      world.wait(150)
      self.gust = 0
    end
  end)
end

function Storm:strike()
  self.bolt, self.glare = { math.random(40, WIDTH - 40) }, FLASH_TICKS
  for joint = 2, 12 do self.bolt[joint] = self.bolt[joint - 1] + math.random(-12, 12) end
  self:play("thunder")
end

function Storm:update()
  self.wind = self.wind + (self.gust - self.wind) / 30
  self.glare = math.max(self.glare - 1, 0)
  fx.weather("rain", { strength = 0.45, wind = -0.8 + 7 * self.wind })
  level.set_layer("backdrop", { flash = 0.35 * self.glare / FLASH_TICKS, flash_color = 0xd0d8ff })
  level.set_layer("clouds", { x = -sys.tick() / 3 })
end

function Storm:draw()
  if self.glare == 0 then return end
  local left, top = world.camera()
  local joints = {}
  for joint, x in ipairs(self.bolt) do joints[joint] = { x = left + x, y = top + 16 * joint } end
  gfx.polyline(joints, 0xffffff, { width = 2, alpha = self.glare / FLASH_TICKS, blend = "add" })
end
