local GRASS, WALL, BOG = 1, 2, 3
local COLUMNS, ROWS = 30, 24
local GOAL = { x = 15.5 * 32, y = 12.5 * 32 }

local minimap = gfx.canvas(COLUMNS, ROWS)

local Runner = world.kind("runner", { image = "wick", animation = "run", shape = { radius = 10 }, collides = {} })

function Runner:update()
  self.path = level.path(self.x, self.y, GOAL.x, GOAL.y, { radius = 11 })
  if not self.path or math.abs(GOAL.x - self.x) + math.abs(GOAL.y - self.y) < 8 then return self:remove() end
  local angle = math.atan(self.path[1].y - self.y, self.path[1].x - self.x)
  self.vx, self.vy = 1.5 * math.cos(angle), 1.5 * math.sin(angle)
  self.flip_x = self.vx < 0
end

function Runner:draw()
  local way = { { x = self.x, y = self.y }, table.unpack(self.path or {}) }
  gfx.polyline(way, 0xffe98a, { width = 3, alpha = 0.7 })
  self:draw_sprite()
end

local function make_meadow()
  level.make("meadow", COLUMNS, ROWS, { tileset = "meadow", tiles = { [WALL] = { solid = true }, [BOG] = { cost = 4 } } })
  local pixels = {}
  for row = 0, ROWS - 1 do
    for column = 0, COLUMNS - 1 do
      local height = sys.noise(column / 3, row / 3, { seed = 4 })
      local tile = height > 0.25 and WALL or height < -0.3 and BOG or GRASS
      level.set_cell("tiles", column, row, tile)
      pixels[#pixels + 1] = gfx.read("meadow", 9, 9, tile)
    end
  end
  gfx.write(minimap, 0, 0, pixels)
end

local dice = sys.random(1)

---@type Page
return {
  title = "A made area, paths, and a camera that turns",
  update = function(time)
    if time == 1 then make_meadow() end
    if time % 6 == 1 then world.spawn(Runner, { x = dice(4, COLUMNS - 5) * 32 + 16, y = dice(4, ROWS - 5) * 32 + 16 }) end
    world.camera({ x = GOAL.x, y = GOAL.y, zoom = 1.3 + 0.3 * math.cos(time / 70), angle = 0.3 * math.sin(time / 90) })
  end,
  draw = function()
    level.draw()
    world.draw()
    gfx.rect(10, 10, 3 * COLUMNS + 4, 3 * ROWS + 4, 0x0c0a20)
    gfx.sprite(minimap, 12, 12, { scale = 3, pivot_x = 0, pivot_y = 0 })
  end,
  leave = function()
    world.camera(false)
    level.load("cave")
  end,
}
