-- Saltlight: the ferry is due at nightfall, and the lighthouse has neither oil nor lens.
require("islanders")
require("things")
require("scenes")

function init()
  ui.skin({ image = "panel", rich = true, focus = 0x54446c, move_sound = "tick", choose_sound = "tick" })
  world.go("title")
end
