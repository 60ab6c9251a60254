-- The title, the island, and the two endings.
local Hero = require("hero")
local satchel = require("satchel")
local story = require("story")

local WIDTH, HEIGHT = gfx.size()
local CREAM, YELLOW, INK = 0xfff4dc, 0xffcc48, 0x241c38
local NIGHT, DUSK = 0x3c4480, 0xffc8e8
local HEADING_TICKS = 120

---@param text string
---@param y number
---@param color integer
---@param size? integer
local function banner(text, y, color, size)
  gfx.text(text, WIDTH / 2, y, color, { align = "center", size = size, outline = size and 2 or 1, outline_color = INK })
end

---@param ambient? integer
local function draw_island(ambient)
  level.set_layer("water", { x = sys.tick() / 6, y = 3 * math.sin(sys.tick() / 50) })
  level.draw_back()
  world.draw()
  if ambient then gfx.apply_lights(ambient) end
  fx.draw()
end

---@return Entity
local function look_at_the_lighthouse()
  level.load("isle", "harbour")
  audio.reverb(false)
  assert(world.first(Hero)):remove()
  local lighthouse = assert(world.first("lighthouse"))
  world.camera({ x = lighthouse.x - 170, y = lighthouse.y - 10, lag = 0, bounded = false })
  return lighthouse
end

local function begin_anew()
  local warning = "A new game will take the place of the saved one."
  if not story.saved() or ui.say(warning, { choices = { "Keep the saved game", "Begin anew" } }) == 2 then
    world.go("island", story.beginning())
  end
end

local title = world.scene("title")

function title:enter()
  look_at_the_lighthouse()
  self.choices = story.saved() and { "Continue", "New game" } or { "New game" }
  audio.music("harbour", { fade = 30 })
end

function title:draw()
  draw_island(DUSK)
  gfx.text("Saltlight", 40, 28, YELLOW, { size = 80, outline = 3, outline_color = INK })
  local _, choice = ui.menu(self.choices, 40, 132, 160)
  if choice == "Continue" then world.go("island", story.saved()) end
  if choice == "New game" then world.run(begin_anew) end
  banner("Arrows walk    X talks    S opens the satchel", HEIGHT - 32, CREAM)
end

local island = world.scene("island")

---@param progress Progress
function island:enter(progress)
  story.now, satchel.is_open, self.area = progress, false, nil
  level.load("isle", progress.area)
  self.hero = world.first(Hero) or world.spawn(Hero)
  if progress.x then self.hero:resume_at(progress.x, progress.y) end
  if story.first_time("began") then ui.say("The sun is going down, and the lighthouse is still dark. The Keeper will know why.") end
end

function island:arrive()
  local has_travelled = self.area ~= nil
  self.area, self.arrived, self.veil = level.area(), sys.tick(), 1
  world.tween(self, 20, { veil = 0 })
  audio.reverb(self.area.name == "grotto" and { length = 120 })
  if has_travelled then story.save() end
end

function island:update()
  local _, area = level.name()
  if not self.area or area ~= self.area.name then self:arrive() end
  if not ui.busy() and (input.pressed("x") or satchel.is_open and input.pressed("b")) then
    satchel.is_open = not satchel.is_open
  end
  world.freeze(ui.busy() or satchel.is_open)
  audio.music(area, { fade = 45, low_pass = satchel.is_open and 600 or 20000 })
  test.watch("area", area)
  test.watch("hearts", story.now.hearts)
  test.watch("items", story.now.items)
end

function island:draw()
  local hero, ambient = self.hero, level.area().properties.ambient
  local x, y = world.to_screen(hero.x, hero.y - 12)
  if ambient then gfx.light(x, y, 170, 0xffd8a0) end
  draw_island(ambient)
  hero:draw_ghost()
  if hero.beside and not ui.busy() then
    x, y = world.to_screen(hero.beside.x, hero.beside.y - 72 + sys.tick() // 20 % 2 * 2)
    gfx.text("X", x, y, YELLOW, { align = "center", outline_color = INK })
  end
  for heart = 1, story.MOST_HEARTS do
    gfx.sprite("heart", heart * 26 - 14, 12, { frame = heart <= story.now.hearts and 1 or 2 })
  end
  if self.veil > 0 then gfx.rect(0, 0, WIDTH, HEIGHT, INK, { alpha = self.veil }) end
  if sys.tick() - self.arrived < HEADING_TICKS then banner(self.area.properties.title, 12, CREAM, 32) end
  if satchel.is_open then satchel.draw() end
end

local defeat = world.scene("defeat")

function defeat:enter()
  look_at_the_lighthouse()
  audio.stop_music({ fade = 20 })
  audio.play("defeat")
  test.watch("won", false)
end

function defeat:draw()
  draw_island(NIGHT)
  banner("The lamp stays dark", 40, CREAM, 48)
  local choice = ui.menu({ "Go back to the last save", "Give up" }, 40, 132, 240)
  if choice == 1 then world.go("island", story.saved() or story.beginning()) end
  if choice == 2 then world.go("title") end
end

local victory = world.scene("victory")

function victory:enter()
  self.lighthouse = look_at_the_lighthouse()
  self.lighthouse.frame = 2
  audio.music("harbour")
  audio.play("victory")
  test.watch("won", true)
  world.run(function()
    world.wait(150)
    ui.say("Far out in the dark a horn sounds twice, and the ferry turns for home.")
    world.go("title")
  end)
end

function victory:draw()
  local x, y = world.to_screen(self.lighthouse.x, self.lighthouse.y - 156)
  local turn = sys.tick() / 50
  gfx.light(x, y, 70, 0xffb040, { strength = 2 })
  gfx.light(x, y + 130, 300, 0xffd890)
  draw_island(NIGHT)
  ---@param angle number
  ---@return Vertex
  local function far(angle)
    return { x = x + 700 * math.cos(angle), y = y + 190 * math.sin(angle), color = 0xffe890, alpha = 0 }
  end
  local lamp = { x = x, y = y, color = 0xffe890, alpha = 0.8 }
  local back = turn + math.pi
  gfx.triangles({ lamp, far(turn - 0.2), far(turn + 0.2), lamp, far(back - 0.2), far(back + 0.2) }, { blend = "add" })
  gfx.text("The lamp is lit", 32, 32, YELLOW, { size = 48, outline = 2, outline_color = INK })
end
