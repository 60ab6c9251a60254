-- The title, and the adventure with its two endings.
local Ram = require("ram")
local quest = require("quest")

local WIDTH, HEIGHT = gfx.size()
local CREAM, GOLD, RED, INK = 0xfff3d6, 0xffcc30, 0xf04838, 0x2a2044
local DAYLIGHT = { light = { 0.5, 0.72, 0.48 }, light_color = 0x807048, ambient = 0xbcb8d0, fog = { 50, 200 }, fog_color = 0xc4ecff }

local function draw_island()
  gfx.view(space.camera(), DAYLIGHT)
  gfx.sky({ image = "sky", top = 0xffffff, horizon = 0xffffff, yaw = sys.tick() / 9000 })
  space.draw()
  fx.draw_3d()
end

---@param text string
---@param y number
---@param color integer
---@param size? integer
local function banner(text, y, color, size)
  local options = { align = "center", size = size, outline = size and 3 or 1, outline_color = INK }
  if size then gfx.text(text, WIDTH / 2, y + size / 16, INK, options) end
  gfx.text(text, WIDTH / 2, y, color, options)
end

---@param ticks integer
---@return string
local function as_time(ticks)
  return ("%d:%02d"):format(ticks // 3600, ticks // 60 % 60)
end

local title = world.scene("title")

function title:enter()
  level.load("island")
  audio.music("meadow", { fade = 30 })
  self.yaw = 2.9
end

function title:update()
  self.yaw = self.yaw + 0.002
  space.camera({ target = { -2, 15, -6 }, distance = 62, pitch = 0.12, yaw = self.yaw })
end

function title:draw()
  draw_island()
  banner("BELLWETHER", 22, GOLD, 80)
  if ui.menu({ "Set out" }, WIDTH / 2 - 70, 356, 140) then world.go("adventure") end
  local best = save.get("best")
  if best then banner("Best time " .. as_time(best), 112, CREAM) end
  banner("Arrows run    X jumps, and flips in the air", 420, CREAM)
  banner("C and S, or the right stick, turn the camera", 442, CREAM)
end

local adventure = world.scene("adventure")

function adventure:enter()
  level.load("island")
  quest.begin()
  self.ram = world.first(Ram)
  self.ram.is_playing = true
  self.began, self.ended, self.won = sys.tick(), nil, nil
  space.camera({ follow = self.ram, distance = 7.5, height = 1.7, pitch = 0.27, drift = 0.5, lag = 0.86 })
  audio.music("meadow", { fade = 30 })
end

---@param won boolean
function adventure:finish(won)
  self.won, self.ended = won, sys.tick()
  self.ram:pose_as(won and "cheer" or "hurt")
  quest.news = nil
  audio.music(won and "peal" or "lament", { fade = 20, loop = won })
  if won then save.set("best", math.min(self.ended - self.began, save.get("best", math.maxinteger))) end
  space.camera({ distance = won and 11 or 5, pitch = won and 0.05 or 0.6, height = won and 2.4 or 1 })
end

function adventure:update()
  test.watch("quest", { bells = quest.bells, clovers = quest.clovers, hearts = quest.hearts, won = self.won })
  if self.ended then
    space.camera({ turn = 0.006 })
    local x, _, z = table.unpack(space.camera().eye)
    self.ram:turn_to(x, z)
    if self.won and sys.tick() % 12 == 0 then self:throw_petals() end
  elseif quest.hearts == 0 or world.first("great_bell").is_ringing then
    self:finish(quest.hearts > 0)
  else
    space.camera({ turn = (input.down("x") and 0.045 or 0) - (input.down("b") and 0.045 or 0) })
  end
end

function adventure:throw_petals()
  local colors = { GOLD, RED, CREAM, 0xff90b8, 0x50f0dc }
  fx.emit_3d(self.ram.x, self.ram.y + 5, self.ram.z, {
    count = 24, w = 14, d = 14, color = colors[math.random(#colors)], size = 0.14, end_alpha = 1, speed = 0.03, gravity = 0.0005,
    life = 150,
  })
end

local function draw_status()
  for heart = 1, quest.MOST_HEARTS do gfx.sprite("heart", 34 * heart - 18, 14, { frame = heart <= quest.hearts and 1 or 2 }) end
  for bell = 1, quest.ALL_BELLS do gfx.sprite("bell", WIDTH - 202 + 31 * bell, 14, { frame = bell <= quest.bells and 1 or 2 }) end
  gfx.sprite("clover", 16, 52)
  gfx.text(quest.clovers, 54, 50, CREAM, { size = 32, outline = 2, outline_color = INK })
  if quest.news and sys.tick() < quest.news_ends then
    local width = gfx.measure(quest.news) + 32
    ui.panel((WIDTH - width) / 2, HEIGHT - 56, width, 36)
    ui.label(quest.news, WIDTH / 2, HEIGHT - 47, { align = "center" })
  end
end

function adventure:draw()
  draw_island()
  if not self.ended then return draw_status() end
  banner(self.won and "THE BELLS RING!" or "BAA-D LUCK", 30, self.won and GOLD or RED, 64)
  banner(("%d of %d clovers in %s"):format(quest.clovers, quest.all_clovers, as_time(self.ended - self.began)), 110, CREAM, 32)
  if sys.tick() < self.ended + 60 then return end
  local choice = ui.menu({ "Play again", "Back to the title" }, WIDTH / 2 - 100, 392, 200)
  if choice then world.go(choice == 1 and "adventure" or "title") end
end
