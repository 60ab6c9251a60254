-- Bellwether: a young ram gathers an island's five bells, and rings them from its tower.
require("creatures")
require("things")
require("scenes")

function init()
  ui.skin({ panel = 0x2a2044, border = 0xffcc30, focus = 0x584c80, move_sound = "step", choose_sound = "clover" })
  world.go("title")
end
