function main()
  local total = 0
  for size = 4, 11 do
    local columns, rising, falling = {}, {}, {}
    for i = 1, 2 * size do columns[i], rising[i], falling[i] = false, false, false end
    local function place(row)
      if row > size then
        total = total + 1
        return
      end
      local top = row + size
      for column = 1, size do
        if not columns[column] then
          local up, down = row + column, top - column
          if not (rising[up] or falling[down]) then
            columns[column] = true
            rising[up] = true
            falling[down] = true
            place(row + 1)
            columns[column] = false
            rising[up] = false
            falling[down] = false
          end
        end
      end
    end
    place(1)
  end
  println(I2S(total))
end
