-- Showcase: each feature of the console on a page of its own. Left and right turn the page.

---@class Page
---@field title string
---@field update? fun(time: integer)
---@field leave? fun()
---@field is_busy? boolean While it needs left and right for itself.
---@field draw fun(time: integer)

local NAMES = {
  "blends", "colors", "sprites", "triangles", "meshes", "lights", "particles", "weather", "text",
  "animation", "distance", "glass", "campfire", "island",
  "canvases", "shapes", "meadow", "words", "shop", "sound",
}

---@type Page[]
local pages = {}
for index, name in ipairs(NAMES) do
  pages[index] = require("pages." .. name)
end

local number, time = 1, 0

function update()
  local step = (input.pressed("right") and 1 or 0) - (input.pressed("left") and 1 or 0)
  if step ~= 0 and not pages[number].is_busy then
    if pages[number].leave then pages[number].leave() end
    number, time = (number + step - 1) % #pages + 1, 0
    fx.clear()
    fx.weather()
  end
  time = time + 1
  if pages[number].update then pages[number].update(time) end
  test.watch("page", pages[number].title)
end

function draw()
  gfx.clear(0x17143a)
  pages[number].draw(time)
  gfx.rect(0, 448, 640, 32, 0x0c0a20)
  gfx.text(pages[number].title, 12, 456, 0xffe98a)
  gfx.text(("< %d of %d >"):format(number, #pages), 628, 456, 0x8f8ad0, { align = "right" })
end
