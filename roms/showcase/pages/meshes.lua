local label = require("label")

local HAZE = 0xcc8a90

---@type Vertex[]
local GROUND = {
  { x = -40, y = 0, z = -40, u = 0, v = 0 },
  { x = 40, y = 0, z = -40, u = 640, v = 0 },
  { x = 40, y = 0, z = 40, u = 640, v = 640 },
  { x = -40, y = 0, z = 40, u = 0, v = 640 },
}

---@type Vertex[]
local SKY = {
  { x = 0, y = 0, color = 0x57337a },
  { x = 640, y = 0, color = 0x57337a },
  { x = 640, y = 170, color = HAZE },
  { x = 0, y = 170, color = HAZE },
}

local QUAD = { 1, 2, 3, 1, 3, 4 }

---@type Page
return {
  title = "Meshes, with a sun and fog",
  draw = function(time)
    gfx.clear(HAZE)
    gfx.triangles(SKY, { indices = QUAD })
    local orbit = time / 200
    gfx.view({ eye = { 8 * math.sin(orbit), 3, 8 * math.cos(orbit) }, target = { 0, 1.6, 0 }, fog = { 6, 34 }, fog_color = HAZE })
    gfx.triangles(GROUND, { image = "grass", indices = QUAD, filter = "bilinear" })
    for index = 1, 60 do
      local angle, distance = index * 2.4, 10 + index * 0.35
      gfx.mesh("fir", distance * math.cos(angle), 0, distance * math.sin(angle), { scale = 1 + index % 4 / 5, yaw = index })
    end
    gfx.mesh("crate", -2.6, 1, 0, { yaw = 0.5 })
    gfx.mesh("crate", 2.8, 0.7, 1, { yaw = -0.3, scale = 0.7 })
    gfx.mesh("ring", 0.3, 2.2, 0, { yaw = time / 40, pitch = 1.1, tint = 0xffd060 })
    local x, y = gfx.project(0.3, 4, 0)
    if x then label("gfx.project", x, y) end
  end,
}
