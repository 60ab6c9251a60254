local ground = require("ground")

ground("sea", "water", 120, 1280)
ground("blot", "glow", 2, 32)

local TINTS = { 0xff5050, 0x50ff70, 0xffe050 }

---@type Page
return {
  title = "Sorting, decals and scrolling",
  draw = function(time)
    gfx.view({ eye = { 4, 5, 7 }, target = { 0, 1.6, 0 }, fog = { 10, 50 }, fog_color = 0xc6e3f7 })
    gfx.sky()

    -- The rings come before what shows through them, and pass through each other.
    for index, tint in ipairs(TINTS) do
      local angle = time / 90 + index * 2 * math.pi / #TINTS
      local x, z = 1.1 * math.cos(angle), 1.1 * math.sin(angle)
      gfx.mesh("ring", x, 2.8, z, { yaw = angle, pitch = 1.2, tint = tint, alpha = 0.6 })
      -- The shadow lies in the very plane of the raft.
      gfx.mesh("blot", x, 0.5, z, { tint = 0x000000, scale = 1.3, depth_bias = 1 })
    end
    gfx.mesh("crate", 0, 0, 0, { scale_x = 2.6, scale_y = 0.5, scale_z = 2.6 })
    gfx.mesh("sea", 0, 0, 0, { scroll = { time / 400, time / 150 } })
  end,
}
