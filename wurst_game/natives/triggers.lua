-- Events, triggers and boolean expressions.

local game = ...
local N = game.natives

-- Events

-- A source is any table that events happen to, and the key is the event's number in common.j. A listener may
-- have a `filter` of the script, and `accepts`, which is given the event's responses and may add to them.
function game.listen(source, key, trigger, listener)
  if not source or trigger.is_destroyed then return nil end
  listener = game.create("event", listener or {})
  listener.trigger, listener.event = trigger, game.constant(key)
  source.listeners = source.listeners or {}
  source.listeners[key] = source.listeners[key] or {}
  table.insert(source.listeners[key], listener)
  return game.append(trigger.events, listener)
end

local NONE = {}

-- Those of destroyed triggers are dropped. The list is then a new one, since a caller may be walking the old.
function game.listeners(source, key)
  local all = source.listeners and source.listeners[key] or NONE
  for i = 1, #all do
    if all[i].is_destroyed then
      local kept = {}
      for _, listener in ipairs(all) do kept[#kept + 1] = not listener.is_destroyed and listener or nil end
      source.listeners[key] = kept
      return kept
    end
  end
  return all
end

-- Whether a boolean expression holds. A null one does.
function game.holds(expression, responses)
  return not expression or not not expression.holds(responses)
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

-- An event sees none of the responses of the code that caused it. A listener with `waits` has its filter run
-- at once, and its trigger when no script is running, if `waits` then still holds.
function game.tell(listener, responses)
  local own, outer = { event = listener.event, filter_unit = responses.unit }, game.context
  for name, value in next, responses do own[name] = value end
  if listener.is_destroyed or listener.accepts and not listener.accepts(own) then return end
  game.context = NONE
  if game.holds(listener.filter, own) then
    if listener.waits then
      game.after(0, function() return listener.waits(own) and fire(listener.trigger, own) end)
    else
      fire(listener.trigger, own)
    end
  end
  game.context = outer
end

function game.announce(source, key, responses)
  local listeners = game.listeners(source, key)
  for i = 1, #listeners do game.tell(listeners[i], responses) end
end

local COMPARISONS = { -- By limitop.
  [0] = function(a, b) return a < b end,
  function(a, b) return a <= b end,
  function(a, b) return a == b end,
  function(a, b) return a >= b end,
  function(a, b) return a > b end,
  function(a, b) return a ~= b end,
}

-- A listener for changes of a state, whose responses have `state`, `before` and `value`.
function game.limit_listener(state, comparison, limit, fires_on_each_change)
  local holds = COMPARISONS[game.number(comparison)]
  return {
    accepts = function(change)
      return change.state.id == game.number(state) and holds(change.value, limit)
        and (fires_on_each_change or not holds(change.before, limit))
    end,
  }
end

game.responses({ GetTriggeringTrigger = "trigger", GetTriggerEventId = "event" })

-- Triggers

function N.CreateTrigger()
  return game.create("trigger", {
    events = {}, conditions = {}, actions = {}, is_enabled = true, evaluations = 0, executions = 0,
  })
end

local function clear(trigger, parts)
  for _, part in ipairs(trigger[parts]) do game.destroy(part) end
  trigger[parts] = {}
end

function N.DestroyTrigger(trigger)
  for _, parts in ipairs({ "events", "conditions", "actions" }) do clear(trigger, parts) end
  trigger.is_enabled = false
  game.destroy(trigger)
end

function N.ResetTrigger(trigger) trigger.evaluations, trigger.executions = 0, 0 end
function N.EnableTrigger(trigger) trigger.is_enabled = not trigger.is_destroyed end
function N.DisableTrigger(trigger) trigger.is_enabled = false end
game.property("IsTriggerEnabled", nil, false, "is_enabled")
game.property("GetTriggerEvalCount", nil, 0, "evaluations")
game.property("GetTriggerExecCount", nil, 0, "executions")

function N.TriggerAddCondition(trigger, expression)
  local condition = expression and game.create("triggercondition", { expression = expression })
  return game.append(trigger.conditions, condition)
end

function N.TriggerAddAction(trigger, callback)
  return game.append(trigger.actions, callback and game.create("triggeraction", { callback = callback }))
end

function N.TriggerRemoveCondition(trigger, part) game.destroy(game.remove(trigger.conditions, part)) end
function N.TriggerRemoveAction(trigger, part) game.destroy(game.remove(trigger.actions, part)) end
function N.TriggerClearConditions(trigger) clear(trigger, "conditions") end
function N.TriggerClearActions(trigger) clear(trigger, "actions") end
function N.TriggerEvaluate(trigger) return passes_conditions(trigger, { trigger = trigger }) end
function N.TriggerExecute(trigger) run_actions(trigger, { trigger = trigger }) end
N.TriggerExecuteWait = N.TriggerExecute
game.property("IsTriggerWaitOnSleeps", "TriggerWaitOnSleeps", false)
function N.TriggerSleepAction(seconds) coroutine.yield(seconds) end
function N.ExecuteFunc(name) game.run(game.box.env[name] or game.library[name], {}, game.nothing) end

local function expression(holds) return game.create("boolexpr", { holds = holds }) end

function N.Condition(callback)
  return callback and expression(function(responses) return game.run(callback, responses) end)
end
N.Filter = N.Condition
function N.And(a, b) return expression(function(r) return game.holds(a, r) and game.holds(b, r) end) end
function N.Or(a, b) return expression(function(r) return game.holds(a, r) or game.holds(b, r) end) end
function N.Not(a) return expression(function(r) return not game.holds(a, r) end) end
N.DestroyBoolExpr, N.DestroyCondition, N.DestroyFilter = game.destroy, game.destroy, game.destroy
game.takes_null.And, game.takes_null.Or = true, true
