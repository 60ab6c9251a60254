local ground = require("ground")
local label = require("label")

ground("lawn", "grass", 60, 960)

---@param text string
---@param x number
local function caption(text, x)
  local left, top = gfx.project(x, -0.1, 1)
  if left then label(text, left, top) end
end

---Draws the front of the box round the keeper, and marks the hand.
---@param x number
---@param pose MeshOptions
local function measure(x, pose)
  local min_x, min_y, _, max_x, max_y = gfx.bounds("keeper", pose)
  local left, top = gfx.project(x + (min_x or 0), max_y, 0)
  local right, bottom = gfx.project(x + max_x, min_y, 0)
  if left and right then gfx.rect(left, top, right - left, bottom - top, 0xffffff, { outline = 1 }) end

  local hand_x, hand_y, hand_z = gfx.node("keeper", "hand", pose)
  local mark_x, mark_y = gfx.project(x + hand_x, hand_y, hand_z)
  if mark_x then gfx.circle(mark_x, mark_y, 9, 0xffe98a, { outline = 2 }) end
end

---@type Page
return {
  title = "An animated glTF",
  draw = function(time)
    gfx.view({ eye = { 0, 2, 13 }, target = { 0, 1.3, 0 }, fov = 0.5, fog = { 14, 40 }, fog_color = 0xc6e3f7 })
    gfx.sky()
    gfx.mesh("lawn", 0, 0, 0)

    gfx.mesh("keeper", -3.2, 0, 0, { animation = "walk", time = time + 13, yaw = -0.7, hold = { hand = "torch" } })
    caption("hold", -3)

    local walking = { animation = "walk", time = time }
    gfx.mesh("keeper", -1.1, 0, 0, { animation = "wave", time = time, from = walking, fade = 0.5 + math.sin(time / 30) })
    caption("from, fade", -1)

    gfx.mesh("keeper", 0.9, 0, 0, { animation = "walk", time = time + 37, yaw = 0.6, hide = { "hat" } })
    caption("hide", 0.9)

    local waving = { animation = "wave", time = time }
    gfx.mesh("keeper", 2.9, 0, 0, waving)
    measure(2.9, waving)
    caption("bounds, node", 2.8)
  end,
}
