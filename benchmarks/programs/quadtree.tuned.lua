function main()
  local seed, checksum, made, sum = 59, 0, 0, 0
  local X, Y, NEXT, LEFT, BOTTOM, RIGHT, TOP, FIRST, PARTS = {}, {}, {}, {}, {}, {}, {}, {}, {}
  local function quad(left, bottom, right, top)
    local id = made + 1
    made = id
    LEFT[id], BOTTOM[id], RIGHT[id], TOP[id], FIRST[id] = left, bottom, right, top, 0
    local base = id * 4
    PARTS[base - 3], PARTS[base - 2], PARTS[base - 1], PARTS[base] = 0, 0, 0, 0
    return id
  end
  local function search(node, left, bottom, right, top)
    if LEFT[node] > right or left > RIGHT[node] or BOTTOM[node] > top or bottom > TOP[node] then return end
    local walker = FIRST[node]
    while walker ~= 0 do
      local x = X[walker]
      if x >= left and x <= right then
        local y = Y[walker]
        if y >= bottom and y <= top then sum = sum + y end
      end
      walker = NEXT[walker]
    end
    local base = node * 4
    for i = base - 3, base do
      local part = PARTS[i]
      if part ~= 0 then search(part, left, bottom, right, top) end
    end
  end
  for i = 1, 400 do
    seed = (seed * 75 + 74) % 65537
    X[i] = seed % 1024
    seed = (seed * 75 + 74) % 65537
    Y[i], NEXT[i] = seed % 1024, 0
  end
  for _ = 1, 150 do
    made = 0
    local root = quad(0, 0, 1023, 1023)
    for i = 1, 400 do
      seed = (seed * 75 + 74) % 65537
      local x, y, node = (X[i] + seed % 9) % 1024, Y[i], root
      X[i] = x
      while true do
        local left = LEFT[node]
        local half = (RIGHT[node] - left + 1) // 2
        if half < 64 then break end
        local bottom, slot = BOTTOM[node], node * 4 - 3
        if x >= left + half then left, slot = left + half, slot + 1 end
        if y >= bottom + half then bottom, slot = bottom + half, slot + 2 end
        node = PARTS[slot]
        if node == 0 then
          node = quad(left, bottom, left + half - 1, bottom + half - 1)
          PARTS[slot] = node
        end
      end
      NEXT[i], FIRST[node] = FIRST[node], i
    end
    for _ = 1, 100 do
      seed = (seed * 75 + 74) % 65537
      local center = 1 + seed % 400
      local x, y = X[center], Y[center]
      sum = 0
      search(root, x - 80, y - 80, x + 80, y + 80)
      checksum = (checksum + sum) % 1000003
    end
  end
  println(I2S(checksum))
end
