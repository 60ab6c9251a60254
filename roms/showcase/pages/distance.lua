local ground = require("ground")
local label = require("label")

ground("plain", "crate", 20000, 640000)

---@param left integer
---@param time integer
---@param filter TextureFilter
---@param dither boolean
local function half(left, time, filter, dither)
  local travel = time / 60 % 1
  gfx.clip(left, 0, 319, 448)
  gfx.view({ eye = { 0, 2, -travel }, target = { 1, 0.4, -8 - travel }, fog = { 5, 160 }, fog_color = 0xcc8a90, dither = dither })
  gfx.sky({ top = 0x57337a })
  gfx.mesh("plain", 0, 0, 0, { filter = filter })
  gfx.clip()
end

---@type Page
return {
  title = "Mipmaps and dither, on vast ground",
  draw = function(time)
    half(0, time, "bilinear", false)
    half(321, time, "mipmap", true)
    label("bilinear, no dither", 160, 16)
    label("mipmap, dither", 480, 16)
  end,
}
