-- Bots: users who try all that the game offers them, and most often what they have tried least.
--
-- They look only at the game, draw from a generator of their own, and act only through `game.send`.

local game, seed, commands = ...
local N, ID = game.natives, game.stock.order_ids

local PAUSE = 0.5 -- Seconds between two moves of one bot, on average.
local UNTRIED_APPEAL, LEAST_APPEAL = 30.0, 0.1 -- Of a type of unit, which may gain options later.
local PATIENCE = 5.0 -- How long a unit is left to get on with an order.
local LEAST_INTEREST = 0.2
local VISITING_SHARE = 0.3 -- Of the moves: it takes a look at every unit.
local SHOPPING_TIME = 20.0
local SIGHT = 1500.0
local CHAT, MOUSE_DOWN, MOUSE_UP, MOUSE_MOVE = 96, 305, 306, 307
local FRAME = game.FRAME_EVENTS

-- SplitMix64
local state = seed
N.SetRandomSeed(game.wrap(seed))

local function random()
  state = state + 0x9E3779B97F4A7C15
  local z = (state ~ state >> 30) * 0xBF58476D1CE4E5B9
  z = (z ~ z >> 27) * 0x94D049BB133111EB
  return ((z ~ z >> 31) >> 11) / (1 << 53)
end

local function one_of(list) return list[1 + math.floor(random() * #list)] end

local function those(list, is_wanted)
  local found = {}
  for _, it in ipairs(list) do found[#found + 1] = is_wanted(it) and it or nil end
  return found
end

-- Choosing. An option has a `key`, under which its tries are counted, and a `weight`.

local tries = {}

local function appeal(option)
  return (option.weight or 1) * (0.01 + 1 / (1 + (tries[option.key] or 0)) ^ 2)
end

-- Gives the choice, and the appeal of all the options together.
local function choose(options)
  local total, chosen = 0.0, nil
  for _, option in ipairs(options) do
    total = total + appeal(option)
    if random() * total < appeal(option) then chosen = option end
  end
  if chosen and chosen.key then tries[chosen.key] = (tries[chosen.key] or 0) + 1 end
  return chosen, total
end

-- What `can_bore` is mostly passed over once it has all been tried.
local function act_on(options, can_bore)
  local option, total = choose(options)
  if not option or can_bore and random() > total + LEAST_INTEREST then return false, total end
  return option.act() ~= false, total
end

-- Aims

local function spot_near(at, range)
  local x, y
  for _ = 1, 8 do
    local angle, distance = random() * 2 * math.pi, random() * range
    x, y = game.within_bounds(at.x + distance * math.cos(angle), at.y + distance * math.sin(angle))
    if game.is_walkable(x, y) then break end
  end
  return { x = x // 1, y = y // 1 }
end

local function spot_in_a_region()
  local region = one_of(game.watched_regions())
  local cells = region and one_of(region.rects)
  return cells and {
    x = (cells.left + random() * (cells.right - cells.left + 1)) * game.CELL // 1,
    y = (cells.bottom + random() * (cells.top - cells.bottom + 1)) * game.CELL // 1,
  }
end

local function near(list, at, range)
  return those(list, function(it) return not game.is_gone(it) and game.distance(at, it) <= range end)
end

local function target_for(unit, targets)
  local function is_allowed(it) return game.may_target(unit, it, targets) end
  local flags, range = game.flags(targets or ""), game.can_walk(unit) and SIGHT or SIGHT / 2
  local candidates = flags.item and random() < 0.7 and near(game.items, unit, range)
    or (flags.tree or flags.debris) and random() < 0.7 and near(game.destructables, unit, range)
    or game.units_near(unit, range)
  return one_of(those(candidates, is_allowed))
end

-- False if there is nothing to aim at.
local function aim_for(unit, ability)
  local how = ability and game.spell_of(ability)
  if how == "unit" or how == "either" and random() < 0.5 then
    return target_for(unit, game.ability_field(ability, "atar")) or false
  elseif how == "point" or how == "either" then
    return spot_near(random() < 0.5 and target_for(unit) or unit, random() < 0.5 and 100 or 700)
  end
end

local function command(player, kind, unit, what, aim)
  if aim == false then return false end
  if not N.IsUnitSelected(unit, player) then game.send(player, "select", unit) end
  if aim and not aim.kind then
    game.send(player, kind, unit, what, nil, aim.x, aim.y)
  else
    game.send(player, kind, unit, what, aim)
  end
end

-- What a unit can do

local function offer_spells(offer, unit)
  for _, ability in ipairs(unit.abilities) do
    if not ability.item and ability.hidden <= 0 and game.spell_of(ability)
        and game.is_ready(unit, ability) then
      offer(unit.type_id .. " " .. ability.type_id, 2, "cast", ability.type_id, function()
        return aim_for(unit, ability)
      end)
    end
  end
  for _, id in ipairs(game.ids(unit.type, "uhab") or {}) do
    if game.can_learn(unit, id) then offer("learn" .. id, 20, "order", id) end
  end
end

local function building_site(unit, id)
  for attempt = 1, 12 do
    local spot = spot_near(unit, 150 * attempt)
    if game.can_build_at(id, spot.x, spot.y) then return spot end
  end
  return false
end

local function offer_production(offer, unit)
  local function is_possible(id)
    return game.may_have(unit.owner, id) and game.can_afford(unit.owner, game.unit_price(id))
  end
  for _, code in ipairs({ "utra", "uupt", "ures", "ubui" }) do
    for _, id in ipairs(game.ids(unit.type, code) or {}) do
      if code == "ubui" and is_possible(id) or code ~= "ubui" and game.order_for(unit, id) then
        offer(id, 6, "order", id, code == "ubui" and function() return building_site(unit, id) end)
      end
    end
  end
  if unit.jobs and unit.jobs[1] then offer("cancel", 0.05, "order", ID.cancel) end
end

local function offer_items(offer, unit)
  if N.UnitInventorySize(unit) == 0 then return end
  for slot = 0, 5 do
    local item = unit.items[slot]
    if item then
      if game.is_usable(item) and game.active_ability(item) then
        offer(item.type_id, 2, "use", item, function() return aim_for(unit, game.active_ability(item)) end)
      end
      offer("drop", game.free_slot(unit) and 2 or 30, "drop", item, function()
        return random() < 0.5 and target_for(unit) or spot_near(unit, 200)
      end)
    end
  end
  if not game.free_slot(unit) or not game.can_walk(unit) then return end
  for _, item in ipairs(near(game.items, unit, SIGHT)) do
    offer("take" .. item.type_id, 1, "order", ID.smart, function() return item end)
  end
end

local shopping_until = {} -- For each player who has sent a unit to a shop.

-- A visit to each type of unit that others have, shops above all.
local function offer_visits(offer, unit)
  if not game.can_walk(unit) or random() > VISITING_SHARE then return end
  local hosts = {}
  for _, host in ipairs(game.units) do
    local type = host.type
    if (host.wares or host.owner ~= unit.owner) and not host.is_dead and not host.is_hidden
        and not host.bases.Aloc then
      if not hosts[type] then
        hosts[type] = {}
        local key = unit.owner.number .. " " .. unit.type_id .. " visits " .. type.id
        offer(key, host.wares and 3 or 0.05, "order", ID.smart, function()
          if host.wares then shopping_until[unit.owner] = game.now + SHOPPING_TIME end
          return spot_near(one_of(hosts[type]), 100)
        end)
      end
      table.insert(hosts[type], host)
    end
  end
end

local function offer_moves(offer, unit)
  if game.weapon(unit) then
    offer("attack", 10, "order", ID.attack, function()
      local function is_foe(it) return not game.is_ally(unit.owner, it.owner) and game.weapon(unit, it) end
      return game.nearest(unit, SIGHT * 2, is_foe) or false
    end)
  end
  if game.can_walk(unit) then
    offer("walk", 10, "order", ID.smart, function() return spot_near(unit, SIGHT) end)
    offer("visit", 5, "order", ID.smart, function() return spot_in_a_region() or false end)
    offer("meet", 3, "order", ID.smart, function()
      return one_of(those(game.units, N.BlzIsUnitSelectable))
    end)
    offer("advance", 3, "order", ID.attack, function() return spot_near(unit, SIGHT) end)
    offer("patrol", 1, "order", ID.patrol, function() return spot_near(unit, SIGHT) end)
    offer("hold", 1, "order", ID.holdposition)
  end
  offer("stop", 0.1, "order", ID.stop)
end

local last_told = setmetatable({}, { __mode = "k" })
local appeal_of_type = {} -- That of all its options, when a unit of the type was last looked at.

local function is_free(unit)
  return N.BlzIsUnitSelectable(unit) and not game.is_paused(unit) and not unit.is_unfinished
    and not (unit.order and unit.order.id ~= 0 and game.now < (last_told[unit] or -PATIENCE) + PATIENCE)
end

local function use_a_unit(player)
  local types, of_type = {}, {}
  for _, unit in ipairs(game.units) do
    if unit.owner == player and is_free(unit) then
      local type = unit.type
      of_type[type] = of_type[type] or game.append(types, { weight = appeal_of_type[type] or UNTRIED_APPEAL })
      table.insert(of_type[type], unit)
    end
  end
  local unit, options = one_of(choose(types) or {}), {}
  if not unit then return false end
  local function offer(key, weight, kind, what, aim)
    local function act() return command(player, kind, unit, what, (aim or game.nothing)()) end
    options[#options + 1] = { key = key, weight = weight, act = act }
  end
  for _, add in ipairs({ offer_spells, offer_production, offer_items, offer_visits, offer_moves }) do
    add(offer, unit)
  end
  local has_acted, total = act_on(options)
  last_told[unit], appeal_of_type[unit.type] = game.now, total + LEAST_APPEAL
  return has_acted
end

-- What a player can do

local function shop(player)
  local options = {}
  for _, unit in ipairs(game.units) do
    if unit.wares and not unit.is_hidden and (unit.owner == player or game.customer(player, unit)) then
      for _, ware in ipairs(unit.wares) do
        local function act() game.send(player, "buy", unit, ware.id) end
        options[#options + 1] = game.can_buy(player, unit, ware) and { key = ware.id, act = act } or nil
      end
    end
  end
  return act_on(options)
end

local function look(player)
  local unit = one_of(those(game.units, N.BlzIsUnitSelectable))
  if not unit then return false end
  for _ = 1, random() < 0.3 and 2 or 1 do game.send(player, "select", unit) end
  return true
end

local known, heard = {}, {}

local function hear(word)
  if not known[word] then known[word], heard[#heard + 1] = true, word end
end

for _, word in ipairs(commands) do hear(word) end

local function hear_commands_in(text)
  for word in (" " .. game.plain(text)):gmatch("[%s\"'(]([-!]%a%w*)") do hear(word) end
end

game.on("message", hear_commands_in)
game.on("text", hear_commands_in)

local ARGUMENTS = { " 1", " 2", " 5", " 100", " 2000", " 0", " -1", " red", " on", " 1 2" }

local function chat(player)
  local options, prefixes = {}, {}
  local function offer(text, takes_more, weight)
    local function say() game.send(player, "chat", text) end
    local function say_more() game.send(player, "chat", text:gsub(" $", "") .. one_of(ARGUMENTS)) end
    options[#options + 1] = { key = text, weight = weight, act = say }
    options[#options + 1] = takes_more and { key = text .. " ...", weight = weight, act = say_more } or nil
  end
  for _, listener in ipairs(game.listeners(player, CHAT)) do
    local pattern = listener.pattern or ""
    if pattern:find("%w") then
      offer(pattern, not listener.is_exact)
    else
      prefixes[#prefixes + 1] = pattern
    end
  end
  local prefix = one_of(prefixes)
  for _, word in ipairs(prefix and heard or {}) do
    offer(word:find("^%p") and word or (prefix == "" and "-" or prefix) .. word, true, ID[word] and 0.1)
  end
  if prefix then offer("hello") end
  return act_on(options, true)
end

local function press(player)
  local options = {}
  for _, key in ipairs(game.heard_keys(player)) do
    local function act()
      for _, is_down in ipairs({ true, false }) do game.send(player, "key", key[1], key[2], is_down) end
    end
    options[#options + 1] = { key = "key" .. key[1], act = act }
  end
  for _, event in ipairs({ MOUSE_DOWN, MOUSE_UP, MOUSE_MOVE }) do
    local function act()
      local spot = spot_near(player.selection and player.selection[1] or { x = 0.0, y = 0.0 }, SIGHT)
      game.send(player, "mouse", event, spot.x, spot.y, one_of({ 1, 3 }))
    end
    options[#options + 1] = game.listeners(player, event)[1] and { key = "mouse" .. event, act = act }
  end
  return act_on(options, true)
end

local function content_for(frame, event)
  if event == FRAME.text_changed or event == FRAME.enter then return one_of({ "1", "25", "hello", "" }) end
  if event == FRAME.item_changed then return one_of({ 0.0, 1.0 }) end
  if event == FRAME.value_changed then
    return (frame.low or 0.0) + random() * ((frame.high or 1.0) - (frame.low or 0.0)) // 1
  end
  if event == FRAME.wheel then return one_of({ 120.0, -120.0 }) end
end

local function use_a_frame(player)
  local options = {}
  for _, frame in ipairs(game.frames) do
    for event = 1, frame.listeners and game.is_within_reach(frame) and FRAME.last or 0 do
      local function act()
        local sent = (event == FRAME.checked or event == FRAME.unchecked) and FRAME.click or event
        game.send(player, "frame", frame, sent, content_for(frame, event))
      end
      options[#options + 1] = game.listeners(frame, event)[1]
        and { key = frame.serial .. "/" .. event, act = act }
    end
  end
  return act_on(options, true)
end

-- An open dialog blocks all else.
local function answer(player)
  local dialogs, options = game.dialogs_of(player), {}
  for _, button in ipairs(dialogs[1] and dialogs[#dialogs].buttons or {}) do
    local function act() game.send(player, "click", button) end
    options[#options + 1] = not button.quits and { key = "button " .. button.text, act = act } or nil
  end
  return act_on(options)
end

-- Each pursuit with its share of the moves. One that finds nothing to do gives way to the first.
local PURSUITS = {
  { use_a_unit, 0.66 }, { shop, 0.1 }, { chat, 0.08 }, { use_a_frame, 0.08 }, { look, 0.05 }, { press, 0.03 },
}

local function move(player)
  if answer(player) or game.now < (shopping_until[player] or 0) and random() < 0.5 and shop(player) then
    return
  end
  local lot = random()
  for _, pursuit in ipairs(PURSUITS) do
    lot = lot - pursuit[2]
    if lot < 0 then return not pursuit[1](player) and pursuit[1] ~= use_a_unit and use_a_unit(player) end
  end
end

local function go_on(player)
  if not game.is_user(player) or player.is_removed then return end
  move(player)
  game.later(PAUSE * (0.5 + random()), function() go_on(player) end)
end

-- Which slots users take is known only after `config`.
game.later(PAUSE, function()
  for _, player in ipairs(game.users()) do
    if not game.has(game.client.others, player.number) then go_on(player) end
  end
end)
