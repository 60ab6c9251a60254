-- The title, the play and the ending.
local light = require("light")
local Wick = require("wick")

local WIDTH, HEIGHT = gfx.size()
local GOLD, PALE, INK = 0xffe98a, 0xd9d2f5, 0x1a1330

-- Each is the name of a level and of its music.
local STAGES = { "wood", "ridge", "cave" }
local HEADING_TICKS = 150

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

---@param stage integer
---@return Journey
local function journey_from(stage)
  return { stage = stage, hearts = Wick.MOST_HEARTS, fireflies = 0 }
end

local title = world.scene("title")

function title:enter()
  level.load("wood")
  world.camera(false)
  world.clear()
  audio.music("lullaby", { fade = 30 })
end

function title:update()
  if wants_to_go_on() then world.go("play", journey_from(1)) end
end

function title:draw()
  draw_drifting_backdrop()
  light.glow(WIDTH / 2, 92, 0.8, 4)
  banner("Glimmerwood", 76, GOLD, 32)
  banner("Carry the light to the three beacons", 116, PALE)
  prompt("Arrows run, X jumps")
end

local play = world.scene("play")

---@param journey Journey
function play:enter(journey)
  level.load(STAGES[journey.stage])
  audio.music(STAGES[journey.stage], { fade = 30 })
  self.journey, self.area, self.began = journey, level.area(), sys.tick()
  self.heading = self.area.properties.title
  world.first(Wick).journey = journey
end

function play:leave()
  fx.weather()
  light.ambient = nil
end

function play:update()
  local _, name = level.name()
  if name ~= self.area.name then self.area = level.area() end
  light.ambient = self.area.properties.ambient
  world.first(Wick):keep_inside(self.area)
  test.watch("area", name)
  test.watch("journey", self.journey)
end

function play:draw()
  level.draw_back()
  world.draw()
  level.draw_front()
  if light.ambient then gfx.apply_lights(light.ambient) end
  fx.draw()

  for heart = 1, Wick.MOST_HEARTS do
    gfx.sprite("heart", heart * 10 - 2, 10, { frame = heart <= self.journey.hearts and 1 or 2 })
  end
  gfx.sprite("firefly", WIDTH - 16, 10, { animation = "hover" })
  gfx.text(self.journey.fireflies, WIDTH - 20, 5, GOLD, { align = "right", outline_color = INK })
  local age = sys.tick() - self.began
  if age < 20 then gfx.rect(0, 0, WIDTH, HEIGHT, INK, { alpha = 1 - age / 20 }) end
  if age < HEADING_TICKS and self.heading then banner(self.heading, 44, GOLD) end
end

local onward = world.scene("onward")

---@param journey Journey
function onward:enter(journey)
  journey.stage, journey.hearts = journey.stage + 1, Wick.MOST_HEARTS
  if STAGES[journey.stage] then world.go("play", journey) else world.go("ending", journey, true) end
end

local ending = world.scene("ending")

---@param journey Journey
---@param won boolean
function ending:enter(journey, won)
  self.journey, self.won, self.ready = journey, won, false
  level.load("wood")
  world.camera(false)
  world.clear()
  if self.won then
    save.set("best", math.max(journey.fireflies, save.get("best", 0)))
    audio.music("lullaby", { fade = 60 })
  else
    audio.stop_music({ fade = 10 })
    audio.play("lose")
  end
  world.after(45, function() self.ready = true end)
  test.watch("won", self.won)
end

function ending:update()
  if self.won then
    fx.emit(WIDTH / 2, HEIGHT, { w = WIDTH, speed = 0.3, vy = -0.9, life = 240, size = 2, color = GOLD, blend = "add" })
  end
end

function ending:draw()
  draw_drifting_backdrop()
  fx.draw()
  if self.won then
    banner("The beacons are lit", 72, GOLD, 32)
    banner(("%d fireflies came home with you"):format(self.journey.fireflies), 116, PALE)
    banner("The most ever was " .. save.get("best", 0), 136, PALE)
    if self.ready then prompt("Press X") end
    if self.ready and wants_to_go_on() then world.go("title") end
  else
    gfx.rect(0, 0, WIDTH, HEIGHT, INK, { alpha = 0.6 })
    banner("The light is out", 72, PALE, 32)
    local choice = self.ready and ui.menu({ "Try this level again", "Go home" }, 80, 128, 160)
    if choice == 1 then world.go("play", journey_from(self.journey.stage)) end
    if choice == 2 then world.go("title") end
  end
end
