function main()
  local seed, root, free, made = 37, 0, 0, 0
  local KEY, TASK, LEFT, RIGHT, ARMOR, SPEED = {}, {}, {}, {}, {}, {}
  local STAT, HERO, AMOUNT, NEXT, freeTask, tasks = {}, {}, {}, {}, 0, 0
  local function insert(entry, key, task)
    if entry == 0 then
      entry = free
      if entry == 0 then made = made + 1 entry = made else free = RIGHT[entry] end
      KEY[entry], TASK[entry], LEFT[entry], RIGHT[entry] = key, task, 0, 0
    elseif key < KEY[entry] then
      LEFT[entry] = insert(LEFT[entry], key, task)
    else
      RIGHT[entry] = insert(RIGHT[entry], key, task)
    end
    return entry
  end
  for i = 0, 9 do ARMOR[i], SPEED[i] = 0, 300 end
  local checksum = 0
  for now = 1, 40000 do
    for _ = 1, 2 do
      local s = (seed * 75 + 74) % 65537
      local hero = s % 10
      s = (s * 75 + 74) % 65537
      local amount = 1 + s % 20
      s = (s * 75 + 74) % 65537
      local stat = s % 2 == 0 and ARMOR or SPEED
      stat[hero] = stat[hero] + amount
      s = (s * 75 + 74) % 65537
      seed = s
      local task = freeTask
      if task == 0 then tasks = tasks + 1 task = tasks else freeTask = NEXT[task] end
      STAT[task], HERO[task], AMOUNT[task] = stat, hero, amount
      root = insert(root, now + 1 + s % 200, task)
    end
    while root ~= 0 do
      local parent, entry = 0, root
      local left = LEFT[entry]
      while left ~= 0 do
        parent, entry = entry, left
        left = LEFT[entry]
      end
      if KEY[entry] > now then break end
      if parent == 0 then root = RIGHT[entry] else LEFT[parent] = RIGHT[entry] end
      RIGHT[entry], free = free, entry
      local task = TASK[entry]
      local stat, hero = STAT[task], HERO[task]
      stat[hero] = stat[hero] - AMOUNT[task]
      NEXT[task], freeTask = freeTask, task
    end
    checksum = (checksum + ARMOR[0] + SPEED[1]) % 1000003
  end
  println(I2S(checksum))
end
