function main()
  local seed, checksum, limits, digits = 53, 0, {}, {}
  for _ = 1, 2500 do
    local length = 0
    for item = 1, 40 do
      seed = (seed * 75 + 74) % 65537
      local limit = 2 + seed % 300 + item
      limits[item] = limit
      seed = (seed * 75 + 74) % 65537
      local carry = seed % limit
      for i = 1, length do
        local product = digits[i] * limit + carry
        digits[i] = product % 10000
        carry = product // 10000
      end
      while carry > 0 do
        length = length + 1
        digits[length] = carry % 10000
        carry = carry // 10000
      end
    end
    for item = 40, 1, -1 do
      local divisor, rest = limits[item], 0
      for i = length, 1, -1 do
        local part = rest * 10000 + digits[i]
        digits[i] = part // divisor
        rest = part % divisor
      end
      while length > 0 and digits[length] == 0 do length = length - 1 end
      checksum = (checksum * 7 + rest) % 1000003
    end
  end
  println(I2S(checksum))
end
