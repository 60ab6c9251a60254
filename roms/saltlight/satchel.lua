-- What can be carried, and the screen that shows it.
local story = require("story")

local satchel = { is_open = false }

---@type { name: string, title: string, about: string }[] In the order of the frames of sprites/item.png.
local ITEMS = {
  { name = "net", title = "Fishing net", about = "Hardly torn at all. The Fisher will want it." },
  { name = "oil", title = "Lamp oil", about = "Enough for one long night." },
  { name = "shell", title = "Moon shell", about = "The Hermit listens to the weather in these." },
  { name = "lens", title = "Great lens", about = "It has small claw marks round the rim." },
  { name = "key", title = "Brass key", about = "It opens the grotto, at the top of the grove." },
  { name = "berries", title = "Berries", about = "Choose them to eat, and win back two hearts." },
}

---@param name string
---@return integer frame
---@return string title
function satchel.describe(name)
  for frame, item in ipairs(ITEMS) do
    if item.name == name then return frame, item.title end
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
  for frame, item in ipairs(ITEMS) do
    local count = story.count(item.name)
    if count > 0 then
      if ui.button(count > 1 and item.title .. " x" .. count or item.title, LEFT + 12, y, WIDTH - 24) then
        if item.name == "berries" then eat() else ui.say(item.about) end
      end
      gfx.sprite("item", LEFT + 16, y, { frame = frame })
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
