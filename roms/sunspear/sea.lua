-- The sea and its islands, in three dimensions.
local sea = {}

local SPEED = 0.09
local TEXELS_TO_A_UNIT = 10
local ISLAND_SPACING, ISLANDS_IN_VIEW = 4, 13
local QUAD = { 1, 2, 3, 1, 3, 4 }

---@param night integer
---@param day integer
---@param dawn number From 0 to 1.
---@return integer
local function mix(night, day, dawn)
  local color = 0
  for shift = 0, 16, 8 do
    local from, to = night >> shift & 255, day >> shift & 255
    color = color | math.floor(from + (to - from) * dawn) << shift
  end
  return color
end

---@param x number
---@param z number
---@param travelled number
---@return Vertex
local function corner(x, z, travelled)
  return { x = x, y = 0, z = z, u = x * TEXELS_TO_A_UNIT, v = z * TEXELS_TO_A_UNIT - travelled * TEXELS_TO_A_UNIT % 128 }
end

---@param lean number From -1 to 1: where the pilots are, across the screen.
---@param dawn number From 0 to 1.
function sea.draw(lean, dawn)
  local travelled, haze = sys.tick() * SPEED, mix(0x3c2458, 0xf08088, dawn)
  gfx.clear(haze)
  gfx.view({
    eye = { 2 * lean, 13, 7 },
    target = { lean, 0, -4 },
    light = { -0.7, 0.6, -0.4 },
    light_color = mix(0xc890a0, 0xfff0c0, dawn),
    ambient = mix(0x585878, 0xb09088, dawn),
    fog = { 14, 48 - 8 * dawn },
    fog_color = haze,
  })
  local water = {
    corner(-40, -40, travelled),
    corner(40, -40, travelled),
    corner(40, 8, travelled),
    corner(-40, 8, travelled),
  }
  gfx.triangles(water, { image = "sea", indices = QUAD, filter = "bilinear" })

  -- Each island's place and shape follow from its number, so none has to be remembered.
  local nearest = math.floor(travelled / ISLAND_SPACING)
  for number = nearest, nearest + ISLANDS_IN_VIEW do
    local x, z = 15 * math.sin(number * 2.4), travelled - number * ISLAND_SPACING + 7
    gfx.mesh("island", x, 0.02, z, { yaw = number, scale = 0.7 + number * 7 % 5 / 6 })
    if number % 3 ~= 0 then gfx.mesh("spire", x, 0.6, z, { yaw = number, scale = 0.7 + number % 4 / 8 }) end
  end
end

return sea
