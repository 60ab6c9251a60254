local wares, rows = sys.data("wares.csv"), {}
for index, ware in ipairs(wares) do rows[index] = ("%s  %d [image=coin]"):format(ware.name, ware.price) end

ui.skin({ rich = true })

local name, chosen = "", nil

local function thank()
  local thanks = "Thank you, [color=6fe3e1]%s[/color]! That is %d [image=coin]."
  ui.say(thanks:format(gfx.escape(name), assert(chosen).price), { name = "Wick", portrait = "wick" })
  chosen = nil
end

local page = { title = "A list from a data file, a field and a portrait", is_busy = false }

function page.draw()
  page.is_busy = chosen ~= nil or ui.busy()
  if not chosen then
    chosen = wares[ui.menu(rows, 180, 60, 280, { rows = 6 })]
    return
  end
  ui.label("Whose is it?", 180, 100)
  local is_done
  name, is_done = ui.field(name, 180, 124, 280, { limit = 16, hint = "Type, or press X" })
  if is_done then thank() end
end

return page
