-- All that a saved game holds. It is plain data, so the memory card takes it as it is.
local story = { MOST_HEARTS = 4 }

---@class Progress
---@field area string
---@field x number?
---@field y number?
---@field hearts integer
---@field items table<string, integer> How many of each are in the satchel.
---@field done table<string, true> What has happened, and what has been picked up.

---@return Progress
function story.beginning()
  return { area = "harbour", hearts = story.MOST_HEARTS, items = {}, done = {} }
end

story.now = story.beginning()

---@return Progress?
function story.saved()
  return save.get("progress")
end

function story.save()
  local hero, _, area = assert(world.first("hero")), level.name()
  story.now.area, story.now.x, story.now.y = assert(area), hero.x, hero.y
  save.set("progress", story.now)
end

---@param item string
---@return integer
function story.count(item)
  return story.now.items[item] or 0
end

---@param item string
function story.give(item)
  story.now.items[item] = story.count(item) + 1
  audio.play("found")
end

---Takes them out of the satchel, if there are that many.
---@param item string
---@param count? integer
---@return boolean
function story.spend(item, count)
  local left = story.count(item) - (count or 1)
  if left >= 0 then story.now.items[item] = left > 0 and left or nil end
  return left >= 0
end

---True only the first time that it is asked.
---@param event string
---@return boolean
function story.first_time(event)
  local is_first = not story.now.done[event]
  story.now.done[event] = true
  return is_first
end

return story
