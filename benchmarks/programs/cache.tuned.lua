function main()
  local KEY, VALUE, NEWER, OLDER, index = { 0 }, { 0 }, { 1 }, { 1 }, {}
  local seed, made, loads, checksum = 43, 1, 0, 0
  for _ = 1, 500000 do
    seed = (seed * 75 + 74) % 65537
    local bound = 1 + seed % 600
    seed = (seed * 75 + 74) % 65537
    local key = 1 + seed % bound
    local entry = index[key]
    if entry then
      local newer, older = NEWER[entry], OLDER[entry]
      OLDER[newer] = older
      NEWER[older] = newer
    else
      if made > 200 then
        entry = NEWER[1]
        local newer = NEWER[entry]
        OLDER[newer] = 1
        NEWER[1] = newer
        index[KEY[entry]] = false
      else
        made = made + 1
        entry = made
      end
      loads = loads + 1
      KEY[entry] = key
      VALUE[entry] = key * key % 977
      index[key] = entry
    end
    local last = OLDER[1]
    OLDER[entry] = last
    NEWER[entry] = 1
    NEWER[last] = entry
    OLDER[1] = entry
    checksum = (checksum + VALUE[entry]) % 1000003
  end
  println(I2S(checksum + loads))
end
