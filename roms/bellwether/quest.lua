-- How far the player has come.
local quest = { ALL_BELLS = 5, MOST_HEARTS = 3 }

local CLOVERS_FOR_A_HEART = 15

function quest.begin()
  quest.bells, quest.clovers, quest.hearts = 0, 0, quest.MOST_HEARTS
  quest.all_clovers = world.count("clover")
end

function quest.add_clover()
  quest.clovers = quest.clovers + 1
  if quest.clovers % CLOVERS_FOR_A_HEART == 0 and quest.hearts < quest.MOST_HEARTS then
    quest.hearts = quest.hearts + 1
    audio.play("heart")
  end
end

---Shows a line at the foot of the screen for a while.
---@param text string
function quest.tell(text)
  quest.news, quest.news_ends = text, sys.tick() + 150
end

return quest
