local STORY = "Wick carried the light through the wood, over the brook, and up to the beacon."

---@type Page
return {
  title = "Text",
  draw = function(time)
    gfx.text("Dreamtick", 320, 24, 0xffe98a, { size = 64, align = "center", outline = 4, outline_color = 0x9a2a4a })
    local width = 160 + 24 * math.sin(time / 40) // 1
    for index, align in ipairs({ "left", "center", "right" }) do
      local x, style = index * 204 - 180, { width = width, align = align }
      local _, height = gfx.measure(STORY, style)
      gfx.rect(x - 4, 128, width + 8, height + 8, 0x2b215c)
      gfx.text(STORY, x, 132, 0xffffff, style)
    end
    gfx.text("À bientôt, señor! Grüße, 12½ °C", 24, 270, 0x6fe3e1, { size = 32 })
    local x = 24
    for size = 12, 60, 8 do
      x = x + gfx.text("Aa", x, 400 - size, 0xb79cf2, { size = size }) + 24
    end
  end,
}
