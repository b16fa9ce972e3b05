-- Counts the VM instructions of the script and its calls of natives, or takes every hook away to time it.

local box = ...

local GAP = 97 -- A prime, so that samples do not keep in step with a loop.

local getinfo, sethook = debug.getinfo, debug.sethook
local plain_thread = box.thread
local meter = { instructions = 0, native_calls = 0 }

local function hook()
  -- The natives are Lua here, but not in the game.
  if getinfo(2, "S").source == "=script" then meter.instructions = meter.instructions + GAP end
  box.charge(GAP)
  sethook(hook, "", GAP + 1) -- The return from the hook is counted too.
end

function meter.count(natives)
  local phase = 0
  -- Each thread counts for itself. It starts anywhere in the gap, or a short one would never be sampled.
  function box.thread(body)
    local thread = plain_thread(body)
    phase = (phase + 0.6180339887) % 1
    sethook(thread, hook, "", 1 + math.floor(phase * GAP))
    return thread
  end
  for _, name in ipairs(natives) do
    local native = box.env[name]
    box.env[name] = function(...)
      meter.native_calls = meter.native_calls + 1
      return native(...)
    end
  end
end

function meter.unhook() box.thread = coroutine.create end

return meter
