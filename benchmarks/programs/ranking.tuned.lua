function main()
  local seed = 19
  local function roll(bound)
    seed = (seed * 75 + 74) % 65537
    return seed % bound
  end
  local KILLS, GOLD, items, spare = {}, {}, {}, {}
  local function sort(low, high, before)
    if low >= high then return end
    local middle = (low + high) // 2
    sort(low, middle, before)
    sort(middle + 1, high, before)
    local left, right = low, middle + 1
    for i = low, high do
      if left > middle or (right <= high and before(items[right], items[left])) then
        spare[i] = items[right]
        right = right + 1
      else
        spare[i] = items[left]
        left = left + 1
      end
    end
    for i = low, high do items[i] = spare[i] end
  end
  for i = 1, 600 do
    KILLS[i] = roll(500)
    GOLD[i] = roll(9000)
    items[i] = i
  end
  local function byKills(a, b) return KILLS[a] > KILLS[b] end
  local checksum = 0
  for round = 1, 100 do
    local goal = roll(9000)
    sort(1, 600, byKills)
    checksum = checksum + GOLD[items[round]]
    sort(1, 600, function(a, b) return (GOLD[a] + goal) % 9000 < (GOLD[b] + goal) % 9000 end)
    checksum = checksum + KILLS[items[round]]
  end
  println(I2S(checksum))
end
