-- Events, triggers and boolean expressions.

local game = ...
local N = game.natives

-- Events

-- A source is any table that events happen to, and a key tells its kinds of event apart.
function game.listen(source, key, trigger, event, filter)
  if not source then return nil end
  source.listeners = source.listeners or {}
  source.listeners[key] = source.listeners[key] or {}
  table.insert(source.listeners[key], { trigger = trigger, event = event, filter = filter })
  return {}
end

-- Whether a boolean expression holds. A null one does.
function game.holds(expression, responses)
  return not expression or expression.holds(responses) == true
end

local function passes_conditions(trigger, responses)
  trigger.evaluations = trigger.evaluations + 1
  local passes = true
  for _, condition in ipairs(game.copy(trigger.conditions)) do
    passes = game.holds(condition.expression, responses) and passes
  end
  return passes
end

-- Each action starts when the one before it has ended, which may be after a sleep.
local function run_actions(trigger, responses)
  trigger.executions = trigger.executions + 1
  local actions, next_action, is_running = game.copy(trigger.actions), 1, false
  local function go_on()
    if is_running then -- The action did not sleep, so the loop below is still there to go on.
      is_running = false
      return
    end
    while actions[next_action] and not is_running do
      is_running, next_action = true, next_action + 1
      game.run(actions[next_action - 1].callback, responses, go_on)
    end
    is_running = false
  end
  go_on()
end

local function fire(trigger, responses)
  responses.trigger = trigger
  if trigger.is_enabled and passes_conditions(trigger, responses) then run_actions(trigger, responses) end
end

function game.announce(source, key, responses)
  for _, listener in ipairs(game.copy(source.listeners and source.listeners[key] or {})) do
    local own = { event = listener.event, filter_unit = responses.unit }
    for name, value in pairs(responses) do own[name] = value end
    if not listener.trigger.is_destroyed and game.holds(listener.filter, own) then
      fire(listener.trigger, own)
    end
  end
end

game.responses({ GetTriggeringTrigger = "trigger", GetTriggerEventId = "event" })

-- Triggers

function N.CreateTrigger()
  return { conditions = {}, actions = {}, is_enabled = true, evaluations = 0, executions = 0 }
end

function N.DestroyTrigger(trigger)
  trigger.conditions, trigger.actions, trigger.is_enabled, trigger.is_destroyed = {}, {}, false, true
end

function N.ResetTrigger(trigger) trigger.evaluations, trigger.executions = 0, 0 end
function N.EnableTrigger(trigger) trigger.is_enabled = not trigger.is_destroyed end
function N.DisableTrigger(trigger) trigger.is_enabled = false end
game.property("IsTriggerEnabled", nil, false, "is_enabled")
game.property("GetTriggerEvalCount", nil, 0, "evaluations")
game.property("GetTriggerExecCount", nil, 0, "executions")

local function appended(list, entry)
  list[#list + 1] = entry
  return entry
end

function N.TriggerAddCondition(trigger, expression)
  return expression and appended(trigger.conditions, { expression = expression })
end
function N.TriggerAddAction(trigger, callback)
  return callback and appended(trigger.actions, { callback = callback })
end
function N.TriggerRemoveCondition(trigger, condition) game.remove(trigger.conditions, condition) end
function N.TriggerRemoveAction(trigger, action) game.remove(trigger.actions, action) end
function N.TriggerClearConditions(trigger) trigger.conditions = {} end
function N.TriggerClearActions(trigger) trigger.actions = {} end
function N.TriggerEvaluate(trigger) return passes_conditions(trigger, { trigger = trigger }) end
function N.TriggerExecute(trigger) run_actions(trigger, { trigger = trigger }) end
function N.TriggerSleepAction(seconds) coroutine.yield(seconds) end
function N.ExecuteFunc(name) game.run(game.box.env[name] or game.library[name], {}, game.nothing) end

function N.Condition(callback)
  return callback and { holds = function(responses) return game.run(callback, responses) end }
end
N.Filter = N.Condition
function N.And(a, b) return { holds = function(r) return game.holds(a, r) and game.holds(b, r) end } end
function N.Or(a, b) return { holds = function(r) return game.holds(a, r) or game.holds(b, r) end } end
function N.Not(a) return { holds = function(r) return not game.holds(a, r) end } end
N.DestroyBoolExpr, N.DestroyCondition, N.DestroyFilter = game.nothing, game.nothing, game.nothing
