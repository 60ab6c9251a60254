local WIDTH = gfx.size()

---@param x number
---@param y number
---@param size number 1 is a small ship's.
return function(x, y, size)
  fx.emit(x, y, {
    image = "flare",
    count = 7,
    speed = { 0.3 * size, 1.6 * size },
    drag = 0.07,
    size = 0.6 * size,
    end_size = 1.2 * size,
    color = 0xffd070,
    end_color = 0xe02030,
    blend = "add",
  })
  fx.emit(x, y, {
    shape = "streak",
    count = math.floor(14 * size),
    speed = { 2, 4 + 2 * size },
    drag = 0.05,
    size = 3,
    color = 0xfff0c0,
    end_color = 0xff6020,
    blend = "add",
  })
  local pan = math.max(-1, math.min(1, x / WIDTH * 2 - 1))
  audio.play("boom", { pitch = 1.4 / math.sqrt(size), pan = pan * 0.7 })
end
