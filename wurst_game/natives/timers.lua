-- Timers.

local game = ...
local N = game.natives

local TIMER_EXPIRED = 4 -- The number of EVENT_GAME_TIMER_EXPIRED.
local SHORTEST_EVENT_PERIOD = 0.01

game.responses({ GetExpiredTimer = "timer" })

local function wind(timer, seconds)
  timer.alarm = game.after(seconds, function()
    timer.alarm, timer.left = nil, 0.0
    if timer.repeats > 0 then
      timer.repeats = timer.repeats - 1
      wind(timer, timer.timeout)
    end
    game.run(timer.callback, { timer = timer })
    if timer.listeners then game.announce(timer, TIMER_EXPIRED, { timer = timer }) end
  end)
end

function N.CreateTimer() return game.create("timer", { timeout = 0.0, left = 0.0 }) end

function N.TimerGetRemaining(timer)
  return timer.alarm and math.min(timer.alarm.time - game.now, timer.timeout) or timer.left
end
function N.TimerGetElapsed(timer) return timer.timeout - N.TimerGetRemaining(timer) end
function N.TimerGetTimeout(timer) return timer.timeout end

function N.PauseTimer(timer)
  if timer.alarm then
    timer.left, timer.is_paused = N.TimerGetRemaining(timer), true
    game.cancel(timer.alarm)
    timer.alarm = nil
    timer.repeats = math.min(timer.repeats, 1) -- Once resumed, a periodic timer runs only one more period.
  end
end

function N.ResumeTimer(timer)
  if timer.is_paused and not timer.is_destroyed then
    timer.is_paused = false
    wind(timer, timer.left)
  end
end

function N.TimerStart(timer, timeout, is_periodic, callback)
  N.PauseTimer(timer)
  timer.timeout, timer.callback = math.max(timeout, 0.0), callback
  timer.repeats = is_periodic and math.huge or 0
  timer.left, timer.is_paused = timer.timeout, true
  N.ResumeTimer(timer)
end

function N.DestroyTimer(timer)
  N.PauseTimer(timer)
  game.destroy(timer)
end

function N.TriggerRegisterTimerExpireEvent(trigger, timer)
  return game.listen(timer, TIMER_EXPIRED, trigger)
end

function N.TriggerRegisterTimerEvent(trigger, timeout, is_periodic)
  local timer = { timeout = 0.0 }
  if is_periodic then timeout = math.max(timeout, SHORTEST_EVENT_PERIOD) end
  N.TimerStart(timer, timeout, is_periodic, function()
    if trigger.is_destroyed then N.PauseTimer(timer) end
  end)
  return N.TriggerRegisterTimerExpireEvent(trigger, timer)
end
