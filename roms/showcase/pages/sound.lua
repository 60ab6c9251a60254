local BEATS_A_SECOND = 125 / 60
local ROOMS = { "Dry", "Echo", "Reverb" }

local brightness, room = 1, 1

---@type Page
return {
  title = "A tracker module, a filter and an effect",
  update = function()
    audio.music("march", { low_pass = 200 * 100 ^ brightness, send = 1 })
    if room == 3 then audio.reverb({ length = 150 }) else audio.echo(room == 2 and { delay = 22 }) end
  end,
  draw = function()
    local beat = (audio.position() or 0) * BEATS_A_SECOND
    for lamp = 0, 3 do
      local glow = beat // 1 % 4 == lamp and world.ease("out_quad", 1 - beat % 1) or 0
      gfx.circle(170 + 100 * lamp, 120, 20 + 20 * glow, glow > 0 and 0xffcc48 or 0x2b215c)
    end
    if ui.button(("Filter: %d Hz"):format(200 * 100 ^ brightness // 1), 200, 230, 240) then
      brightness = (brightness - 0.25) % 1.25
    end
    if ui.button("Room: " .. ROOMS[room], 200, 264, 240) then room = room % #ROOMS + 1 end
  end,
  leave = function() audio.stop_music({ fade = 20 }) end,
}
