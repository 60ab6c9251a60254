-- Uses a little of everything that a cartridge, a replay and a memory card can hold.
local saved = save.get("state", { runs = 0 })
test.watch("saved", saved)
save.set("state", { runs = saved.runs + 1, name = "Wick", list = { 0.5, true } })

local Walker = world.kind("walker", { image = "wick", animation = "run", shape = { w = 8, h = 16 }, gravity = 0.3 })

function Walker:update()
  self.vx = (input.down("right") and self.pace or 0) + input.stick()
  if input.pressed("a") then self.vy, self.voice = -3, audio.play("jump") end
  test.watch("walker", { x = self.x, y = self.y, loud = audio.playing(self.voice or 0) })
end

level.load("hill")
audio.music("tone")
fx.weather("snow")

function draw()
  gfx.clear(level.area().background)
  level.draw()
  world.draw()
  gfx.sprite("wick", 200, 20, { slice = "head", angle = sys.tick() / 9, scale = 3, tint = 0x80ffff })
  gfx.sprite("glow", input.mouse())
  gfx.circle(40, 120, math.random(30), 0xff8040, { blend = "screen", outline = 3 })
  gfx.view({ eye = { 3, 2, 9 }, fog = { 4, 30 } })
  gfx.mesh("crate", 2, 0, 0, { yaw = sys.tick() / 20, filter = "bilinear" })
  gfx.light(40, 20, 300, 0xffe0c0, { shadows = true })
  gfx.apply_lights(0x8080a0)
  fx.emit(160, 60, { color = 0xffe080, gravity = 0.05 })
  fx.draw()
  if ui.menu({ "One", "Two" }, 220, 160, 90) then audio.play("notes") end
  gfx.text("AVB", 8, 180, 0xffffff, { font = "kerned" })
  gfx.text("Tick " .. sys.tick() .. input.typed(), 8, 200, 0xffe98a, { outline = 1 })
end
