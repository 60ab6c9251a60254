-- Sunspear: one or two pilots fly out over the sea, to bring down the machine that holds back the dawn.
require("scenes")

function init()
  ui.skin({ panel = 0x141a38, border = 0x40d8f0, focus = 0x26386a, move_sound = "blip", choose_sound = "star" })
  world.go("title")
end
