local label = require("label")

local crowd = {}
for index = 0, 63 do
  table.move({ 32 + index % 16 * 36, 276 + index // 16 * 34, index // 16 + 3, index % 8 }, 1, 4, #crowd + 1, crowd)
end

---@type Page
return {
  title = "Turned sprites, nine-slices and batches",
  draw = function(time)
    local pulse = math.sin(time / 25)
    gfx.nine_slice("panel", 16, 16, 400, 224)
    gfx.sprite("wick", 74, 100, { angle = time / 30, scale = 2.5 })
    label("angle", 90, 204)
    gfx.sprite("wick", 196, 100, { scale_x = 3 * math.cos(time / 25), scale_y = 3 + pulse })
    label("scale", 212, 204)
    gfx.sprite("wick", 320, 60, { angle = pulse / 2, scale = 3, pivot_x = 16, pivot_y = 0 })
    gfx.circle(336, 60, 3, 0xffe98a)
    label("pivot", 336, 204)

    local width, height = 140 + 50 * pulse, 150 - 70 * pulse
    gfx.nine_slice("panel", 528 - width // 2, 128 - height // 2, width, height, { tint = 0x90ffc0 })
    label("nine-slice", 528, 120)

    gfx.nine_slice("panel", 16, 256, 608, 180)
    gfx.batch("wick", crowd)
    label("one batch, in eight orientations", 320, 412)
  end,
}
