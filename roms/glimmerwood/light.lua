-- Glows and sparks.
local light = {}

local GLOW = gfx.image("glow")

---@param x number
---@param y number
---@param strength number From 0 to 1.
---@param scale? number
function light.glow(x, y, strength, scale)
  gfx.sprite(GLOW, x - GLOW.width / 2, y - GLOW.height / 2, { blend = "add", alpha = strength, scale = scale })
end

local SPARK_TICKS = 28
local Spark = world.kind("spark", { ttl = SPARK_TICKS, gravity = 0.04, z = 3 })

function Spark:draw()
  gfx.rect(self.x - 1, self.y - 1, 2, 2, self.color, { blend = "add", alpha = self.ttl / SPARK_TICKS })
end

---@param from Entity
---@param count integer
---@param color integer
function light.burst(from, count, color)
  for index = 1, count do
    local angle, speed = index / count * 2 * math.pi, 0.5 + math.random()
    local vx, vy = math.cos(angle) * speed, math.sin(angle) * speed - 0.5
    world.spawn(Spark, { x = from.x, y = from.y, vx = vx, vy = vy, color = color })
  end
end

return light
