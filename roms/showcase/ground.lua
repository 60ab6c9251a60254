local QUAD = { 1, 2, 3, 1, 3, 4 }

---Makes a level square about the origin, which can be drawn by its name.
---@param name string
---@param image string
---@param side number
---@param texels number How many lie along one side.
return function(name, image, side, texels)
  local reach = side / 2
  gfx.make_model(name, {
    { x = -reach, y = 0, z = reach, u = 0, v = texels },
    { x = reach, y = 0, z = reach, u = texels, v = texels },
    { x = reach, y = 0, z = -reach, u = texels, v = 0 },
    { x = -reach, y = 0, z = -reach, u = 0, v = 0 },
  }, { image = image, indices = QUAD })
end
