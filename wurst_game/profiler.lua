-- Samples the stack of the script by VM instructions, and counts its calls of natives and its allocations.
--
-- At first every instruction is a sample. The gap then grows, so that a long run costs little more than
-- a short one. Gaps are prime, so that they do not keep in step with a loop.

local box, from = ...

local GAPS = { 1, 3, 7, 13, 31, 61, 127, 251, 509, 1021, 2039, 4093, 8191 }
local SAMPLES_FOR_EACH_GAP = 12000
local MAX_LEVELS = 120 -- Reading level n of a stack takes n steps. Deeper stacks lose their outer calls.
local LONG_GAP, PATIENCE = 1021, 1000 -- After so many looks that found only the game's code, the gap is long.
local TICKS_A_SECOND, WORST_TICKS = 32, 50
local SCRIPT = "=script"

local getinfo, sethook, running = debug.getinfo, debug.sethook, box.running

local profiler = {
  stacks = {}, -- Instructions for each stack, which is its lines, innermost first.
  native_calls = {}, -- Calls for each native and line.
  allocations = {}, -- Runs for each site.
  ticks = {}, -- The worst, each with its `number`, `instructions`, `native_calls` and `stacks`.
  located = {}, -- The lines that have a Wurst position.
}

local samples, misses, phase = 0, 0, 0
local gap_of = setmetatable({}, { __mode = "k" })

local function is_measuring() return box.clock() >= from end

local function gap()
  local usual = GAPS[math.min(samples // SAMPLES_FOR_EACH_GAP + 1, #GAPS)]
  return (misses > PATIENCE or not is_measuring()) and math.max(usual, LONG_GAP) or usual
end

local tick = { number = 0 }

function profiler.end_tick()
  local ticks = profiler.ticks
  if tick.number == 0 then return end -- The map is loading, and nobody minds a pause.
  local place = #ticks + 1
  while place > 1 and ticks[place - 1].instructions < tick.instructions do place = place - 1 end
  table.insert(ticks, place, tick)
  ticks[WORST_TICKS + 1], tick = nil, { number = 0 }
end

local function this_tick()
  local number = math.ceil(box.clock() * TICKS_A_SECOND)
  if number ~= tick.number or not tick.stacks then
    profiler.end_tick()
    tick = { number = number, time = box.clock(), instructions = 0, native_calls = 0, stacks = {} }
  end
  return tick
end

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
  local now = this_tick()
  now.instructions, now.stacks[stack] = now.instructions + weight, (now.stacks[stack] or 0) + weight
  samples = samples + 1
end

local function hook()
  local thread = coroutine.running()
  local weight = gap_of[thread]
  -- The natives are Lua here, but not in the game.
  local is_script = getinfo(2, "S").source == SCRIPT
  misses = is_script and 0 or misses + 1
  if is_script and is_measuring() then record(weight) end
  box.charge(weight)
  gap_of[thread] = gap()
  sethook(hook, "", gap_of[thread] + 1) -- The return from the hook is counted too.
end

local plain_thread = box.thread

-- Each thread counts for itself. It starts anywhere in the gap, or a short one would never be sampled.
function box.thread(body)
  local thread = plain_thread(body)
  misses = 0
  gap_of[thread] = gap()
  phase = (phase + 0.6180339887) % 1
  sethook(thread, hook, "", 1 + math.floor(phase * gap_of[thread]))
  return thread
end

function profiler.count_calls(name)
  local native, counts = box.env[name], {}
  profiler.native_calls[name] = counts
  box.env[name] = function(...)
    if not is_measuring() then return native(...) end
    local level, caller = 2, getinfo(2, "Sl")
    while caller and caller.source == SCRIPT and not profiler.located[caller.currentline] do
      level = level + 1
      caller = getinfo(level, "Sl")
    end
    if caller and caller.source == SCRIPT then
      counts[caller.currentline] = (counts[caller.currentline] or 0) + 1
      this_tick().native_calls = this_tick().native_calls + 1
    end
    return native(...)
  end
end

box.env.__wurst_profiler = {
  count_allocation = function(site)
    if is_measuring() then profiler.allocations[site] = (profiler.allocations[site] or 0) + 1 end
  end,
}

return profiler
