local field = require("field")

local DUSK = 0x6a3a6a

field("clearing", 16, function(x, z) return { x = x, y = 0, z = z, u = 16 * x, v = 16 * z } end, "grass")

---@type Emit3dOptions
local FLAMES = {
  count = 3, image = "glow", size = 0.9, end_size = 0.1, w = 0.4, d = 0.4, direction = { 0, 1, 0 }, speed = { 0.02, 0.05 },
  color = 0xffc060, end_color = 0xc02020, blend = "add",
}

---@type Emit3dOptions
local SPARKS = { shape = "streak", size = 0.03, direction = { 0, 1, 0 }, speed = 0.11, gravity = 0.002, life = 70, color = 0xffe98a }

---@type Page
return {
  title = "A sky, lamps, billboards and sparks",
  update = function(time)
    fx.emit_3d(0, 0.2, 0, FLAMES)
    if time % 4 == 0 then fx.emit_3d(0, 0.2, 0, SPARKS) end
  end,
  draw = function(time)
    local orbit = time / 300
    gfx.view({
      eye = { 8 * math.sin(orbit), 2.6, 8 * math.cos(orbit) }, target = { 0, 1.4, 0 },
      ambient = 0x282850, light_color = 0x181830, fog = { 9, 22 }, fog_color = DUSK,
    })
    gfx.sky({ top = 0x0c0a20 })
    gfx.lamp(0, 1.4, 0, 8 + math.sin(time / 3) / 2, 0xffb060)
    local wisp_x, wisp_z = 4.5 * math.cos(time / 150), -4.5 * math.sin(time / 150)
    gfx.lamp(wisp_x, 1.2, wisp_z, 4, 0x4090ff)
    gfx.billboard("glow", wisp_x, 1.2, wisp_z, { tint = 0x80c0ff, blend = "add", filter = "bilinear" })

    gfx.mesh("clearing", 0, 0, 0)
    for index = 1, 24 do
      local angle, distance = index * 2.4, 9 + index * 0.2
      gfx.mesh("fir", distance * math.cos(angle), 0, distance * math.sin(angle), { scale = 1 + index % 4 / 5 })
    end
    gfx.mesh("keeper", -2, 0, -1.5, { animation = "wave", time = time, yaw = -0.9 })
    gfx.billboard("wick", 2, 0, 0.5, { h = 1.5, pivot = { 0.5, 1 }, upright = true, flip_x = true })
    fx.draw_3d()
  end,
}
