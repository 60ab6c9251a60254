-- Prints what would differ where a pointer has 32 bits, or the C library is another.

local function show(...) print(pcall(...)) end
local HUGE = { 1 << 31, (1 << 32) - 1, 1 << 32, (1 << 32) + 1, (1 << 33) + 2, math.maxinteger, -(1 << 32) - 1, -(1 << 32) + 1 }

for _, at in ipairs(HUGE) do
  show(string.sub, "abc", at)
  show(string.sub, "abc", 1, at)
  show(string.byte, "abc", at)
  show(string.find, "abc", "", at)
  show(string.match, "abc", ".", at)
  show(function() return string.gmatch("abc", ".", at)() end)
  show(string.gsub, "aaa", "a", "b", at)
  show(string.unpack, "B", "abc", at)
  show(string.unpack, "s", string.pack("j", at) .. "abc")
  show(string.packsize, "c" .. at)
  show(string.packsize, ("c" .. (1 << 30)):rep(5))
  show(string.unpack, "c" .. at, "abc")
  show(string.rep, "", at < 0 and at or 3)
  show(utf8.len, "abc", at)
  show(utf8.offset, "abc", at)
  show(utf8.codepoint, "abc", 1, at)
  show(select, at, 1, 2)
  show(table.unpack, { 1, 2 }, at, at)
  show(table.unpack, { 1, 2 }, 1, at)
  show(table.concat, { 1, 2 }, "", at)
  show(table.remove, { 1, 2 }, at)
  show(math.ldexp, 1, at)
  show(gfx.triangles, { { x = 0, y = 0 }, { x = 9, y = 0 }, { x = 0, y = 9 } }, { indices = { at, 2, 3 } })
end
show(string.rep, "xx", math.maxinteger)
show(string.packsize, "lLTj!i8Xi16")
show(function() return #string.pack("s", "a") end)

for _, key in ipairs({ print, 1 << 29, 1 << 30, (1 << 31) - 1, 1 << 31, 1 << 40 }) do
  local borders = {}
  for holes = 1, 40 do
    local list = { [key] = true }
    for index = 1, 24 do list[index] = (index * holes % 7 ~= 0) or nil end
    borders[holes] = #list
  end
  print(table.concat(borders, " "))
end

print(math.log(2 ^ 29, 2), math.frexp(0.1), 2 ^ 0.5, 5.5 % -2, tonumber("0x1.8p1"), tonumber("1e-320"), 0 / 0)
print(("%#g %a %5.2f %q %i %x"):format(999999.5, 0.1, 2.675, 1 / 3, math.mininteger, -1))

local function depth(recurse)
  local reached = 0
  local function deeper()
    reached = reached + 1
    recurse(deeper)
  end
  print(pcall(deeper))
  print(reached)
end
depth(function(deeper) deeper() end)
depth(function(deeper) assert(pcall(deeper)) end)
depth(function(deeper) string.gsub("a", ".", deeper) end)
depth(function(deeper) coroutine.wrap(deeper)() end)
depth(function(deeper) world.spawn(world.kind("deep", { spawn = deeper })) end)
print("end")
