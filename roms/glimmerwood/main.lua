-- Glimmerwood: carry the light through the wood, over the ridge and under it, and kindle the three beacons.
require("wick")
require("creatures")
require("scenery")
require("storm")
require("scenes")

function init()
  world.go("title")
end
