-- Damage: the event before armour, the armour, the event after it, and then the loss of life.

local game = ...
local N = game.natives

local PHYSICAL, UNIVERSAL, UNKNOWN, ENHANCED = 4, 26, 0, 5 -- DAMAGE_TYPE_*
local MAGIC_IMMUNE = 26 -- UNIT_TYPE_MAGIC_IMMUNE

-- By the number of an attack type: the gameplay constant that holds its factor for each type of armour.
local ATTACKS = { "spells", "normal", "pierce", "siege", "magic", "chaos", "hero" }
local ARMOURS = game.word_field("udty", {
  "small", "medium", "large", "fort", "normal", "hero", "divine", "none",
})
game.attack_types = game.word_field("ua1t", ATTACKS)
game.word_field("ua2t", ATTACKS)

local factors = {}

-- Without that constant, every type of attack does the same to every type of armour.
local function type_factor(attack, unit)
  if not factors[attack] then
    local name = (ATTACKS[attack + 1] or ""):gsub("^.", string.upper)
    factors[attack] = {}
    for factor in (game.world.constants["DamageBonus" .. name] or ""):gmatch("[%d.]+") do
      table.insert(factors[attack], tonumber(factor))
    end
  end
  return factors[attack][(ARMOURS[unit.fields.udty] or 0) + 1] or 1
end

local function extra_armor(unit) return game.attribute_armor(unit) + game.bonus(unit, "Idef") end

function N.BlzGetUnitArmor(unit) return unit.armor + extra_armor(unit) end
function N.BlzSetUnitArmor(unit, armor) unit.armor = armor - extra_armor(unit) end
game.live_fields.udfc = { get = N.BlzGetUnitArmor, set = N.BlzSetUnitArmor }

local function armor_factor(unit)
  local armor, each = N.BlzGetUnitArmor(unit), game.setting("DefenseArmor", 0.06)
  return armor >= 0 and 1 / (1 + armor * each) or 2 - (1 - each) ^ math.min(-armor, 20)
end

local function is_magic(kind)
  return kind ~= PHYSICAL and kind ~= UNIVERSAL and kind ~= UNKNOWN and kind ~= ENHANCED
end

-- A hit has `amount`, `is_attack`, and the numbers `attack`, `kind` and `weapon`.
function game.damage(source, target, hit)
  if target.is_dead or game.is_invulnerable(target) then return false end
  if target.kind == "unit" then
    local responses = { hit = hit, damage_source = source, damage_target = target }
    game.unit_event("damaging", target, responses)
    if not (hit.is_changed and hit.amount <= 0) then
      if is_magic(hit.kind) and game.is_of_class(target, MAGIC_IMMUNE) then return false end
      hit.amount = hit.amount * type_factor(hit.attack, target)
      if hit.kind == PHYSICAL then hit.amount = hit.amount * armor_factor(target) end
      hit.is_reduced = true
      game.unit_event("damaged", target, responses)
    end
  end
  if not target.is_dead then game.set_life(target, target.life - hit.amount, source) end
  return true
end

function N.UnitDamageTarget(source, target, amount, is_attack, _, attack, kind, weapon)
  return target ~= nil and not source.is_removed and game.damage(source, target, {
    amount = amount, is_attack = is_attack, attack = game.number(attack), kind = game.number(kind),
    weapon = game.number(weapon),
  })
end

function N.UnitDamagePoint(source, delay, radius, x, y, amount, is_attack, is_ranged, attack, kind, weapon)
  game.after(delay, function()
    for _, unit in ipairs(game.units_near({ x = x, y = y }, radius)) do
      if unit ~= source then
        N.UnitDamageTarget(source, unit, amount, is_attack, is_ranged, attack, kind, weapon)
      end
    end
  end)
  return true
end

game.responses({ GetEventDamageSource = "damage_source", BlzGetEventDamageTarget = "damage_target" })

function N.GetEventDamage() return game.context.hit and game.context.hit.amount or 0.0 end
function N.BlzGetEventIsAttack() return game.context.hit and game.context.hit.is_attack or false end

function N.BlzSetEventDamage(amount)
  local hit = game.context.hit
  if hit then hit.amount, hit.is_changed = amount, true end
end

for name, field in pairs({ AttackType = "attack", DamageType = "kind", WeaponType = "weapon" }) do
  N["BlzGetEvent" .. name] = function()
    return game.constant(game.context.hit and game.context.hit[field] or 0)
  end
  N["BlzSetEvent" .. name] = function(value)
    local hit = game.context.hit
    if not hit or hit.is_reduced then return false end
    hit[field] = game.number(value)
    return true
  end
  game.takes_null["BlzSetEvent" .. name] = true
end
