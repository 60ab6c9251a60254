-- The skin, the focus, panels, buttons and menus. All that it needs is captured now, so a game may reuse any global's name.
local kit, refuse, check_sound, keeps_focus = ...
local gfx, input, play, scene, tick = gfx, input, audio.play, world.scene, sys.tick
local ipairs, pairs, tostring, type = ipairs, pairs, tostring, type
local floor, max, min = math.floor, math.max, math.min

local WIDTH = gfx.size()
local REPEAT_DELAY, REPEAT_PERIOD = 20, 5 -- ticks for which a direction is held before it repeats, and between repeats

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
  rich = false,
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
  return { font = skin.font or nil, size = skin.size or nil, align = align, width = width, rich = skin.rich or nil }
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
  rich = function(rich) gfx.measure("", { rich = rich }) end,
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

-- Widgets are known by their order within a tick. The focus starts again when they are those of another screen.
local focus, count, is_fresh = 1, 0, false
local labels, shown_labels, shown_scene, had_new_label = {}, {}, nil, false
local held_since, mouse_x, mouse_y = {}, 0, 0

-- The first row that each scrolling menu shows, by the place of its first item in the order.
local scrolls = {}

-- `kit.is_covered` is true while a dialogue has the input, and `kit.holds_focus` for a tick in which a widget has.

---Whether at least half of some labels are as they were, which makes them the same screen with something changed.
---@param texts any[]
---@return boolean
local function are_familiar(texts)
  local same = 0
  for index, text in ipairs(texts) do same = same + (tostring(text) == shown_labels[index] and 1 or 0) end
  return 2 * same >= #texts
end

---@param label string
---@param menu? any[] All the labels, if the first widget is a menu's.
local function begin_screen(label, menu)
  local is_same_scene = scene() == shown_scene and shown_labels[1] ~= nil
  local has_new_label = label ~= shown_labels[1]
  if is_same_scene and has_new_label and keeps_focus and not menu then
    -- The rest have yet to show, so the end of the tick decides. A press may be the one that has changed the screen.
    is_fresh = not had_new_label
  else
    is_fresh = not is_same_scene or has_new_label and not (keeps_focus and #menu > 1 and are_familiar(menu))
    if is_fresh then focus, scrolls = 1, {} end
  end
  had_new_label = has_new_label
end

---@param way Button
---@return boolean
local function repeats(way)
  local x, y = input.direction(skin.player)
  local lean = way == "left" and -x or way == "right" and x or way == "up" and -y or y
  held_since[way] = lean > 0.5 and (held_since[way] or tick()) or nil
  local held = held_since[way] and tick() - held_since[way]
  return held == 0 or (held ~= nil and held >= REPEAT_DELAY and held % REPEAT_PERIOD == 0)
end

---@param name string|false
local function sound(name)
  if name then play(name) end
end

---Takes the next place in the order of focus, and draws the widget's background.
---@param text string
---@param x number
---@param y number? Nil if it has scrolled out of sight.
---@param w number
---@param menu? any[]
---@return boolean is_live Whether it has the focus, and takes input.
---@return boolean is_under_mouse
local function widget(text, x, y, w, menu)
  if kit.is_covered then return false, false end
  count = count + 1
  labels[count] = tostring(text)
  if count == 1 then begin_screen(labels[1], menu) end
  if not y then return false, false end
  local at_x, at_y = input.mouse()
  local is_under_mouse = at_x >= x and at_x < x + w and at_y >= y and at_y < y + row_height()
  if is_under_mouse and (at_x ~= mouse_x or at_y ~= mouse_y or input.mouse_pressed()) then focus = count end
  if focus == count then gfx.rect(x, y, w, row_height(), skin.focus) end
  return focus == count and not is_fresh, is_under_mouse
end

local function move_focus()
  if count > 0 then
    local step = kit.holds_focus and 0 or (repeats("down") and 1 or 0) - (repeats("up") and 1 or 0)
    if labels[1] ~= shown_labels[1] and (count ~= #shown_labels or not are_familiar(labels)) and keeps_focus then
      focus = 1
    elseif step ~= 0 and not is_fresh then
      focus = (focus + step - 1) % count + 1
      sound(skin.move_sound)
    end
    focus = min(focus, count)
    mouse_x, mouse_y = input.mouse()
  end
  if count > 0 or shown_labels[1] then shown_labels, labels = labels, {} end
  count, shown_scene, kit.holds_focus = 0, scene(), false
end

-- Widgets ------------------------------------------------------------------------------------------------------------

---@param text string
---@param x number
---@param y number
---@param w number
---@param menu? any[]
---@return boolean
local function button(text, x, y, w, menu)
  local is_live, is_under_mouse = widget(text, x, y, w, menu)
  gfx.text(text, x + w // 2, y + skin.padding // 2, is_live and skin.accent or skin.text, style("center"))
  local is_pressed = input.pressed("a", skin.player) or input.pressed("start", skin.player)
  local is_chosen = is_live and (is_pressed or (is_under_mouse and input.mouse_pressed()))
  if is_chosen then sound(skin.choose_sound) end
  return is_chosen
end

function ui.button(text, x, y, w)
  check_place("ui.button", x, y, w)
  return button(text, x, y, w)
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

---@param rows integer
---@return integer
local function menu_height(rows)
  return rows * row_height() + 2 * skin.padding
end

---The number of the first item that shows. It follows the focus, and the wheel moves both.
---@param items integer
---@param rows integer
---@return integer
local function scroll(items, rows)
  local first, own = scrolls[count] or 1, focus - count
  if own >= 1 and own <= items and not kit.is_covered then
    first = max(1, min(first - input.wheel(), items - rows + 1))
    if input.wheel() ~= 0 then
      own = max(first, min(own, first + rows - 1))
      focus = count + own
    end
    first = max(min(first, own), own - rows + 1)
  end
  scrolls[count] = min(first, items - rows + 1)
  return scrolls[count]
end

local MENU_OPTIONS = { rows = true }

function ui.menu(items, x, y, w, options)
  if type(items) ~= "table" then refuse("ui.menu: argument 1 must be a list of texts") end
  check_place("ui.menu", x, y, w)
  local rows = checked("ui.menu", type(options) == "table" and options or nil, MENU_OPTIONS).rows
  if rows and not (type(rows) == "number" and rows >= 1) then refuse("ui.menu: the rows must be a number, 1 or more") end
  rows = min(floor(rows or #items), #items)
  local pad, chosen = skin.padding, nil
  -- A screen that is new has its focus at the top, and must not be scrolled to the old one.
  if count == 0 and rows < #items and not (scene() == shown_scene and are_familiar(items)) then focus, scrolls = 1, {} end
  local first = rows < #items and scroll(#items, rows) or 1
  ui.panel(x, y, w, menu_height(rows))
  for index, text in ipairs(items) do
    if index < first or index >= first + rows then
      widget(text, x, nil, w, items)
    elseif button(text, x + pad, y + pad + (index - first) * row_height(), w - 2 * pad, items) then
      chosen = index
    end
  end
  if rows < #items then
    local track, width = rows * row_height(), max(1, pad // 2)
    gfx.rect(x + w - pad - width, y + pad, width, track, skin.focus)
    gfx.rect(x + w - pad - width, y + pad + track * (first - 1) / #items, width, max(width, track * rows / #items), skin.accent)
  end
  return chosen, items[chosen]
end

-- What the text field and the dialogue use.
kit.skin, kit.checked, kit.check_place, kit.style, kit.row_height = skin, checked, check_place, style, row_height
kit.sound, kit.repeats, kit.widget, kit.menu_height, kit.move_focus = sound, repeats, widget, menu_height, move_focus
