-- `ui.field`: a line of text, from the keyboard, or from a pad through keys on the screen.
local kit, refuse = ...
local gfx, input, ui, tick = gfx, input, ui, sys.tick
local ipairs, type = ipairs, type
local max, min, length, offset = math.max, math.min, utf8.len, utf8.offset
local skin, row_height, sound = kit.skin, kit.row_height, kit.sound

local WIDTH, HEIGHT = gfx.size()
local LETTERS = { "1234567890", "ABCDEFGHIJ", "KLMNOPQRST", "UVWXYZ-'.!" }
local COMMANDS = { "Shift", "Space", "Erase", "Done" }
local COLUMNS = #LETTERS[1]
local BUTTONS = { "up", "down", "left", "right", "a", "b", "x", "y", "start" }
local REPEAT_DELAY, REPEAT_PERIOD = 24, 3

-- The keys on the screen, while they show: which has the cursor, and the latest tick of their field.
local keyboard = nil

-- Letters of the real keyboard are also the pad's buttons. Those do not count until all have been let go.
local is_typing, erasing_since = false, 0

---Whatever the skin says, a player's text has no tags.
---@param align? string
---@return TextOptions
local function plain(align)
  local options = kit.style(align)
  options.rich = nil
  return options
end

---@param text string
---@return string
local function shortened(text)
  return text:sub(1, (offset(text, -1) or 1) - 1)
end

---@return boolean
local function is_pad_held()
  for _, button in ipairs(BUTTONS) do
    if input.down(button, skin.player) then return true end
  end
  return false
end

---@param text string
---@return string
local function take_typing(text)
  is_typing = input.typed() ~= "" or is_typing and is_pad_held()
  if input.key_pressed("backspace") then erasing_since = tick() end
  local held = tick() - erasing_since
  if input.key_down("backspace") and (held == 0 or held >= REPEAT_DELAY and held % REPEAT_PERIOD == 0) then text = shortened(text) end
  return text .. input.typed()
end

---@param row integer
---@param column integer
---@return string
local function key_at(row, column)
  if not LETTERS[row] then return COMMANDS[(column - 1) * #COMMANDS // COLUMNS + 1] end
  local letter = LETTERS[row]:sub(column, column)
  return keyboard.is_lower and letter:lower() or letter
end

local function move_cursor()
  local across = (kit.repeats("right") and 1 or 0) - (kit.repeats("left") and 1 or 0)
  local down = (kit.repeats("down") and 1 or 0) - (kit.repeats("up") and 1 or 0)
  local before = key_at(keyboard.row, keyboard.column)
  keyboard.row = (keyboard.row + down - 1) % (#LETTERS + 1) + 1
  repeat keyboard.column = (keyboard.column + across - 1) % COLUMNS + 1
  until across == 0 or key_at(keyboard.row, keyboard.column) ~= before
  if across ~= 0 or down ~= 0 then sound(skin.move_sound) end
end

---@param text string
---@return string text
---@return boolean is_done
local function take_pad(text)
  move_cursor()
  local key = input.pressed("a", skin.player) and key_at(keyboard.row, keyboard.column) or input.pressed("b", skin.player) and "Erase"
  if key then sound(skin.choose_sound) end
  if key == "Shift" then keyboard.is_lower = not keyboard.is_lower end
  if key == "Erase" then return shortened(text), false end
  return text .. (key == "Space" and " " or key and #key == 1 and key or ""), key == "Done"
end

local OPTIONS = { limit = true, hint = true }

function ui.field(text, x, y, w, options)
  kit.check_place("ui.field", x, y, w)
  if type(text) ~= "string" or not length(text) then refuse("ui.field: argument 1 must be a string in UTF-8") end
  options = kit.checked("ui.field", options, OPTIONS)
  local limit = options.limit or 32
  if type(limit) ~= "number" then refuse("ui.field: the limit must be a number of characters") end
  local is_live = kit.widget("field", x, y, w)
  local before, is_done = text, false
  if is_live then
    text = take_typing(text)
    if is_typing then
      keyboard = nil
    elseif keyboard then
      text, is_done = take_pad(text)
    elseif input.pressed("a", skin.player) then
      keyboard = { row = 2, column = 1 }
    end
    is_done = is_done or input.pressed("start", skin.player) and not is_typing or input.key_pressed("enter")
    if is_done then keyboard = nil end
    if keyboard then keyboard.tick, keyboard.field_y = tick(), y end
    kit.holds_focus = is_typing or keyboard ~= nil
    if length(text) > limit and #text > #before then text = before end
  end

  -- A text that is too long for the field shows its end.
  local pad, shown = skin.padding, text
  while shown ~= "" and gfx.measure(shown, plain()) > w - 3 * pad do shown = shown:sub((offset(shown, 2))) end
  gfx.rect(x, y, w, row_height(), is_live and skin.accent or skin.dim, { outline = 1 })
  local width = gfx.text(shown, x + pad, y + pad // 2, skin.text, plain())
  if text == "" and options.hint then gfx.text(options.hint, x + pad + 2, y + pad // 2, skin.dim, kit.style()) end
  if is_live and tick() % 40 < 24 then gfx.rect(x + pad + width, y + pad // 2, 1, row_height() - pad, skin.accent) end
  return text, is_done
end

---Over all else, and clear of its field.
function kit.draw_keyboard()
  keyboard = keyboard and keyboard.tick == tick() and keyboard or nil
  if not keyboard then return end
  local pad, line = skin.padding, row_height()
  local side = min(max(line, gfx.measure("Space", plain()) // 2), (WIDTH - 2 * pad) // COLUMNS)
  local width, height = COLUMNS * side + 2 * pad, (#LETTERS + 1) * line + 2 * pad
  local left = (WIDTH - width) // 2
  local top = keyboard.field_y + line <= HEIGHT - height - pad and HEIGHT - height - pad or pad
  gfx.camera()
  gfx.clip()
  ui.panel(left, top, width, height)
  local chosen = key_at(keyboard.row, keyboard.column)
  for row = 1, #LETTERS + 1 do
    local keys = LETTERS[row] and COLUMNS or #COMMANDS
    local key_width = COLUMNS * side // keys
    for index = 1, keys do
      local key = LETTERS[row] and key_at(row, index) or COMMANDS[index]
      local x, y = left + pad + (index - 1) * key_width, top + pad + (row - 1) * line
      if key == chosen then gfx.rect(x, y, key_width, line, skin.focus) end
      gfx.text(key, x + key_width // 2, y + pad // 2, key == chosen and skin.accent or skin.text, plain("center"))
    end
  end
end
