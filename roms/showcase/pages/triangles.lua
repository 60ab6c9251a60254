local label = require("label")

local QUAD = { 1, 2, 3, 1, 3, 4 }

---A crate's side that swings like a door.
---@param x number
---@param turn number
---@return Vertex[]
local function door(x, turn)
  local vertices = {}
  for index, corner in ipairs({ { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } }) do
    local distance = 3 + corner[1] * math.sin(turn)
    local across, down = corner[1] * math.cos(turn) * 200 / distance, corner[2] * 200 / distance
    vertices[index] = { x = x + across, y = 320 + down, distance = distance, u = 16 + corner[1] * 16, v = 16 + corner[2] * 16 }
  end
  return vertices
end

---@type Page
return {
  title = "Triangles",
  draw = function(time)
    for spoke = 0, 11 do
      local from, to = time / 90 + spoke * math.pi / 6, time / 90 + (spoke + 1) * math.pi / 6
      local x1, y1, x2, y2 = math.cos(from) * 72, math.sin(from) * 72, math.cos(to) * 72, math.sin(to) * 72
      gfx.triangle(112, 96, 112 + x1, 96 + y1, 112 + x2, 96 + y2, spoke % 2 == 0 and 0xf5a23b or 0xd8434e)
    end
    label("flat", 112, 180)

    gfx.triangles({ { x = 320, y = 24, color = 0xff0000 }, { x = 404, y = 168, color = 0x00ff00 }, { x = 236, y = 168, color = 0x0000ff } })
    label("Gouraud", 320, 180)

    local tilt = 0.5 * math.sin(time / 40)
    gfx.triangles({
      { x = 450, y = 40, distance = 2, color = 0x6fe3e1 },
      { x = 610, y = 96, distance = 3 + tilt, color = 0x27645a },
      { x = 450, y = 160, distance = 2, color = 0x6fe3e1 },
      { x = 606, y = 30, distance = 2, color = 0xf2766a },
      { x = 606, y = 168, distance = 2.2, color = 0xf2766a },
      { x = 460, y = 110, distance = 3 - tilt, color = 0x9a2a4a },
    }, { depth = true })
    label("depth test", 528, 180)

    local turn = math.sin(time / 50)
    gfx.triangles(door(112, turn), { image = "crate", indices = QUAD })
    label("nearest", 112, 424)
    gfx.triangles(door(320, turn), { image = "crate", indices = QUAD, filter = "bilinear" })
    label("bilinear", 320, 424)
    local faded = door(528, turn)
    faded[1].alpha, faded[2].alpha, faded[3].color = 0, 0, 0x80c0ff
    gfx.triangles(faded, { image = "crate", indices = QUAD })
    label("tinted and faded", 528, 424)
  end,
}
