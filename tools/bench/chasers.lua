-- A hundred bodies each ask for a path on every tick, through a maze of 64 by 64, to a target that never stops.
local SIDE, CELL = 64, 16

level.make("maze", SIDE, SIDE, { tileset = "t", tiles = { { solid = true } } })
for line = 4, SIDE - 4, 6 do
  for along = 0, SIDE - 1 do
    if (along + 3 * line) % 13 > 2 then level.set_cell("tiles", line, along, 1) end
    if (along + 5 * line) % 11 > 6 then level.set_cell("tiles", along, line, 1) end
  end
end

local target = { x = 2 * CELL, y = 0 }
local Chaser = world.kind("chaser", { shape = { radius = 5 }, collides = {} })

function Chaser:update()
  local path = level.path(self.x, self.y, target.x, target.y, { radius = 5 })
  local to = path and path[1] or self
  local angle = math.atan(to.y - self.y, to.x - self.x)
  self.vx, self.vy = math.cos(angle), math.sin(angle)
end

for _ = 1, 100 do
  world.spawn(Chaser, { x = (6 * math.random(9) + 1.5) * CELL, y = (6 * math.random(9) + 1.5) * CELL })
end

function update() target.y = SIDE * CELL * (0.5 + 0.45 * math.sin(sys.tick() / 200)) end
