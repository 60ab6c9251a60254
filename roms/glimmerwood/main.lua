-- Glimmerwood: carry the light through the wood, and kindle the beacon at its end.
require("wick")
require("creatures")
require("scenery")
require("scenes")

function init()
  world.go("title")
end
