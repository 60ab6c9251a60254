-- The title, the flight and the ending.
local Boss = require("boss")
local Ship = require("ship")
local sea = require("sea")
local send_waves = require("waves")

local WIDTH, HEIGHT = gfx.size()
local PALE, GOLD, ROSE, INK = 0xeef4ff, 0xffc840, 0xff4890, 0x0c0a20
local PILOT_COLORS = { 0x40d8f0, GOLD }
local LIVES = 4
local SUNRISE_TICKS = 180

---@param text string
---@param y number
---@param color integer
---@param size? integer
local function banner(text, y, color, size)
  gfx.text(text, WIDTH / 2, y, color, { align = "center", size = size, outline = size and 2 or 1, outline_color = INK })
end

local title = world.scene("title")

function title:enter()
  audio.music("flight", { fade = 30 })
end

function title:draw()
  sea.draw(math.sin(sys.tick() / 150), 0.25)
  gfx.sprite("flare", WIDTH / 2 - 32, 84, { scale_x = 10, scale_y = 3.5, tint = 0xff8830, blend = "add" })
  banner("SUNSPEAR", 76, GOLD, 80)
  gfx.sprite("ship", WIDTH / 2 - 20, 212 + 5 * math.sin(sys.tick() / 25), { scale = 2 })
  local pilots = ui.menu({ "One pilot", "Two pilots" }, WIDTH / 2 - 90, 304, 180)
  if pilots then world.go("flight", pilots) end
  banner("High score " .. save.get("high_score", 0), 16, PALE)
  banner("Arrows fly    X fires    C slows    S bombs", 408, PILOT_COLORS[1])
  banner("T F G H fly    E fires    R slows    U bombs", 432, PILOT_COLORS[2])
end

local flight = world.scene("flight")

---@param count integer
function flight:enter(count)
  self.pilots, self.lean, self.is_over = {}, 0, false
  for number = 1, count do
    self.pilots[number] = { number = number, lives = LIVES, bombs = 0, power = 2, score = 0 }
    Ship.launch(self.pilots[number])
  end
  audio.music("flight", { fade = 30 })
  world.run(function()
    send_waves(function(text) self.heading, self.heading_ends = text, sys.tick() + 90 end)
    self:finish(true)
  end)
end

---@param won boolean
function flight:finish(won)
  if self.is_over then return end
  self.is_over = true
  audio.stop_music({ fade = 90 })
  world.after(150, function() world.go("ending", won, self.pilots, self.lean) end)
end

function flight:update()
  local lives = 0
  for number, pilot in ipairs(self.pilots) do
    lives = lives + pilot.lives
    test.watch("pilot" .. number, pilot)
  end
  if lives == 0 then self:finish(false) end
  local ship = world.first(Ship)
  self.lean = self.lean + ((ship and ship.x / WIDTH * 2 - 1 or 0) - self.lean) / 40
end

---@param pilot Pilot
local function draw_status(pilot)
  local x, inwards = pilot.number == 1 and 16 or WIDTH - 16, pilot.number == 1 and 1 or -1
  local align = pilot.number == 1 and "left" or "right"
  gfx.text(pilot.score, x, 6, PILOT_COLORS[pilot.number], { size = 32, align = align, outline_color = INK })
  for life = 1, pilot.lives do
    gfx.sprite("ship", x + inwards * (life * 22 - 12) - 20, 32, { frame = pilot.number, scale = 0.5 })
  end
  for bomb = 1, pilot.bombs do gfx.circle(x + inwards * (bomb * 16 - 10), 78, 5, 0x60c0ff, { outline = 2 }) end
end

function flight:draw()
  sea.draw(self.lean, 0)
  world.draw()
  fx.draw()
  for _, pilot in ipairs(self.pilots) do draw_status(pilot) end
  local boss = world.first(Boss)
  if boss then
    gfx.rect(WIDTH / 2 - 152, 14, 304, 10, INK)
    gfx.rect(WIDTH / 2 - 150, 16, 300 * boss.health / Boss.FULL_HEALTH, 6, ROSE)
  end
  if sys.tick() < self.heading_ends then banner(self.heading, 180, PALE, 48) end
end

local ending = world.scene("ending")

---@param won boolean
---@param pilots Pilot[]
---@param lean number
function ending:enter(won, pilots, lean)
  self.won, self.lean, self.score, self.began = won, lean, 0, sys.tick()
  for _, pilot in ipairs(pilots) do self.score = self.score + pilot.score + 2000 * pilot.lives end
  self.is_record = self.score > save.get("high_score", 0)
  if self.is_record then save.set("high_score", self.score) end
  audio.play(won and "dawn" or "dusk")
  test.watch("won", won)
  test.watch("high_score", save.get("high_score", 0))
end

function ending:draw()
  local age = sys.tick() - self.began
  local dawn = self.won and math.min(age / SUNRISE_TICKS, 1) or 0
  sea.draw(self.lean, dawn)
  gfx.sprite("flare", WIDTH / 2 - 32, -80, { scale = 22, tint = 0xffb860, alpha = dawn, blend = "add" })
  banner(self.won and "THE SUN RISES" or "GAME OVER", 110, self.won and GOLD or ROSE, 64)
  banner("Score " .. self.score, 200, PALE, 32)
  banner(self.is_record and "A new high score!" or "High score " .. save.get("high_score", 0), 244, PALE)
  if age > 60 and ui.menu({ "Back to the title" }, WIDTH / 2 - 100, 304, 200) then world.go("title") end
end
