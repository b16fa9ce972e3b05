function main()
  local execute, seed, checksum = TriggerExecute, 47, 0
  local gold, owner, level, taxRate = {}, {}, {}, {}
  local eventPlayer, eventAmount = 0, 0
  local function bank()
    local who = eventPlayer
    local held = gold[who] + eventAmount
    if held < 0 then held = 0 elseif held > 99999 then held = 99999 end
    gold[who] = held
    local rate = held // 1500
    if rate > 60 then rate = 60 end
    taxRate[who] = rate
  end
  local onPayday = CreateTrigger()
  TriggerAddAction(onPayday, function() xpcall(bank, BJDebugMsg) end)
  for p = 1, 12 do gold[p], taxRate[p] = 0, 0 end
  for b = 1, 40 do
    seed = (seed * 75 + 74) % 65537
    owner[b], level[b] = 1 + seed % 12, 1
  end
  for _ = 1, 9000 do
    for p = 1, 12 do
      local income, kept = 0, 100 - taxRate[p]
      for b = 1, 40 do
        if owner[b] == p then
          local size = level[b]
          income = income + (10 + size * size) * kept // 100
        end
      end
      seed = (seed * 75 + 74) % 65537
      eventPlayer = p
      eventAmount = income - seed % 60
      execute(onPayday)
    end
    seed = (seed * 75 + 74) % 65537
    local sold = 1 + seed % 40
    seed = (seed * 75 + 74) % 65537
    local buyer = 1 + seed % 12
    seed = (seed * 75 + 74) % 65537
    owner[sold], level[sold] = buyer, 1 + seed % 5
    checksum = (checksum + gold[buyer]) % 1000003
  end
  println(I2S(checksum))
end
