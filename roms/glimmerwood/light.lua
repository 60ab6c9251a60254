-- Glows, sparks, and the dark of the cave.
local light = {}

local GLOW = gfx.image("glow")

---The light that is everywhere, in an area that needs lamps.
---@type integer?
light.ambient = nil

---@param x number
---@param y number
---@param strength number From 0 to 1.
---@param scale? number
function light.glow(x, y, strength, scale)
  gfx.sprite(GLOW, x - GLOW.width / 2, y - GLOW.height / 2, { blend = "add", alpha = strength, scale = scale })
end

---A flame, which pushes back the dark if there is any.
---@param x number
---@param y number
---@param radius number
function light.flame(x, y, radius)
  local flicker = 0.92 + 0.08 * math.sin(sys.tick() / 5 + x)
  light.glow(x, y, flicker)
  if light.ambient then gfx.light(x, y, radius * flicker, 0xffd8a0, { strength = 1.1, shadows = true, depth = 20 }) end
end

---@param from Entity
---@param count integer
---@param color integer
function light.burst(from, count, color)
  fx.emit(from.x, from.y, { count = count, color = color, size = 2, vy = -0.5, gravity = 0.04, blend = "add" })
end

return light
