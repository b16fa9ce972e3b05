function main()
  local seed, checksum = 61, 0
  local score, streak, counts = { 0, 0, 0, 0, 0, 0, 0, 0 }, { 0, 0, 0, 0, 0, 0, 0, 0 }, { 0, 0, 0, 0, 0, 0 }
  for turn = 1, 120000 do
    for _ = 1, 3 + turn % 9 do
      seed = (seed * 75 + 74) % 65537
      local face = 1 + seed % 6
      counts[face] = counts[face] + 1
    end
    local best, sum = 0, 0
    for i = 1, 6 do
      local count = counts[i]
      counts[i] = 0
      sum = sum + i * count
      if count > best then best = count end
    end
    local who = 1 + turn % 8
    score[who], streak[who] = sum, best
    seed = (seed * 75 + 74) % 65537
    local first = score[1 + seed % 8]
    seed = (seed * 75 + 74) % 65537
    checksum = (checksum + first * streak[1 + seed % 8]) % 1000003
  end
  println(I2S(checksum))
end
