local label = require("label")

local UP = -math.pi / 2

---@type table<string, EmitOptions>
local KINDS = {
  fire = {
    image = "glow", count = 5, w = 36, angle = { UP - 0.3, UP + 0.3 }, speed = { 1, 3.5 }, life = { 30, 55 },
    size = 1.4, end_size = 0.4, color = 0xffa030, end_color = 0xff2010, blend = "add",
  },
  smoke = {
    shape = "circle", w = 20, angle = UP, speed = { 1.5, 2.5 }, wind = 0.008, life = 110,
    size = 14, end_size = 56, color = 0x6f7196, alpha = 0.2,
  },
  water = {
    count = 14, angle = { UP - 0.16, UP + 0.16 }, speed = { 6, 9 }, gravity = 0.15, life = { 70, 95 },
    size = 3, color = 0xe0ffff, end_color = 0x4a7ae0, end_alpha = 0.4,
  },
  sparks = {
    shape = "streak", count = 220, speed = { 1, 7 }, drag = 0.05, gravity = 0.04, life = { 40, 70 },
    size = 4, color = 0xfff0a0, end_color = 0xd8434e, blend = "add",
  },
}

---@type Page
return {
  title = "Particles",
  update = function(time)
    fx.emit(110, 300, KINDS.smoke)
    fx.emit(110, 380, KINDS.fire)
    fx.emit(320, 390, KINDS.water)
    if time % 40 == 0 then fx.emit(520, 120 + time % 120, KINDS.sparks) end
  end,
  draw = function()
    fx.draw()
    label("images and circles", 110, 412)
    label("squares", 320, 412)
    label("streaks", 520, 412)
  end,
}
