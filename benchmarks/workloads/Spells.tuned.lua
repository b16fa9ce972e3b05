-- The twin of Spells.wurst: one trigger and a table of spells, pooled timers, and each native asked once.
function main()
  local GetUnitX, GetUnitY, SetUnitX, SetUnitY, GetOwningPlayer = GetUnitX, GetUnitY, SetUnitX, SetUnitY, GetOwningPlayer
  local Enum, FirstOfGroup, GroupRemoveUnit = GroupEnumUnitsInRange, FirstOfGroup, GroupRemoveUnit
  local IsUnitEnemy, IsUnitAlly, UnitAlive, UnitDamageTarget = IsUnitEnemy, IsUnitAlly, UnitAlive, UnitDamageTarget
  local TimerStart, PauseTimer, GetFilterUnit, sqrt = TimerStart, PauseTimer, GetFilterUnit, math.sqrt
  local GetUnitState, SetUnitState = GetUnitState, SetUnitState
  local CHAOS, UNIVERSAL, WHOKNOWS, LIFE = ATTACK_TYPE_CHAOS, DAMAGE_TYPE_UNIVERSAL, WEAPON_TYPE_WHOKNOWS, UNIT_STATE_LIFE
  local NOVA, BOLT, HEAL = 0x41303031, 0x41303032, 0x41303033
  local army, pool, pooled, group, filtered, floating = {}, {}, 0, CreateGroup(), CreateGroup(), CreateTextTag()
  local seed, struck, total, tick = 5, 0, 0.0, 0

  local function roll(n)
    seed = (seed * 1103 + 12345) % 65521
    return seed % n
  end
  local function getTimer()
    local n = pooled
    if n == 0 then return CreateTimer() end
    pooled = n - 1
    return pool[n]
  end
  local function release(timer)
    PauseTimer(timer)
    local n = pooled + 1
    pool[n] = timer
    pooled = n
  end

  local function knockBack(u, pushX, pushY)
    local timer, count = getTimer(), 4
    TimerStart(timer, 0.03125, true, function()
      local left = count - 1
      if left < 0 then return release(timer) end
      count = left
      local share = 1.0 - (1.0 - left / 4)
      local x, y = GetUnitX(u) + pushX * share, GetUnitY(u) + pushY * share
      if x > -900 and x < 900 and y > -900 and y < 900 then
        SetUnitX(u, x)
        SetUnitY(u, y)
      end
    end)
  end

  local function bolt(caster, target, jumps)
    local amount = 10.0 * jumps
    struck, total = struck + 1, total + amount
    UnitDamageTarget(caster, target, amount, false, false, CHAOS, UNIVERSAL, WHOKNOWS)
    if jumps > 1 then
      local timer = getTimer()
      TimerStart(timer, 0.125, false, function()
        local x, y, owner, group = GetUnitX(target), GetUnitY(target), GetOwningPlayer(caster), group
        local best, nearest = nil, 1000000.0
        Enum(group, x, y, 450.0, nil)
        while true do
          local u = FirstOfGroup(group)
          if not u then break end
          GroupRemoveUnit(group, u)
          if u ~= target and IsUnitEnemy(u, owner) then
            local dx, dy = x - GetUnitX(u), y - GetUnitY(u)
            local distance = dx * dx + dy * dy
            if distance < nearest then best, nearest = u, distance end
          end
        end
        if best then bolt(caster, best, jumps - 1) end
        release(timer)
      end)
    end
  end

  local healer, healing
  local healFilter = Filter(function()
    local u = GetFilterUnit()
    if IsUnitAlly(u, healer) then
      local life = GetUnitState(u, LIFE) + healing
      SetUnitState(u, LIFE, life < 600.0 and life or 600.0)
    end
  end)

  local spells = {
    [NOVA] = function(caster)
      local x, y, owner, group = GetSpellTargetX(), GetSpellTargetY(), GetOwningPlayer(caster), group
      local power = 20.0 * GetUnitAbilityLevel(caster, NOVA)
      local yaw = GetRandomReal(0.0, 359.0) * 0.017453293
      local fx = AddSpecialEffect("nova.mdl", x, y)
      BlzSetSpecialEffectScale(fx, 1.0)
      BlzSetSpecialEffectYaw(fx, yaw)
      DestroyEffect(fx)
      Enum(group, x, y, 400.0, nil)
      while true do
        local u = FirstOfGroup(group)
        if not u then break end
        GroupRemoveUnit(group, u)
        if IsUnitEnemy(u, owner) and UnitAlive(u) then
          local dx, dy = GetUnitX(u) - x, GetUnitY(u) - y
          local distance = sqrt(dx * dx + dy * dy)
          local amount = power * (1.0 - distance / 800.0)
          struck, total = struck + 1, total + amount
          UnitDamageTarget(caster, u, amount, false, false, CHAOS, UNIVERSAL, WHOKNOWS)
          if distance < 150 then knockBack(u, dx * 0.125, dy * 0.125) end
        end
      end
    end,
    [BOLT] = function(caster) bolt(caster, GetSpellTargetUnit(), 4) end,
    [HEAL] = function(caster)
      healer, healing = GetOwningPlayer(caster), 5.0 * GetUnitAbilityLevel(caster, HEAL)
      Enum(filtered, GetSpellTargetX(), GetSpellTargetY(), 350.0, healFilter)
      GroupClear(filtered)
      SetTextTagText(floating, "+" .. math.floor(healing), 10 * 0.0023)
    end,
  }
  local trigger = CreateTrigger()
  for i = 0, 27 do TriggerRegisterPlayerUnitEvent(trigger, Player(i), EVENT_PLAYER_UNIT_SPELL_EFFECT, nil) end
  TriggerAddCondition(trigger, Filter(function() spells[GetSpellAbilityId()](GetTriggerUnit()) end))

  local function frame()
    for i = 1, 2 do
      local x, y = roll(1200) - 600.0, roll(1200) - 600.0
      IssuePointOrderById(army[roll(48)], i == 1 and NOVA or HEAL, x, y)
    end
    IssueTargetOrderById(army[roll(48)], BOLT, army[roll(48)])
    tick = tick + 1
    if tick == 600 then
      DisplayTimedTextToPlayer(GetLocalPlayer(), 0, 0, 45, "spells " .. struck .. " " .. math.floor(total))
    end
  end

  for i = 0, 47 do army[i] = CreateUnit(Player(i % 2), 0x68666f6f, i % 8 * 160.0 - 560, i // 8 * 200.0 - 500, 0) end
  local first = getTimer()
  for _ = 1, 3 do release(CreateTimer()) end -- The library's start leaves three in its pool.
  TimerStart(first, 1, false, function()
    TimerStart(getTimer(), 0.03125, true, frame)
    release(first)
  end)
end
