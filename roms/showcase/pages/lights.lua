level.load("cave")

---@type Page
return {
  title = "Lights, and the shadows of solid tiles",
  draw = function(time)
    local x, y = 320 + 130 * math.cos(time / 70), 256 + 14 * math.sin(time / 35)
    level.draw()
    gfx.sprite("wick", x - 24, y - 18, { animation = "run" })
    gfx.light(x, y, 280 + 6 * math.sin(time / 3), 0xffc070, { strength = 1.6, shadows = true, depth = 16 })
    gfx.light(80, 380, 200, 0x4080ff, { strength = 1.8, shadows = true, depth = 16 })
    gfx.light(560, 80, 180, 0x50ff90, { shadows = true, depth = 16 })
    gfx.apply_lights(0x282440)
    gfx.sprite("glow", x - 16, y - 16, { blend = "add", tint = 0xffc070 })
  end,
}
