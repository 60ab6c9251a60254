-- Shows and plays all that the cartridge holds.
local AREAS = {
  "a-plain", "b-left-down", "c-right-up", "d-isometric", "e-staggered-x", "f-staggered-y", "g-hexagonal-x", "h-hexagonal-y",
}
local voice
local cues = {
  [1] = function() audio.play("mono") end,
  [20] = function() audio.play("mono", { pitch = 0.37, pan = -0.5, volume = 0.8 }) end,
  [61] = function() voice = audio.play("stereo", { loop = true }) end,
  [90] = function() audio.set(voice, { pitch = 2.5, pan = 1, volume = 0.4, fade = 10 }) end,
  [110] = function() audio.stop(voice, { fade = 5 }) end,
  [121] = function() audio.music("duet") end,
  [300] = function() audio.music("solo", { fade = 20 }) end,
  [400] = function() audio.stop_music({ fade = 10 }) end,
}

function update()
  if cues[sys.tick()] then cues[sys.tick()]() end
end

function draw()
  gfx.clear(0x404040)
  level.load("maps")
  if sys.tick() == 50 then audio.play("own") end
  for index, name in ipairs(AREAS) do
    level.enter(name)
    gfx.camera(index == 1 and -4 or -4 - (index - 2) % 4 * 80, index == 1 and -4 or -90 - (index - 2) // 4 * 40)
    level.draw()
    test.watch(name, { area = level.area(), layers = level.layers(), objects = level.objects() })
  end
  test.watch("tile", level.tile_info(2))
  test.watch("notes", require("levels.maps.notes"))
  gfx.camera()
  gfx.sprite("own", 300, 200)
  level.load("grid")
  gfx.camera(-244, -130)
  level.draw()
  world.debug()
  test.watch("grid", { area = level.area(), cell = level.cell("Ground", 1, 0) })
  gfx.camera()
  for index, name in ipairs({ "four", "eight", "rgb565", "argb1555", "argb4444", "timed" }) do
    gfx.sprite(name, index * 24 - 20, 180)
  end
  gfx.sprite("four", 150, 180, { animation = "spin" })
  gfx.sprite("four", 160, 180, { animation = "fall" })
  gfx.nine_slice("four", 175, 180, 20, 16, { slice = "box" })
  gfx.text("AVAV", 4, 210, 0xffffff, { font = "kerned" })
  gfx.view({ eye = { 0, 0, 30 } })
  gfx.mesh("pair", 12, -12, 0, { scale = 2, lit = false })
end
