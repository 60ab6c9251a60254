-- What the lines of calls.txt work on. A size only has to be large enough that a loop which nobody pays for stands out.
local setups = {}

local function list(count, make)
  local items = {}
  for index = 1, count do items[index] = make(index) end
  return items
end

function setups.texts()
  LONG = ("a"):rep(1000):rep(200)
  LONG_TWIN = ("a"):rep(1000):rep(200)
  BY_LONG_KEY = { [LONG] = 1 }
  ZEROS = ("\0"):rep(4000)
  ZEROS_TWIN = ("\0"):rep(4000)
  NAME = ("n"):rep(1000)
  CONTROLS = ("\1"):rep(1000)
  DIGITS = ("7"):rep(4000)
  WORDS = ("some words "):rep(20)
  LINES = ("\n"):rep(1000)
  ACCENTS = ("é語"):rep(2000)
  TAGS = ("[color=ff0000]a[image=enemies/walk_199][/color] [["):rep(20)
  BRACKETS = ("("):rep(300)
  PACKING = ("i7"):rep(1000)
  SOURCE = ("do local a <const> = { b = 1.5, 'c' } x = function(...) return a.b + 1 end end "):rep(50)
  JUMPS = "return a" .. (" or a"):rep(500)

  function reader(text)
    return text:gmatch(".")
  end
end

function setups.tables()
  LIST = list(1000, function(index) return index * 7919 % 1000 end)
  BYTES = list(1000, function(index) return index % 256 end)
  FRACTIONS = list(100, function(index) return index / 7 end)
  RECORD = {}
  for index = 1, 600 do RECORD["key" .. index] = index end
  EMPTIED = table.create(5000, 5000)
  SCENE = "scene"
  world.scene(SCENE)
  ECHO = coroutine.create(function(...)
    while true do coroutine.yield(...) end
  end)

  function recurse(depth)
    if depth == 0 then error("deep") end
    return 1 + recurse(depth - 1)
  end

  function suspended(depth)
    local function descend(left)
      if left == 0 then coroutine.yield() end
      return 1 + descend(left - 1)
    end
    local thread = coroutine.create(descend)
    coroutine.resume(thread, depth)
    return thread
  end
end

-- Each key is held only by the entry before it, in an order that takes the collector many passes.
function setups.weak_keys()
  local keys = list(500, function() return {} end)
  for index = 2, #keys do
    local other = math.random(index)
    keys[index], keys[other] = keys[other], keys[index]
  end
  CHAIN = setmetatable({}, { __mode = "k" })
  for index = 2, #keys do CHAIN[keys[index - 1]] = keys[index] end
  FIRST_KEY = keys[1]
end

-- The call gets one tick, so it goes without a warm-up and is repeated often at once.
function setups.ending()
  ENDS_THE_GAME = true
end

function setups.card()
  for index = 1, 100 do save.set("slot" .. index, index) end
  save.set("record", RECORD)
end

function setups.sparks()
  for _, shape in ipairs({ "square", "circle", "streak" }) do
    fx.emit_3d(0, 0, 4.8, { count = 100, shape = shape, size = 1, life = 60000, speed = 1e-5 })
  end
end

function setups.drawing()
  SPRITES = list(2000, function() return 1 end)
  SWAPS = {}
  for index = 1, 16 do SWAPS[index * 0x080808] = index end
  -- Each triangle passes through the near plane and off the screen.
  VERTICES = { { x = -99, y = -99, z = 9 }, { x = 99, y = 0, z = -9, u = 999 }, { x = 0, y = 99, z = -9, v = 999 } }
  INDICES = list(300, function(index) return index % 3 + 1 end)
  POINTS = list(300, function(index) return { x = index, y = index % 3, z = 0, u = 1, v = 2, color = 3 } end)
  ZIGZAG = list(60, function(index) return { x = index * 10, y = index % 2 * 480 } end)
  JOINTS = list(64, function(index) return "joint_" .. 200 - index end)

  function prepare()
    -- A small clip keeps the display list from filling first.
    gfx.clip(300, 220, 40, 40)
    gfx.view({ fog = { 1, 20 } })
  end
end

function setups.canvases()
  CANVAS = gfx.canvas(200, 200)
  PIXELS = list(4000, function(index) return index end)
end

function setups.particles()
  for color = 1, 500 do fx.emit(320, 240, { count = 4, color = color, life = 999, image = "sheet", spin = 0.1 }) end
end

function setups.voices()
  for _ = 1, 64 do VOICE = audio.play("step_99", { loop = true }) end
end

function setups.map()
  level.load("castle")
end

function setups.meadow()
  level.make("meadow", 256, 256, { tileset = "sheet", tiles = { { solid = true }, { cost = 3 } } })
  for _ = 1, 2000 do level.set_cell("tiles", math.random(9, 120), math.random(9, 240), math.random(2)) end
end

function setups.zoomed()
  world.camera({ x = 128, y = 128, zoom = 1.5, angle = 1 })
end

function setups.crowd()
  GROUPS = list(60, function(index) return "group_" .. index end)
  SHAPES = list(32, function(index) return { w = 4, h = 4, x = index, angle = index } end)
  world.kind("loner")
  world.kind("kind_1", { shape = SHAPES, collides = GROUPS, image = "sheet", animation = "long", angle = 1 })
  for index = 2, 30 do world.kind("kind_" .. index, { extends = "kind_" .. index - 1 }) end
  for index = 1, 400 do Entity = world.spawn("kind_30", { x = index, y = index % 20, z = index * 7 % 31 }) end
  world.freeze(true)
end

function setups.pile()
  world.kind("crate", { shape = { w = 8, h = 8 }, solid = true, gravity = 0.3 })
  for _ = 1, 30 do world.spawn("crate") end
end

function setups.giant()
  world.spawn(world.kind("giant", { shape = { w = 200, h = 200 }, gravity = 1 }), { x = 128, y = 128, vx = 1 })
end

function setups.downs()
  level.load("downs")
end

function setups.bodies()
  space.kind("body", { shape = { radius = 0.5, h = 2 }, model = "fan", gravity = 0.01, step = 0.4, lamp = 9 })
  for index = 1, 100 do Body = world.spawn("body", { x = index % 10 / 9, y = 3, z = index / 99 }) end
  space.camera({ follow = Body })
  world.freeze(true)
end

function setups.walkers()
  local walker = space.kind("walker", { shape = { radius = 1, h = 3 }, gravity = 0.5, step = 1, solid = true })
  for index = 1, 8 do world.spawn(walker, { x = index, y = 2, ax = 0.2, az = 0.1 }).collide = type end
  world.spawn(space.kind("wheel", { model = "fan", shape = "model", solid = true, spin = 0.1 }))
end

return setups
