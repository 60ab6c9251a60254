local label = require("label")

local CLOAKS = {
  { [0xd8434e] = 0x3e9e6c, [0x9a2a4a] = 0x27645a, [0xf2766a] = 0x8fdc7e },
  { [0xd8434e] = 0x4a7ae0, [0x9a2a4a] = 0x2f4a9e, [0xf2766a] = 0x8fc0ff },
  { [0xd8434e] = 0xf5c23b, [0x9a2a4a] = 0xb5762a, [0xf2766a] = 0xfff0a0 },
  { [0xd8434e] = 0xe8e8f4, [0x9a2a4a] = 0x9a9ab8, [0xf2766a] = 0xffffff },
}

---@type Page
return {
  title = "Tint, flash, opacity and palettes",
  draw = function(time)
    gfx.clear(0x3d2a6e)
    for row, name in ipairs({ "tint", "flash", "alpha", "palette" }) do
      label(name, 70, row * 104 - 48)
    end
    for index, tint in ipairs({ 0xff8080, 0x80ff80, 0x8080ff, 0x606060 }) do
      local x = 64 + index * 112
      gfx.sprite("wick", x, 48, { scale = 3, tint = tint })
      gfx.sprite("wick", x, 152, { scale = 3, flash = index / 4 })
      gfx.sprite("wick", x, 256, { scale = 3, alpha = 1 - index / 5 })
      gfx.palette(CLOAKS[index])
      gfx.sprite("wick", x, 360, { scale = 3, animation = "run", time = time })
      gfx.palette()
    end
  end,
}
