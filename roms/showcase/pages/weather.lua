local label = require("label")

local KINDS = { "rain", "snow", "fog" }

---@type Page
return {
  title = "Weather",
  update = function()
    for layer, kind in ipairs(KINDS) do
      fx.weather(kind, { strength = 0.7, layer = layer })
    end
  end,
  draw = function()
    gfx.sprite("wood", 0, 0)
    for layer, kind in ipairs(KINDS) do
      gfx.clip((layer - 1) * 214, 0, 212, 480)
      fx.draw(layer)
      label(kind, layer * 214 - 107, 412)
    end
    gfx.clip()
  end,
}
