-- The title, the play and the ending.
local light = require("light")

local WIDTH, HEIGHT = gfx.size()
local GOLD, PALE, INK = 0xffe98a, 0xd9d2f5, 0x1a1330

local fireflies_in_all = 0

---@param text string
---@param y number
---@param color integer
---@param size? integer
local function banner(text, y, color, size)
  gfx.text(text, WIDTH / 2, y, color, { align = "center", size = size, outline_color = INK })
end

---@param text string
local function prompt(text)
  if sys.tick() % 60 < 40 then banner(text, HEIGHT - 48, PALE) end
end

---@return boolean
local function wants_to_go_on()
  return input.pressed("a") or input.pressed("start")
end

local function draw_drifting_backdrop()
  gfx.camera(sys.tick() / 2, 80)
  level.draw("backdrop")
  gfx.camera()
end

local title = world.scene("title")

function title:enter()
  level.load("wood")
  world.camera(false)
  world.clear()
end

function title:update()
  if wants_to_go_on() then world.go("play") end
end

function title:draw()
  draw_drifting_backdrop()
  light.glow(WIDTH / 2, 92, 0.8, 4)
  banner("Glimmerwood", 76, GOLD, 32)
  banner("Carry the light to the beacon", 116, PALE)
  prompt("Arrows run, X jumps")
end

local play = world.scene("play")

function play:enter()
  level.load("wood")
  self.wick = world.first("wick")
  fireflies_in_all = world.count("firefly")
end

function play:draw()
  level.draw_back()
  world.draw()
  level.draw_front()
  for heart = 1, 3 do
    gfx.sprite("heart", heart * 10 - 2, 10, { frame = heart <= self.wick.hearts and 1 or 2 })
  end
  gfx.sprite("firefly", WIDTH - 16, 10, { animation = "hover" })
  gfx.text(self.wick.fireflies, WIDTH - 20, 5, GOLD, { align = "right", outline_color = INK })
end

local ending = world.scene("ending")

---@param won boolean
---@param fireflies integer
function ending:enter(won, fireflies)
  self.won, self.fireflies, self.ready = won, fireflies, false
  if won then
    save.set("best", math.max(fireflies, save.get("best", 0)))
  else
    audio.play("lose")
  end
  world.after(45, function() self.ready = true end)
  test.watch("won", won)
end

function ending:update()
  if self.ready and wants_to_go_on() then world.go("title") end
end

function ending:draw()
  draw_drifting_backdrop()
  if not self.won then gfx.rect(0, 0, WIDTH, HEIGHT, INK, { alpha = 0.6 }) end
  banner(self.won and "The beacon is lit" or "The light is out", 72, self.won and GOLD or PALE, 32)
  banner(("%d of %d fireflies"):format(self.fireflies, fireflies_in_all), 116, PALE)
  if self.won then banner("Best " .. save.get("best", 0), 136, PALE) end
  if self.ready then prompt("Press X") end
end
