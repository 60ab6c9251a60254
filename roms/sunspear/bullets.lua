-- Enemy fire. A bullet has no hooks, so thousands of them cost no Lua while they fly.
local bullets = { ROSE = 1, AMBER = 2, VIOLET = 3 }

local WIDTH, HEIGHT = gfx.size()
local MARGIN = 8
local TURN = 2 * math.pi

local Bullet = world.kind("bullet", {
  image = "bullet",
  shape = { radius = 3 },
  group = "bullet",
  collides = "ship",
  z = 5,
})

---@param position number
---@param speed number
---@param size number
---@return number
local function ticks_to_edge(position, speed, size)
  return (speed > 0 and size + MARGIN - position or position + MARGIN) / math.max(math.abs(speed), 0.01)
end

---@param from Entity
---@param angle number
---@param speed number
---@param color integer
function bullets.fire(from, angle, speed, color)
  local vx, vy = math.cos(angle) * speed, math.sin(angle) * speed
  local ticks = math.min(ticks_to_edge(from.x, vx, WIDTH), ticks_to_edge(from.y, vy, HEIGHT))
  world.spawn(Bullet, { x = from.x, y = from.y, vx = vx, vy = vy, frame = color, ttl = math.max(math.ceil(ticks), 1) })
end

---@param from Entity
---@param count integer
---@param angle number
---@param speed number
---@param color integer
function bullets.ring(from, count, angle, speed, color)
  for index = 1, count do bullets.fire(from, angle + TURN * index / count, speed, color) end
end

---Aimed at the nearest ship.
---@param from Entity
---@param count integer
---@param speed number
---@param color integer
function bullets.fan(from, count, speed, color)
  local ship = world.nearest(from.x, from.y, "ship")
  local aim = ship and math.atan(ship.y - from.y, ship.x - from.x) or TURN / 4
  for index = 1, count do bullets.fire(from, aim + (index - (count + 1) / 2) * 0.2, speed, color) end
end

---Turns every bullet into a harmless spark.
function bullets.clear()
  local spark = { color = 0xffc840, size = 3, speed = 0.5, life = 24, blend = "add" }
  for _, bullet in ipairs(world.all(Bullet)) do
    fx.emit(bullet.x, bullet.y, spark)
    bullet:remove()
  end
end

return bullets
