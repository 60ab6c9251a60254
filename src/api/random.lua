-- `sys.random`. A stream is a closure, and so is in the snapshot. All that it needs is captured now.
local error, tointeger, type, ult = error, math.tointeger, type, math.ult

---@param value any
---@param what string
---@return integer
local function whole(value, what)
  return type(value) == "number" and tointeger(value) or error(what .. " must be a whole number", 3)
end

function sys.random(seed)
  local state = whole(seed, "sys.random: the seed")

  -- SplitMix64.
  ---@return integer
  local function bits()
    state = state + 0x9e3779b97f4a7c15
    local mixed = (state ~ (state >> 30)) * 0xbf58476d1ce4e5b9
    mixed = (mixed ~ (mixed >> 27)) * 0x94d049bb133111eb
    return mixed ~ (mixed >> 31)
  end

  return function(low, high)
    if low == nil then return (bits() >> 11) * 0x1p-53 end
    if high == nil then
      if low == 0 then return bits() end
      low, high = 1, low
    end
    low, high = whole(low, "a random number's limit"), whole(high, "a random number's limit")
    if low > high then error("there is no number from " .. low .. " to " .. high, 2) end
    local span = high - low
    local mask = span | span >> 1
    mask = mask | mask >> 2
    mask = mask | mask >> 4
    mask = mask | mask >> 8
    mask = mask | mask >> 16
    mask = mask | mask >> 32
    -- Trying again, and not taking a remainder, keeps all numbers equally likely.
    local offset = bits() & mask
    while ult(span, offset) do offset = bits() & mask end
    return low + offset
  end
end
