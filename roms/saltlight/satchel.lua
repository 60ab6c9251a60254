-- What can be carried, and the screen that shows it.
local story = require("story")

local satchel = { is_open = false }

---@alias Item { name: string, frame: integer, title: string, about: string }

---@type Item[]
local ITEMS = sys.data("items.csv")

---@param name string
---@return Item
function satchel.item(name)
  for _, item in ipairs(ITEMS) do
    if item.name == name then return item end
  end
  error("there is no item called " .. name)
end

local function eat()
  if story.now.hearts == story.MOST_HEARTS then return ui.say("Better to keep them until they are needed.") end
  story.spend("berries")
  story.now.hearts = math.min(story.now.hearts + 2, story.MOST_HEARTS)
  audio.play("found", { pitch = 0.75 })
end

local LEFT, TOP, WIDTH, ROW = 200, 56, 240, 28

function satchel.draw()
  local rows = 2
  for _ in pairs(story.now.items) do rows = rows + 1 end
  ui.panel(LEFT, TOP, WIDTH, rows * ROW + 48)
  ui.label("Satchel", LEFT + WIDTH / 2, TOP + 12, { align = "center", color = 0xffcc48 })
  local y = TOP + 36
  for _, item in ipairs(ITEMS) do
    local count = story.count(item.name)
    if count > 0 then
      if ui.button(count > 1 and item.title .. " x" .. count or item.title, LEFT + 12, y, WIDTH - 24) then
        if item.name == "berries" then eat() else ui.say(item.about) end
      end
      gfx.sprite("item", LEFT + 16, y, { frame = item.frame })
      y = y + ROW
    end
  end
  if ui.button("Save the game", LEFT + 12, y, WIDTH - 24) then
    story.save()
    ui.say("Saved.")
  end
  if ui.button("Close", LEFT + 12, y + ROW, WIDTH - 24) then satchel.is_open = false end
end

return satchel
