-- Samples the stack of the script by VM instructions, and counts its calls of natives and its allocations.
--
-- At first every instruction is a sample. The gap then grows, so that a long run costs little more than
-- a short one. Gaps are prime, so that they do not keep in step with a loop.

local box = ...

local GAPS = { 1, 3, 7, 13, 31, 61, 127, 251, 509, 1021, 2039, 4093, 8191 }
local SAMPLES_FOR_EACH_GAP = 12000
local MAX_LEVELS = 120 -- Reading level n of a stack takes n steps. Deeper stacks lose their outer calls.
local SCRIPT = "=script"

local getinfo, sethook, running = debug.getinfo, debug.sethook, box.running

local profiler = {
  stacks = {}, -- Instructions for each stack, which is its lines, innermost first.
  native_calls = {}, -- Calls for each native and line.
  allocations = {}, -- Runs for each site.
  located = {}, -- The lines that have a Wurst position.
}

local samples, phase = 0, 0
local gap_of = setmetatable({}, { __mode = "k" })

local function gap() return GAPS[math.min(samples // SAMPLES_FOR_EACH_GAP + 1, #GAPS)] end

local function record(weight)
  local lines = {}
  for i = #running, 1, -1 do
    for level = 0, MAX_LEVELS do
      local info = getinfo(running[i], level, "Sl")
      if not info then break end
      if info.source == SCRIPT then lines[#lines + 1] = info.currentline end
    end
  end
  local stack = table.concat(lines, " ")
  profiler.stacks[stack] = (profiler.stacks[stack] or 0) + weight
  samples = samples + 1
end

local function hook()
  local thread = coroutine.running()
  local weight = gap_of[thread]
  -- The natives are Lua here, but not in the game.
  if getinfo(2, "S").source == SCRIPT then record(weight) end
  box.charge(weight)
  gap_of[thread] = gap()
  sethook(hook, "", gap_of[thread] + 1) -- The return from the hook is counted too.
end

local plain_thread = box.thread

-- Each thread counts for itself. It starts anywhere in the gap, or a short one would never be sampled.
function box.thread(body)
  local thread = plain_thread(body)
  gap_of[thread] = gap()
  phase = (phase + 0.6180339887) % 1
  sethook(thread, hook, "", 1 + math.floor(phase * gap_of[thread]))
  return thread
end

function profiler.count_calls(name)
  local native, counts = box.env[name], {}
  profiler.native_calls[name] = counts
  box.env[name] = function(...)
    local level, caller = 2, getinfo(2, "Sl")
    while caller and caller.source == SCRIPT and not profiler.located[caller.currentline] do
      level = level + 1
      caller = getinfo(level, "Sl")
    end
    if caller and caller.source == SCRIPT then
      counts[caller.currentline] = (counts[caller.currentline] or 0) + 1
    end
    return native(...)
  end
end

box.env.__wurst_profiler = {
  count_allocation = function(site) profiler.allocations[site] = (profiler.allocations[site] or 0) + 1 end,
}

return profiler
