---Names what is above it.
---@param text string
---@param x number The middle.
---@param y number
return function(text, x, y)
  gfx.text(text, x, y, 0xffffff, { align = "center", outline = 1 })
end
