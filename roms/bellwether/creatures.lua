-- Crabs and wasps. Either is beaten by landing on it.
local Ram = require("ram")

local Foe = space.kind("foe", { visible_within = 45 })

function Foe:spawn()
  self.home_x, self.home_y, self.home_z = self.x, self.y, self.z
end

---@param other Body
function Foe:collide(other)
  if other:is(Ram) and other:meet(self) then
    fx.emit_3d(self.x, self.y + 0.4, self.z, { count = 24, image = "glow", size = 0.6, speed = 0.1, drag = 0.08, life = 25 })
    space.play("pop", self.x, self.y, self.z)
    self:remove()
  end
end

local SIGHT, LEASH = 7, 6

local Crab = space.kind("crab", {
  extends = Foe, model = "crab", animation = "scuttle", shape = { radius = 0.55, h = 1.1 }, gravity = 0.02, step = 0.3, shadow = 0.9,
})

---Whether the ram is near, on its level, and not behind anything.
---@param ram Body
---@return boolean
function Crab:sees(ram)
  local is_near = (ram.x - self.x) ^ 2 + (ram.z - self.z) ^ 2 < SIGHT ^ 2 and math.abs(ram.y - self.y) < 3
  return is_near and not space.raycast(self.x, self.y + 1, self.z, ram.x, ram.y + 1, ram.z, { entities = false })
end

function Crab:update()
  local ram = world.first(Ram) --[[@as Body]]
  local has_strayed = (self.x - self.home_x) ^ 2 + (self.z - self.home_z) ^ 2 > LEASH ^ 2 or self.y < 0
  local is_chasing = ram.is_playing and not has_strayed and self:sees(ram)
  if is_chasing then
    self:turn_to(ram.x, ram.z, 0.07)
  else
    self:turn_to(self.home_x, self.home_z, has_strayed and 0.12 or 0.015)
  end
  local speed = is_chasing and 0.07 or 0.03
  local x, z = self:forward()
  self.vx, self.vz, self.animation_speed = x * speed, z * speed, speed / 0.05
end

-- A wasp flies round its node, as far out as the node's property `reach`.
local Wasp = space.kind("wasp", { extends = Foe, model = "wasp", animation = "fly", shape = { radius = 0.45 }, terrain = "ignore" })

function Wasp:spawn()
  self.spin = 0.06 / self.reach
  self.x = self.x + self.reach
  self:play("buzz", { loop = true, range = 20 })
end

function Wasp:update()
  local x, z = self:forward()
  self.vx, self.vy, self.vz = x * 0.06, 0.02 * math.cos(sys.tick() / 15), z * 0.06
end
