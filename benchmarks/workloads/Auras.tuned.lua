-- The twin of Auras.wurst: buffs are tables in an array and keyed by their unit, and each aura has its own loop.
function main()
  local GetUnitX, GetUnitY, GetOwningPlayer, GetPlayerId = GetUnitX, GetUnitY, GetOwningPlayer, GetPlayerId
  local Enum, Size, At, GroupClear = GroupEnumUnitsInRange, BlzGroupGetSize, BlzGroupUnitAt, GroupClear
  local IsUnitEnemy, IsUnitAlly, UnitAlive, UnitDamageTarget = IsUnitEnemy, IsUnitAlly, UnitAlive, UnitDamageTarget
  local GetUnitState, SetUnitState, sqrt = GetUnitState, SetUnitState, math.sqrt
  local CHAOS, UNIVERSAL, WHOKNOWS, LIFE = ATTACK_TYPE_CHAOS, DAMAGE_TYPE_UNIVERSAL, WEAPON_TYPE_WHOKNOWS, UNIT_STATE_LIFE
  local army, auras, buffs, count, buffOf, score, nearby = {}, {}, {}, 0, {}, { [0] = 0, 0 }, CreateGroup()
  local seed, tick = 3, 0

  local function roll(n)
    seed = (seed * 1103 + 12345) % 65521
    return seed % n
  end

  local function devotion(source)
    local owner, nearby = GetOwningPlayer(source), nearby
    Enum(nearby, GetUnitX(source), GetUnitY(source), 300.0, nil)
    for i = 0, Size(nearby) - 1 do
      local u = At(nearby, i)
      if UnitAlive(u) and IsUnitAlly(u, owner) then
        local buff = buffOf[u]
        if buff then
          local stacks = buff.stacks
          buff.left = 0.25
          if stacks < 5 then buff.stacks = stacks + 1 end
        else
          buff = { bearer = u, left = 0.25, stacks = 1, fx = AddSpecialEffectTarget("devotion.mdl", u, "origin") }
          count = count + 1
          buffs[count], buffOf[u] = buff, buff
        end
      end
    end
    GroupClear(nearby)
  end

  local function immolation(source)
    local owner, x, y, nearby = GetOwningPlayer(source), GetUnitX(source), GetUnitY(source), nearby
    local id = GetPlayerId(owner)
    Enum(nearby, x, y, 250.0, nil)
    for i = 0, Size(nearby) - 1 do
      local u = At(nearby, i)
      if UnitAlive(u) and IsUnitEnemy(u, owner) then
        local dx, dy = x - GetUnitX(u), y - GetUnitY(u)
        score[id] = score[id] + 1
        local amount = (1.0 - sqrt(dx * dx + dy * dy) / 250.0) * (buffOf[u] and 2.0 or 4.0)
        UnitDamageTarget(source, u, amount, false, false, CHAOS, UNIVERSAL, WHOKNOWS)
      end
    end
    GroupClear(nearby)
  end

  local function frame()
    for i = 1, #auras do
      local aura = auras[i]
      local source = aura.source
      if roll(8) == 0 then
        local x, y = roll(1400) - 700.0, roll(1000) - 500.0
        SetUnitX(source, x)
        SetUnitY(source, y)
      end
      aura.pulse(source)
    end
    local buffs, kept = buffs, 0
    for i = 1, count do
      local buff = buffs[i]
      local left, bearer = buff.left - 0.03125, buff.bearer
      if left <= 0 then
        local id = GetPlayerId(GetOwningPlayer(bearer))
        score[id] = score[id] + buff.stacks
        DestroyEffect(buff.fx)
        buffOf[bearer] = nil
      else
        buff.left = left
        SetUnitState(bearer, LIFE, GetUnitState(bearer, LIFE) + buff.stacks * 0.25)
        kept = kept + 1
        buffs[kept] = buff
      end
    end
    for i = kept + 1, count do buffs[i] = nil end
    count, tick = kept, tick + 1
    if tick == 500 then
      DisplayTimedTextToPlayer(GetLocalPlayer(), 0, 0, 45, "auras " .. score[0] .. " " .. score[1] .. " " .. count)
    end
  end

  for i = 0, 59 do army[i] = CreateUnit(Player(i % 2), 0x68666f6f, i % 10 * 150.0 - 700, i // 10 * 180.0 - 450, 0) end
  for i = 0, 4 do
    auras[#auras + 1] = { source = army[i * 11], pulse = devotion }
    auras[#auras + 1] = { source = army[i * 11 + 5], pulse = immolation }
  end
  TimerStart(CreateTimer(), 1, false, function() TimerStart(CreateTimer(), 0.03125, true, frame) end)
end
