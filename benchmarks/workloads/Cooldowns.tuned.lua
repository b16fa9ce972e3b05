-- The model-written twin of Cooldowns.wurst: maps and sets are tables keyed by the unit, and lists are arrays.
function main()
  local SetUnitX, UnitDamageTarget, UnitAddAbility, UnitRemoveAbility = SetUnitX, UnitDamageTarget, UnitAddAbility, UnitRemoveAbility
  local CHAOS, UNIVERSAL, WHOKNOWS = ATTACK_TYPE_CHAOS, DAMAGE_TYPE_UNIVERSAL, WEAPON_TYPE_WHOKNOWS
  local statsOf, army, auras = {}, {}, {}
  local seed, score, tick = 23, 0, 0

  local function roll(n)
    seed = (seed * 1103 + 12345) % 65521
    return seed % n
  end

  local function update(aura)
    local statsOf, army, inside, bonus = statsOf, army, aura.inside, aura.bonus
    local centre = statsOf[aura.carrier]
    local x, y = centre.x, centre.y
    for i = 1, #army do
      local u = army[i]
      local stats = statsOf[u]
      local dx, dy = x - stats.x, y - stats.y
      if dx * dx + dy * dy < 90000.0 then
        if not inside[u] then
          inside[u] = true
          stats.armor = stats.armor + bonus
          UnitAddAbility(u, 0x41617572)
        end
      elseif inside[u] then
        inside[u] = nil
        stats.armor = stats.armor - bonus
        UnitRemoveAbility(u, 0x41617572)
      end
    end
  end

  local function frame()
    local statsOf, army = statsOf, army
    for _ = 1, 6 do
      local u = army[roll(48) + 1]
      local stats, x = statsOf[u], roll(1000) - 500.0
      stats.x, stats.y = x, roll(1000) - 500.0
      SetUnitX(u, x)
      local spell, left, spells = 0x41303030 + roll(4), stats.left, stats.spells
      if not left[spell] then
        left[spell], spells[#spells + 1] = 4 + roll(12), spell
        UnitDamageTarget(u, army[roll(48) + 1], 10.0, false, false, CHAOS, UNIVERSAL, WHOKNOWS)
      end
    end
    for i = 1, #auras do update(auras[i]) end
    local sum = score
    for i = 1, #army do
      local stats = statsOf[army[i]]
      local left, spells, ready = stats.left, stats.spells
      for j = 1, #spells do
        local spell = spells[j]
        local n = left[spell] - 1
        left[spell] = n
        if n <= 0 then ready = j end
      end
      if ready then left[table.remove(spells, ready)] = nil end
      sum = (sum * 31 + stats.armor + #spells) % 1000003
    end
    score, tick = sum, tick + 1
    if tick == 500 then DisplayTimedTextToPlayer(GetLocalPlayer(), 0, 0, 45, "cooldowns " .. score) end
  end

  for i = 0, 47 do
    local u = CreateUnit(Player(i % 2), 0x68666f6f, i * 20.0, 0.0, 0)
    army[i + 1], statsOf[u] = u, { x = i * 20.0, y = 0.0, armor = 0, left = {}, spells = {} }
    if i % 8 == 0 then auras[#auras + 1] = { carrier = u, bonus = 1 + i // 8, inside = {} } end
  end
  TimerStart(CreateTimer(), 1, false, function() TimerStart(CreateTimer(), 0.03125, true, frame) end)
end
