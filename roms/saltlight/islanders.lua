-- Who lives on the island. Each `talk` runs as a coroutine, so it waits at every line.
require("hero")
local story = require("story")

local SHELLS_WANTED = 3

local Islander = world.kind("islander", { extends = "figure", image = "islander", solid = true, group = "talker" })

---@param text string
---@param choices? string[]
---@return integer? choice
function Islander:say(text, choices)
  return ui.say(text, { name = self.name, choices = choices, portrait = self.image, frame = self.frame })
end

local Keeper = world.kind("keeper", { extends = Islander, name = "Keeper", frame = 1 })

function Keeper:talk()
  local has_oil, has_lens = story.count("oil") > 0, story.count("lens") > 0
  if has_oil and has_lens then
    if self:say("Oil and lens both! Will you light it yourself?", { "Light the lamp", "Not yet" }) == 1 then world.go("victory") end
  elseif story.first_time("met the keeper") then
    self:say("The ferry is due at nightfall, and I have nothing to light her in with.")
    self:say("The lamp is dry, and the crabs have carried off my lens. Ask the Fisher on the pier about oil.")
  elseif not has_oil then
    self:say("No oil, no flame. The Fisher always has a flask or two.")
  else
    self:say("Now the lens. The crabs keep their loot in the grotto, and the Hermit in the grove keeps its key.")
  end
end

local Fisher = world.kind("fisher", { extends = Islander, name = "Fisher", frame = 2 })

function Fisher:talk()
  if story.spend("net") then
    self:say("My net! And only the one owl in it. Here, take my best oil.")
    story.now.done["returned the net"] = true
    story.give("oil")
    story.save()
  elseif story.now.done["returned the net"] then
    self:say("Crabs are quick, but they give up soon. Keep walking and they will lose heart.")
  else
    self:say("Oil? I will trade you. The gale took my net, and dropped it among the ruins in the grove.")
    self:say("Follow the paving up the hill, and over the bridge.")
  end
end

local Hermit = world.kind("hermit", { extends = Islander, name = "Hermit", frame = 3 })

function Hermit:talk()
  if story.now.done["paid the hermit"] then
    self:say("The shells say: fair, with crabs later.")
  elseif story.count("shell") < SHELLS_WANTED then
    self:say("The key to the grotto? It costs three moon shells. Two lie on the harbour's beaches, and one is hiding here.")
  elseif self:say("Three moon shells! Will you part with them?", { "Take them", "They are mine" }) == 1 then
    story.spend("shell", SHELLS_WANTED)
    story.now.done["paid the hermit"] = true
    story.give("key")
    story.save()
    self:say("Then the key is yours. Take some berries down with you.")
  end
end

local NOTICE, LEASH = 110, 120
local STROLL, CHARGE = 0.6, 1.4

-- It paces about its home, and charges round the rocks at whoever comes near that.
local Crab = world.kind("crab", { extends = "figure", image = "crab", animation = "scuttle", offset_y = -6, age = 0 })

function Crab:spawn()
  self.home = { x = self.x, y = self.y }
end

function Crab:update()
  self.age = self.age + 1
  local hero, distance = world.nearest(self.x, self.y, "hero")
  local goal, speed = { x = self.home.x + 40 * math.sin(self.age / 70 + self.id), y = self.home.y }, STROLL
  if hero and distance < NOTICE and math.abs(hero.x - self.home.x) + 2 * math.abs(hero.y - self.home.y) < LEASH then
    local path = level.path(self.x, self.y, hero.x, hero.y, { radius = 8, range = 2 * NOTICE })
    goal, speed = path and path[1] or hero, CHARGE
  end
  local angle = math.atan(2 * (goal.y - self.y), goal.x - self.x)
  self.vx, self.vy = speed * math.cos(angle), speed * math.sin(angle) / 2
end

---@param other Entity
---@param hit Hit
function Crab:collide(other, hit)
  if not other:is("hero") then return end
  other:suffer(hit)
  self.pause = 30
end
