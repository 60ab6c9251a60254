local label = require("label")

local SIDE, TOP = 144, 40

local scene, coarse = gfx.canvas(SIDE, SIDE), gfx.canvas(SIDE // 6, SIDE // 6)
local mask, stains = gfx.canvas(SIDE, SIDE), gfx.canvas(608, 160)

---@param time integer
local function paint(time)
  gfx.target(scene)
  gfx.sprite("wood", 0, 0, { source = { time % 300, 150, SIDE, SIDE } })
  gfx.sprite("wick", 56, 80, { animation = "run", scale = 2 })
  gfx.target(coarse)
  gfx.sprite(scene, 0, 0, { scale = 1 / 6, pivot_x = 0, pivot_y = 0 })
  gfx.target(mask)
  gfx.clear(0x0c0a20)
  gfx.target(mask, { erase = true })
  gfx.circle(72, 90, 44 + 12 * math.sin(time / 20), 0xffffff)
  if time % 3 == 0 then
    gfx.target(stains)
    local color = gfx.read(scene, math.random(0, SIDE - 1), math.random(0, SIDE - 1)) or 0
    gfx.ellipse(math.random(608), math.random(160), math.random(9, 40), 14, color | 0x606060, { alpha = 0.6, angle = time })
  end
  gfx.target()
end

---@type Page
return {
  title = "Canvases",
  update = paint,
  draw = function(time)
    gfx.sprite(coarse, 16, TOP, { scale = 6, pivot_x = 0, pivot_y = 0 })
    for row = 0, SIDE - 1 do
      gfx.sprite(scene, 170 + 4 * math.sin((row + time) / 8), TOP + row, { source = { 0, row, SIDE, 1 } })
    end
    gfx.sprite(scene, 326, TOP)
    gfx.sprite(mask, 326, TOP)
    gfx.clip(480, TOP, SIDE, SIDE)
    gfx.view({ eye = { 0, 1.5, 3.5 }, ambient = 0xc0c0c0 })
    gfx.mesh("crate", 0, 0, 0, { image = scene, yaw = time / 60 })
    gfx.clip()
    for index, name in ipairs({ "Coarse", "Rippling", "Masked", "A texture" }) do label(name, 155 * index - 67, 192) end
    gfx.sprite("grass", 16, 236, { scale_x = 19, scale_y = 5, pivot_x = 0, pivot_y = 0 })
    gfx.sprite(stains, 16, 236)
    label("Stains that stay", 320, 404)
  end,
}
