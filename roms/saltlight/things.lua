-- What the maps place, other than people. The cells under a building are solid in the map.
local satchel = require("satchel")
local story = require("story")

world.kind("cottage", { image = "cottage", offset_y = -36 })
world.kind("lighthouse", { image = "lighthouse", offset_y = -80 })

local Crystal = world.kind("crystal", {
  image = "crystal",
  offset_y = -14,
  shape = { radius = 7 },
  solid = true,
  margin = 130,
})

function Crystal:draw()
  self:draw_sprite()
  gfx.light(self.x, self.y - 10, 130 + 8 * math.sin(sys.tick() / 30 + self.id), 0x60e0ff, { strength = 0.8 })
end

-- Its object's name is that of the item.
local Pickup = world.kind("pickup", { image = "item", shape = { radius = 12 } })

function Pickup:spawn()
  local _, area = level.name()
  self.event = ("took %s %d"):format(area, self.object.id)
  self.item = satchel.item(self.object.name)
  self.frame = self.item.frame
  if story.now.done[self.event] then return self:remove() end
  -- The sparkle gives away one that is hidden behind something.
  self:every(20, function() fx.emit(self.x, self.y - 14, { w = 20, h = 12, speed = 0, vy = -0.5, size = 2, life = 50 }) end)
end

---@param other Entity
function Pickup:collide(other)
  if not other:is("hero") then return end
  story.now.done[self.event] = true
  story.give(self.object.name)
  ui.say(("Found: [image=item:%d] [color=ffcc48]%s"):format(self.frame, self.item.title))
  self:remove()
end

function Pickup:draw()
  self.offset_y = -16 + 2 * math.sin(sys.tick() / 12)
  gfx.sprite("shadow", self.x - 13, self.y - 6)
  self:draw_sprite()
end

-- It stands over a warp, and bars the way to it if it is `locked`.
local Gate = world.kind("gate", { image = "gate", frame = 2, offset_y = -28 })

function Gate:spawn()
  if not self.locked or story.now.done["opened the gate"] then return end
  self.frame, self.shape, self.solid, self.group, self.terrain = 1, { radius = 20 }, true, "talker", "ignore"
end

function Gate:talk()
  if not story.spend("key") then return ui.say("It is locked. Something clicks its claws in the dark.") end
  story.now.done["opened the gate"] = true
  self.frame, self.shape, self.group = 2, nil, "default"
  self:play("unlock")
end
