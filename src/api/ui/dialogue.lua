-- `ui.say`, and the end of each tick. All that it needs is captured now, so a game may reuse any global's name.
local kit, refuse, can_wait, follows_unicode, choices_scroll = ...
local gfx, input, ui, scene, wait, tick = gfx, input, ui, world.scene, world.wait, sys.tick
local ipairs, select, tostring, type = ipairs, select, tostring, type
local concat, floor, max, min, remove, unpack = table.concat, math.floor, math.max, math.min, table.remove, table.unpack
local length, offset = utf8.len, utf8.offset
local skin, checked, style, row_height, sound = kit.skin, kit.checked, kit.style, kit.row_height, kit.sound

local WIDTH, HEIGHT = gfx.size()
local DIALOGUE_LINES, MOST_CHOICES, MOST_WAITING, LONGEST_WORD = 3, 8, 256, 24

local dialogues = {}

local SAY_OPTIONS = { name = true, choices = true, portrait = true, frame = true }

---The room that a portrait takes from the words.
---@param dialogue table
---@return integer
local function indent(dialogue)
  return dialogue.portrait and dialogue.portrait.width + 2 * skin.padding or 0
end

---Moves as many lines as fit the box to `text`. `rest` is then the number of the next line, if there is one.
---@param dialogue table
local function turn_page_by_lines(dialogue)
  local lines = dialogue.lines or gfx.wrap(dialogue.whole, style(nil, WIDTH - 8 * skin.padding - indent(dialogue)))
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
  local options, room = style(nil, WIDTH - 8 * skin.padding - indent(dialogue)), DIALOGUE_LINES * (row_height() - skin.padding)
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
  -- A wrong tag or portrait is an error now, at the line that has it.
  if skin.rich then gfx.measure(text, style()) end
  if options.portrait then
    gfx.read(options.portrait, 0, 0, options.frame)
    dialogue.portrait = type(options.portrait) == "string" and gfx.image(options.portrait) or options.portrait
    dialogue.frame = options.frame
  end
  dialogues[#dialogues + 1] = dialogue
  kit.is_covered = true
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
  if skin.rich then
    local options = style()
    options.letters = dialogue.letters
    return gfx.text(dialogue.text, x, y, skin.text, options)
  end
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
  local turn_page = (follows_unicode or skin.rich) and turn_page_by_lines or turn_page_by_words
  if not dialogue.text then turn_page(dialogue) end
  local pad, all = skin.padding, skin.rich and select(3, gfx.measure(dialogue.text, style())) or length(dialogue.text)
  local left, width = 2 * pad, WIDTH - 4 * pad
  local portrait = dialogue.portrait
  local height = max(DIALOGUE_LINES * (row_height() - pad) + 4 * pad, portrait and portrait.height + 2 * pad or 0)
  local top = HEIGHT - 2 * pad - height
  ui.panel(left, top, width, height)
  if dialogue.name then
    ui.panel(left, top - row_height() - pad, gfx.measure(dialogue.name, style()) + 4 * pad, row_height() + pad)
    gfx.text(dialogue.name, left + 2 * pad, top - row_height(), skin.accent, style())
  end
  if portrait then gfx.sprite(portrait, left + 2 * pad, top + (height - portrait.height) // 2, { frame = dialogue.frame }) end
  draw_words(dialogue, left + 2 * pad + indent(dialogue), top + 2 * pad, width - 4 * pad - indent(dialogue))

  -- The press that opened it does not count.
  local is_pressed = dialogue.letters > 0 and (input.pressed("a", skin.player) or input.mouse_pressed())
  if dialogue.letters < all or dialogue.letters == 0 then
    dialogue.letters = is_pressed and all or dialogue.letters + skin.letters_per_tick
  elseif dialogue.choices and not dialogue.rest then
    local widest = 0
    for _, choice in ipairs(dialogue.choices) do widest = max(widest, (gfx.measure(choice, style()))) end
    widest = widest + 6 * pad
    local rows = min(#dialogue.choices, choices_scroll and max(1, (top - 2 * pad) // row_height()) or MOST_CHOICES)
    dialogue.choice = ui.menu(dialogue.choices, left + width - widest, top - kit.menu_height(rows), widest, { rows = rows })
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
  kit.is_covered = false
  if dialogues[1] then
    gfx.camera()
    gfx.clip()
    gfx.palette()
    run_dialogue(dialogues[1])
  else
    kit.draw_keyboard()
  end
  kit.move_focus()
  kit.is_covered = dialogues[1] ~= nil
  return kit.is_covered
end
