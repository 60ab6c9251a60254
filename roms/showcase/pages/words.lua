local TALE = "[image=wick:3] [color=ffe98a]Wick[/color] pays 12 [image=coin] for a [color=6fe3e1]lamp of blue glass[/color], "
  .. "and signs the book as " .. gfx.escape("[color=ff0000]") .. "."
local SMALL = "THE SMALL FONT FITS A SCREEN OF 128 BY 128.\nThe quick brown fox jumps over the lazy dog. 0123456789 !?&#"

local note = gfx.canvas(200, 24)
gfx.target(note)
gfx.text(SMALL, 0, 0, 0xffffff, { font = "small", width = 200 })
gfx.target()

---@type Page
return {
  title = "Rich text, and fonts that are pictures",
  draw = function(time)
    gfx.text(TALE, 24, 24, 0xffffff, { rich = true, size = 32, width = 592, letters = time % 200 })
    gfx.text(("%08d"):format(time * 12345), 320, 210, 0xffffff, { font = "gold", size = 64, align = "center" })
    gfx.sprite(note, 24, 330, { scale = 3, pivot_x = 0, pivot_y = 0 })
  end,
}
