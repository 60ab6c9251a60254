-- Panels, buttons and dialogue. All that it needs is captured now, so a game may reuse any global's name.
local refuse, check_sound, can_wait, follows_unicode = ...
local gfx, input, play, scene, wait, tick = gfx, input, audio.play, world.scene, world.wait, sys.tick
local ipairs, pairs, tostring, type = ipairs, pairs, tostring, type
local concat, floor, max, min, remove, unpack = table.concat, math.floor, math.max, math.min, table.remove, table.unpack
local length, offset = utf8.len, utf8.offset

local WIDTH, HEIGHT = gfx.size()
local REPEAT_DELAY, REPEAT_PERIOD = 20, 5 -- ticks for which a direction is held before it repeats, and between repeats
local DIALOGUE_LINES, MOST_CHOICES, MOST_WAITING, LONGEST_WORD = 3, 8, 256, 24

local ui = {}
_ENV.ui = ui

local skin = {
  image = false,
  panel = 0x1e1b3c,
  border = 0x6a64b0,
  text = 0xf0eeff,
  dim = 0x7d79a8,
  accent = 0xffd866,
  focus = 0x3d3878,
  font = false,
  size = false,
  padding = WIDTH // 80,
  letters_per_tick = 1,
  move_sound = false,
  choose_sound = false,
  player = 1,
}

---@param name string
---@param options? table
---@param known table<string, any>
---@return table
local function checked(name, options, known)
  if options ~= nil and type(options) ~= "table" then refuse(name .. ": the options must be a table") end
  for key in pairs(options or known) do
    if known[key] == nil then refuse(name, tostring(key), known) end
  end
  return options or {}
end

---@param name string
---@param x any
---@param y any
---@param w any
local function check_place(name, x, y, w)
  if type(x) ~= "number" or type(y) ~= "number" or type(w) ~= "number" then refuse(name .. ": x, y and w must be numbers") end
end

---@param align? string
---@param width? number
---@return TextOptions
local function style(align, width)
  return { font = skin.font or nil, size = skin.size or nil, align = align, width = width }
end

---@return integer
local function row_height()
  local _, height = gfx.measure("", style())
  return height + skin.padding
end

-- The parts of a skin that can be false. Each function raises an error if it is given something of no use.
local OPTIONAL = {
  image = function(image) return type(image) ~= "string" or gfx.image(image) end,
  font = function(font) gfx.measure("", { font = font }) end,
  size = function(size) gfx.measure("", { size = size }) end,
  move_sound = check_sound,
  choose_sound = check_sound,
}

function ui.skin(changes)
  for key, value in pairs(checked("ui.skin", changes or {}, skin)) do
    if not OPTIONAL[key] then
      if type(value) ~= "number" or not (value > 0 or value == 0 and key ~= "letters_per_tick") then
        refuse("ui.skin: " .. key .. " must be a positive number, not " .. tostring(value))
      end
    elseif value then
      OPTIONAL[key](value)
    end
    skin[key] = value
  end
  input.direction(skin.player)
end

function ui.panel(x, y, w, h)
  check_place("ui.panel", x, y, w)
  if skin.image then return gfx.nine_slice(skin.image, x, y, w, h) end
  gfx.rect(x, y, w, h, skin.panel)
  gfx.rect(x, y, w, h, skin.border, { outline = WIDTH // 320 })
end

local LABEL_OPTIONS = { align = true, width = true, color = true }

function ui.label(text, x, y, options)
  options = checked("ui.label", options, LABEL_OPTIONS)
  return gfx.text(text, x, y, options.color or skin.text, style(options.align, options.width))
end

-- Focus --------------------------------------------------------------------------------------------------------------

-- Widgets are known by their order within a tick. When the first is another than before, so is the whole screen.
local focus, count, first, shown_first, is_fresh = 1, 0, nil, nil, false
local held_since, mouse_x, mouse_y = {}, 0, 0
local dialogues, is_in_dialogue = {}, false

---@param button Button
---@return boolean
local function repeats(button)
  local x, y = input.direction(skin.player)
  local lean = button == "left" and -x or button == "right" and x or button == "up" and -y or y
  held_since[button] = lean > 0.5 and (held_since[button] or tick()) or nil
  local held = held_since[button] and tick() - held_since[button]
  return held == 0 or (held ~= nil and held >= REPEAT_DELAY and held % REPEAT_PERIOD == 0)
end

---@param name string|false
local function sound(name)
  if name then play(name) end
end

---Takes the next place in the order of focus, and draws the widget's background.
---@param text string
---@param x number
---@param y number
---@param w number
---@return boolean is_live Whether it has the focus, and takes input.
---@return boolean is_under_mouse
local function widget(text, x, y, w)
  if dialogues[1] and not is_in_dialogue then return false, false end
  count = count + 1
  if count == 1 then
    first = tostring(text) .. tostring(scene())
    is_fresh = first ~= shown_first
    focus = is_fresh and 1 or focus
  end
  local at_x, at_y = input.mouse()
  local is_under_mouse = at_x >= x and at_x < x + w and at_y >= y and at_y < y + row_height()
  if is_under_mouse and (at_x ~= mouse_x or at_y ~= mouse_y or input.mouse_pressed()) then focus = count end
  if focus == count then gfx.rect(x, y, w, row_height(), skin.focus) end
  return focus == count and not is_fresh, is_under_mouse
end

local function move_focus()
  if count > 0 then
    local step = (repeats("down") and 1 or 0) - (repeats("up") and 1 or 0)
    if step ~= 0 and not is_fresh then
      focus = (focus + step - 1) % count + 1
      sound(skin.move_sound)
    end
    focus = min(focus, count)
    mouse_x, mouse_y = input.mouse()
  end
  count, first, shown_first = 0, nil, first
end

-- Widgets ------------------------------------------------------------------------------------------------------------

function ui.button(text, x, y, w)
  check_place("ui.button", x, y, w)
  local is_live, is_under_mouse = widget(text, x, y, w)
  gfx.text(text, x + w // 2, y + skin.padding // 2, is_live and skin.accent or skin.text, style("center"))
  local is_pressed = input.pressed("a", skin.player) or input.pressed("start", skin.player)
  local is_chosen = is_live and (is_pressed or (is_under_mouse and input.mouse_pressed()))
  if is_chosen then sound(skin.choose_sound) end
  return is_chosen
end

local SLIDER_OPTIONS = { min = true, max = true, step = true }

function ui.slider(text, value, x, y, w, options)
  check_place("ui.slider", x, y, w)
  options = checked("ui.slider", options, SLIDER_OPTIONS)
  local least, most = options.min or 0, options.max or 1
  local step = options.step or (most - least) / 10
  if type(value) ~= "number" then refuse("ui.slider: argument 2, the value, must be a number, not " .. type(value)) end
  if not (least < most) then refuse("ui.slider: the max, " .. most .. ", must be above the min, " .. least) end
  if not (step > 0) then refuse("ui.slider: the step must be above 0, not " .. step) end
  local is_live, is_under_mouse = widget(text, x, y, w)
  local left, width, middle = x + w // 2, w // 2 - 2 * skin.padding, y + row_height() // 2
  if is_live then
    local steps = (value - least) / step + (repeats("right") and 1 or 0) - (repeats("left") and 1 or 0)
    if is_under_mouse and input.mouse_down() and input.mouse() >= left - skin.padding then
      steps = (input.mouse() - left) / width * (most - least) / step
    end
    local before = value
    if steps ~= (value - least) / step then value = max(least, min(most, least + floor(steps + 0.5) * step)) end
    if value ~= before then sound(skin.move_sound) end
  end
  local color, filled = is_live and skin.accent or skin.text, width * max(0, min(1, (value - least) / (most - least)))
  gfx.text(text, x + skin.padding, y + skin.padding // 2, color, style())
  gfx.rect(left, middle - 1, width, 2, skin.dim)
  gfx.rect(left, middle - 1, filled, 2, color)
  gfx.rect(left + filled - skin.padding // 2, middle - skin.padding, skin.padding, 2 * skin.padding, color)
  return value
end

---@param items string[]
---@return integer
local function menu_height(items)
  return #items * row_height() + 2 * skin.padding
end

function ui.menu(items, x, y, w)
  if type(items) ~= "table" then refuse("ui.menu: argument 1 must be a list of texts") end
  check_place("ui.menu", x, y, w)
  local chosen = nil
  ui.panel(x, y, w, menu_height(items))
  for index, text in ipairs(items) do
    local top = y + skin.padding + (index - 1) * row_height()
    chosen = ui.button(text, x + skin.padding, top, w - 2 * skin.padding) and index or chosen
  end
  return chosen, items[chosen]
end

-- Dialogue -----------------------------------------------------------------------------------------------------------

local SAY_OPTIONS = { name = true, choices = true }

---Moves as many lines as fit the box to `text`. `rest` is then the number of the next line, if there is one.
---@param dialogue table
local function turn_page_by_lines(dialogue)
  local lines = dialogue.lines or gfx.wrap(dialogue.whole, style(nil, WIDTH - 8 * skin.padding))
  local first = dialogue.lines and dialogue.rest or 1
  local last = min(first + DIALOGUE_LINES - 1, #lines)
  local after = last + 1
  while lines[after] and not lines[after]:find("%S") do after = after + 1 end
  dialogue.lines, dialogue.rest = lines, lines[after] and after
  dialogue.text, dialogue.letters = concat(lines, "\n", first, last), 0
end

---Moves as many words as fit the box from `rest` to `text`.
---@param dialogue table
local function turn_page_by_words(dialogue)
  local options, room = style(nil, WIDTH - 8 * skin.padding), DIALOGUE_LINES * (row_height() - skin.padding)
  local rest, fits = dialogue.rest, nil
  -- A word that is longer than a line is taken some letters at a time.
  for start, after in rest:gmatch("()%S+()") do
    local cut = start
    while cut < after do
      cut = min(after, offset(rest, LONGEST_WORD + 1, cut) or after)
      local _, height = gfx.measure(rest:sub(1, cut - 1), options)
      if fits and height > room then
        dialogue.text, dialogue.rest, dialogue.letters = rest:sub(1, fits - 1), rest:match("^%s*(.*)", fits), 0
        return
      end
      fits = cut
    end
  end
  dialogue.text, dialogue.rest, dialogue.letters = rest, nil, 0
end

local turn_page = follows_unicode and turn_page_by_lines or turn_page_by_words

function ui.say(text, options)
  text = type(text) == "number" and tostring(text) or text
  if type(text) ~= "string" or not length(text) then refuse("ui.say: argument 1 must be a string in UTF-8") end
  options = checked("ui.say", options, SAY_OPTIONS)
  local choices = type(options.choices) == "table" and options.choices[1] and { unpack(options.choices) } or nil
  if options.choices and not (choices and #choices <= MOST_CHOICES) then
    refuse("ui.say: choices must be a list of 1 to " .. MOST_CHOICES .. " texts")
  elseif choices and not can_wait() then
    refuse("ui.say: it has to wait for a choice, so call it in a function that world.run or entity:run starts")
  elseif #dialogues == MOST_WAITING then
    refuse("ui.say: " .. MOST_WAITING .. " boxes are waiting already. Check ui.busy() before saying more")
  end
  for _, other in ipairs(can_wait() and {} or dialogues) do
    if other.whole == text and other.name == options.name and other.scene == scene() then return end
  end
  local dialogue = { whole = text, rest = text, name = options.name, choices = choices, scene = scene() }
  dialogues[#dialogues + 1] = dialogue
  while can_wait() and not dialogue.is_over do wait() end
  return dialogue.choice
end

function ui.busy()
  return dialogues[1] ~= nil
end

---Draws the first part of a text, broken into lines as the whole will be.
---@param dialogue table
---@param x number
---@param y number
---@param width number
local function draw_words(dialogue, x, y, width)
  local cut = offset(dialogue.text, floor(dialogue.letters) + 1) or #dialogue.text + 1
  local shown, options = dialogue.text:sub(1, cut - 1), style(nil, width)
  local before, start = shown:match("^(.*) (%S*)$")
  if before and not dialogue.lines then
    local _, so_far = gfx.measure(before, options)
    local _, with_word = gfx.measure(shown .. dialogue.text:match("^%S*", cut), options)
    shown = with_word > so_far and before .. "\n" .. start or shown
  end
  gfx.text(shown, x, y, skin.text, options)
end

---@param dialogue table
local function run_dialogue(dialogue)
  if not dialogue.text then turn_page(dialogue) end
  local pad, all = skin.padding, length(dialogue.text)
  local left, width = 2 * pad, WIDTH - 4 * pad
  local height = DIALOGUE_LINES * (row_height() - pad) + 4 * pad
  local top = HEIGHT - 2 * pad - height
  ui.panel(left, top, width, height)
  if dialogue.name then
    ui.panel(left, top - row_height() - pad, gfx.measure(dialogue.name, style()) + 4 * pad, row_height() + pad)
    gfx.text(dialogue.name, left + 2 * pad, top - row_height(), skin.accent, style())
  end
  draw_words(dialogue, left + 2 * pad, top + 2 * pad, width - 4 * pad)

  -- The press that opened it does not count.
  local is_pressed = dialogue.letters > 0 and (input.pressed("a", skin.player) or input.mouse_pressed())
  if dialogue.letters < all or dialogue.letters == 0 then
    dialogue.letters = is_pressed and all or dialogue.letters + skin.letters_per_tick
  elseif dialogue.choices and not dialogue.rest then
    local widest = 0
    for _, choice in ipairs(dialogue.choices) do widest = max(widest, (gfx.measure(choice, style()))) end
    widest = widest + 6 * pad
    dialogue.choice = ui.menu(dialogue.choices, left + width - widest, top - menu_height(dialogue.choices), widest)
    dialogue.is_over = dialogue.choice ~= nil
  else
    local x, y = left + width - 3 * pad, top + height - 2.5 * pad + tick() // 20 % 2
    gfx.triangle(x - pad, y, x + pad, y, x, y + pad, skin.accent)
    if not is_pressed then return end
    sound(skin.choose_sound)
    dialogue.is_over, dialogue.text = not dialogue.rest, nil
  end
end

return function()
  while dialogues[1] and (dialogues[1].is_over or dialogues[1].scene ~= scene()) do
    remove(dialogues, 1).is_over = true
  end
  if dialogues[1] then
    gfx.camera()
    gfx.clip()
    gfx.palette()
    is_in_dialogue = true
    run_dialogue(dialogues[1])
    is_in_dialogue = false
  end
  move_focus()
  return dialogues[1] ~= nil
end
