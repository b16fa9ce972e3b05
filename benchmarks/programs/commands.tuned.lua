function main()
  local sub, S2I = string.sub, S2I
  local seed, checksum, VERBS = 31, 0, { "-gold", "-level", "-kick", "-zoom" }
  for _ = 1, 40000 do
    seed = (seed * 75 + 74) % 65537
    local line = VERBS[seed % 4 + 1]
    seed = (seed * 75 + 74) % 65537
    for _ = 0, seed % 3 do
      seed = (seed * 75 + 74) % 65537
      line = line .. " " .. seed % 5000
    end
    local at, size, verb, total = 1, #line, nil, 0
    while at <= size do
      local start = at
      while at <= size and sub(line, at, at) ~= " " do at = at + 1 end
      local word = sub(line, start, at - 1)
      at = at + 1
      if verb then total = total + S2I(word) else verb = word end
    end
    local text
    if verb == "-gold" then text = "gave " .. total .. " gold "
    elseif verb == "-level" then text = "level " .. total // 100 .. " "
    elseif verb == "-kick" then text = "kicked " .. total % 12 .. " "
    else text = "unknown " end
    checksum = checksum + #text
  end
  println(I2S(checksum))
end
