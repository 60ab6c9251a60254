-- The seed picks a line of calls.txt. Each tick runs it twice as often as the last, or for ever while `a` is down.
local repeat_call = require("calls." .. sys.seed())
local rounds = 1

-- With a weak table about, `collectgarbage` really collects. No cycle that the setup has paid for is then left over.
setmetatable({}, { __mode = "k" })
collectgarbage()

function update()
  if ENDS_THE_GAME and sys.tick() == 1 then
    rounds = 2000
    return
  end
  if prepare then prepare() end
  repeat_call(input.down("a") and math.maxinteger or rounds)
  rounds = 2 * rounds
end
