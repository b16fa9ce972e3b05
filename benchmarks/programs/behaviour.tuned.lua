function main()
  local seed = 23
  local LIFE, MANA, DISTANCE, DAMAGE = {}, {}, {}, {}
  local function sequence(first, second) return function(c) return first(c) and second(c) end end
  local function fallback(first, second) return function(c) return first(c) or second(c) end end
  local function isHurt(c) return LIFE[c] < 30 end
  local function isNear(range) return function(c) return DISTANCE[c] <= range end end
  local function spend(c)
    local mana = MANA[c]
    if mana < 20 then return false end
    MANA[c] = mana - 20
    return true
  end
  local function flee(c)
    DISTANCE[c] = DISTANCE[c] + 25
    LIFE[c] = LIFE[c] + 45
    return true
  end
  local function strike(power)
    return function(c)
      DAMAGE[c] = DAMAGE[c] + power
      seed = (seed * 75 + 74) % 65537
      LIFE[c] = LIFE[c] - seed % 12
      return true
    end
  end
  local function approach(c)
    DISTANCE[c] = DISTANCE[c] - 3
    MANA[c] = MANA[c] + 4
    return true
  end
  local cast = sequence(isNear(15), sequence(spend, strike(9)))
  local melee = sequence(isNear(2), strike(2))
  local brain = fallback(sequence(isHurt, flee), fallback(cast, fallback(melee, approach)))
  for c = 1, 100 do LIFE[c], MANA[c], DISTANCE[c], DAMAGE[c] = 100, 0, 40, 0 end
  for _ = 1, 2500 do
    for c = 1, 100 do brain(c) end
  end
  local checksum = 0
  for c = 1, 100 do checksum = checksum + DAMAGE[c] + LIFE[c] end
  println(I2S(checksum))
end
