local label = require("label")

---@type Page
return {
  title = "Blend modes, for shapes and sprites",
  draw = function(time)
    gfx.sprite("wood", 0, 0)
    gfx.rect(0, 170, 640, 190, 0xc8c0d8)
    local sway = math.sin(time / 40) * 30
    for index, blend in ipairs({ "alpha", "add", "subtract", "multiply", "screen" }) do
      local x, paint = index * 124 - 52, { blend = blend, alpha = 0.8 }
      gfx.circle(x - 14, 150 + sway, 34, 0xff4040, paint)
      gfx.circle(x + 14, 150 + sway, 34, 0x40ff40, paint)
      gfx.circle(x, 176 + sway, 34, 0x4060ff, paint)
      gfx.sprite("wick", x - 16, 344 - sway, { blend = blend, alpha = 0.8, scale = 3 })
      label(blend, x, 50)
    end
  end,
}
