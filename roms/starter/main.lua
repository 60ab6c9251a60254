-- Fly with the arrows, and catch the sparks.
local SPEED = 3
local WIDTH, HEIGHT = gfx.size()

local score = 0

local Moth = world.kind("moth", { image = "moth", animation = "fly", shape = { radius = 18 } })
local Spark = world.kind("spark", { image = "spark", blend = "add", shape = { radius = 8 } })

local function spawn_spark()
  world.spawn(Spark, { x = math.random(40, WIDTH - 40), y = math.random(60, HEIGHT - 40) })
end

function Moth:update()
  local right, down = input.direction()
  self.x = (self.x + right * SPEED) % WIDTH
  self.y = (self.y + down * SPEED) % HEIGHT
  test.watch("x", self.x) -- replays check it on every tick
end

---@param other Entity
function Spark:collide(other)
  if not other:is(Moth) then return end
  self:remove()
  spawn_spark()
  score = score + 1
  audio.play("chime", { pan = self.x / WIDTH * 2 - 1 })
end

function init()
  world.spawn(Moth, { x = WIDTH / 2, y = HEIGHT / 2 })
  for _ = 1, 8 do spawn_spark() end
end

function update()
  test.watch("score", score)
end

function draw()
  gfx.clear(0x101829)
  world.draw()
  gfx.text("Sparks " .. score, 16, 12, 0xffe98a, { size = 32 })
end
