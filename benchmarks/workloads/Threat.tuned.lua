-- The model-written twin of Threat.wurst: tables keyed by the unit, and an array of attackers.
function main()
  local UnitDamageTarget = UnitDamageTarget
  local CHAOS, UNIVERSAL, WHOKNOWS = ATTACK_TYPE_CHAOS, DAMAGE_TYPE_UNIVERSAL, WEAPON_TYPE_WHOKNOWS
  local data, heroes, fights = {}, {}, {}
  local seed, score, tick = 31, 0, 0

  local function roll(n)
    seed = (seed * 1103 + 12345) % 65521
    return seed % n
  end

  local function spawn(slot)
    local boss = CreateUnit(Player(1), 0x7567686f, slot * 50.0, 0.0, 0)
    fights[slot], data[boss] = { boss = boss, threat = {}, attackers = {} }, { target = false, switches = 0 }
  end

  local function frame()
    local fights = fights
    for _ = 1, 20 do
      local fight, hero = fights[roll(10)], heroes[roll(12)]
      local threat = fight.threat
      local old = threat[hero]
      if not old then
        local attackers = fight.attackers
        attackers[#attackers + 1], old = hero, 0.0
      end
      threat[hero] = old + (1.0 + roll(50))
    end
    for i = 0, 9 do
      local fight = fights[i]
      local threat, attackers, most, best = fight.threat, fight.attackers, 0.0
      for j = 1, #attackers do
        local attacker = attackers[j]
        local value = threat[attacker] * 0.875
        threat[attacker] = value
        if value > most then most, best = value, attacker end
      end
      local boss = fight.boss
      local state = data[boss]
      if best and best ~= state.target then
        state.target, state.switches = best, state.switches + 1
        UnitDamageTarget(boss, best, most, false, false, CHAOS, UNIVERSAL, WHOKNOWS)
      end
    end
    local slot = roll(30)
    if slot < 10 then
      local fight = fights[slot]
      local boss = fight.boss
      score, data[boss] = (score * 31 + data[boss].switches + #fight.attackers) % 1000003, nil
      RemoveUnit(boss)
      spawn(slot)
    end
    tick = tick + 1
    if tick == 600 then DisplayTimedTextToPlayer(GetLocalPlayer(), 0, 0, 45, "threat " .. score) end
  end

  for i = 0, 11 do heroes[i] = CreateUnit(Player(0), 0x68666f6f, i * 20.0, 0.0, 0) end
  for i = 0, 9 do spawn(i) end
  TimerStart(CreateTimer(), 1, false, function() TimerStart(CreateTimer(), 0.03125, true, frame) end)
end
