---Makes a square of ground about the origin, with a vertex at every whole x and z. Light falls on vertices.
---@param name string
---@param reach integer From its middle to an edge.
---@param vertex fun(x: integer, z: integer): ModelVertex
---@param image? string
return function(name, reach, vertex, image)
  local vertices, indices, row = {}, {}, 2 * reach + 1
  for z = -reach, reach do
    for x = -reach, reach do
      table.insert(vertices, vertex(x, z))
      if x > -reach and z > -reach then
        local last = #vertices
        table.move({ last - row - 1, last - 1, last, last - row - 1, last, last - row }, 1, 6, #indices + 1, indices)
      end
    end
  end
  gfx.make_model(name, vertices, { indices = indices, image = image })
end
