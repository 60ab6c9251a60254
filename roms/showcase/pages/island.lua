local field = require("field")

local SAND, MEADOW, ROCK, SEA = 0xe8d08a, 0x62b85a, 0x9b96b4, 0x3a7bc8

---@param x number
---@param z number
---@return number
local function height(x, z)
  local hills = math.sin(x * 0.55) * math.cos(z * 0.45)
  return math.max(0, 5 * math.exp(-(x * x + z * z) / 70) * (1 + hills / 3) - 1)
end

field("island", 14, function(x, z)
  local y = height(x, z)
  return { x = x, y = y, z = z, color = y == 0 and SEA or y < 0.6 and SAND or y < 3.4 and MEADOW or ROCK }
end)

---@type Page
return {
  title = "A made model, without perspective",
  draw = function(time)
    local orbit = time / 120
    gfx.view({ eye = { 40 * math.sin(orbit), 28, 40 * math.cos(orbit) }, target = { 0, -0.5, 0 }, ortho = 30 })
    gfx.mesh("island", 0, 0, 0)
    for index = 1, 18 do
      local angle, distance = index * 2.4, 4.5 + index * 0.17
      local x, z = distance * math.cos(angle), distance * math.sin(angle)
      gfx.mesh("fir", x, height(x, z) - 0.1, z, { scale = 0.6 })
    end
  end,
}
