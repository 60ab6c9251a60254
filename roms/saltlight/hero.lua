-- The player, and what everything that walks has in common.
local story = require("story")

local SPEED = 2.6
local SAFE_TICKS, REELING_TICKS = 80, 10
local REACH = 30
local HEADINGS = { "down", "down_side", "side", "up_side", "up" }

-- Its position is at its feet, which is what sorts it among the trees.
local Figure = world.kind("figure", { shape = { radius = 8 }, offset_y = -20 })

function Figure:draw()
  gfx.sprite("shadow", self.x - 13, self.y - 6)
  self:draw_sprite()
end

---@class Hero: Entity
local Hero = world.kind("hero", {
  extends = Figure,
  image = "hero",
  persistent = true,
  warps = true,
  heading = "down",
  safe = 0,
})

function Hero:spawn()
  world.camera({ follow = self, lead_y = -16, lag = 0.9, bounded = false })
end

---@param x number
---@param y number
function Hero:resume_at(x, y)
  self.x, self.y, self.safe = x, y, SAFE_TICKS - REELING_TICKS -- a game can be saved beside a crab
end

function Hero:walk()
  local right, down = input.direction()
  local lean = math.sqrt(right ^ 2 + down ^ 2)
  -- The ground is seen at a slant, so a diagonal runs along the tiles.
  local speed = SPEED * math.min(lean, 1) / math.max(math.sqrt(right ^ 2 + down ^ 2 / 2), 0.01)
  self.vx, self.vy = right * speed, down * speed / 2
  if lean > 0 then
    self.heading = HEADINGS[math.floor(math.atan(math.abs(right), down) / (math.pi / 4) + 1.5)]
    self.flip_x = right < 0
  end
  self.animation = (lean > 0 and "walk_" or "stand_") .. self.heading
end

function Hero:update()
  self.safe = math.max(self.safe - 1, 0)
  if self.safe < SAFE_TICKS - REELING_TICKS then self:walk() end
  self.beside = world.in_circle(self.x, self.y, REACH, { group = "talker" })[1]
  if self.beside and input.pressed("a") then
    self.animation = "stand_" .. self.heading
    self.beside:run(self.beside.talk)
  end
  test.never("the hero is in the water", level.tile("ground", level.to_cell(self.x, self.y)) == 0)
end

---@param hit Hit
function Hero:suffer(hit)
  if self.safe > 0 then return end
  self.safe, self.vx, self.vy = SAFE_TICKS, -5 * hit.nx, -4 * hit.ny
  story.now.hearts = story.now.hearts - 1
  self:play("pinch")
  world.shake(4)
  if story.now.hearts == 0 then world.go("defeat") end
end

function Hero:draw()
  self.flash = self.safe % 8 > 3 and 0.7 or 0
  Figure.draw(self)
end

---Drawn over everything, so that the hero is never lost behind a wall.
function Hero:draw_ghost()
  gfx.camera(world.camera())
  self.alpha = 0.3
  self:draw_sprite()
  self.alpha = 1
  gfx.camera()
end

return Hero
