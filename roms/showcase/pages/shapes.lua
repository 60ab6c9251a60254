local EASINGS = { "linear", "in_quad", "out_cubic", "in_out_sine", "out_back", "out_elastic", "out_bounce" }
local SWING_TICKS = 120

---@type { x: number, color: integer }[]
local runners = {}
for index in ipairs(EASINGS) do runners[index] = { x = 190, color = 0x6fe3e1 } end

---@param x number
---@param y number
---@param turn number
---@return Point[]
local function star(x, y, turn)
  local points = {}
  for corner = 1, 10 do
    local angle, radius = turn + corner * math.pi / 5, corner % 2 == 0 and 80 or 34
    points[corner] = { x = x + radius * math.sin(angle), y = y - radius * math.cos(angle) }
  end
  return points
end

---@type Page
return {
  title = "Shapes, and tweens",
  update = function(time)
    if time % SWING_TICKS ~= 20 then return end
    local goal = time // SWING_TICKS % 2 == 0 and { x = 520, color = 0xff6090 } or { x = 190, color = 0x6fe3e1 }
    for index, easing in ipairs(EASINGS) do world.tween(runners[index], 100, goal, { ease = easing }) end
  end,
  draw = function(time)
    gfx.polygon(star(110, 110, time / 90), 0xffcc48)
    gfx.polygon(star(110, 110, time / 90), 0xb86a28, { outline = 6 })
    gfx.ellipse(310, 110, 52, 52, 0x7b52c4)
    gfx.ellipse(310, 110, 96, 26, 0xb79cf2, { angle = -0.4, outline = 8, alpha = 0.8 })
    local trail = {}
    for step = 1, 12 do trail[step] = { x = 520 + 110 * sys.noise(step / 3, time / 90), y = 20 + 14 * step } end
    gfx.polyline(trail, 0x50ff90, { width = 14, alpha = 0.6 })
    for index, runner in ipairs(runners) do
      local y = 210 + 30 * index
      gfx.text(EASINGS[index], 30, y - 8, 0x8f8ad0)
      gfx.line(190, y, 520, y, 0x2b215c, { width = 6 })
      gfx.circle(runner.x, y, 10, runner.color)
    end
  end,
}
