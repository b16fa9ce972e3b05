function main()
  local seed, checksum, grid, other = 29, 0, {}, {}
  local DX, DY = { 1, -1, 0, 0 }, { 0, 0, 1, -1 }
  for _ = 1, 10 do
    for i = 1, 4096 do
      seed = (seed * 75 + 74) % 65537
      grid[i] = seed % 100 < 45
    end
    for _ = 1, 4 do
      for y = 0, 63 do
        for x = 0, 63 do
          local count = 0
          for row = y - 1, y + 1 do
            if row < 0 or row > 63 then
              count = count + 3
            else
              local base = row * 64 + 1
              for column = x - 1, x + 1 do
                if column < 0 or column > 63 or grid[base + column] then count = count + 1 end
              end
            end
          end
          other[y * 64 + x + 1] = count >= 5
        end
      end
      grid, other = other, grid
    end
    for y = 0, 63 do
      for x = 0, 63 do
        if not grid[y * 64 + x + 1] then
          local xs, ys, count, filled = { x }, { y }, 1, 0
          grid[y * 64 + x + 1] = true
          while count > 0 do
            local hx, hy = xs[count], ys[count]
            count = count - 1
            filled = filled + 1
            for i = 1, 4 do
              local tx, ty = hx + DX[i], hy + DY[i]
              if tx >= 0 and tx < 64 and ty >= 0 and ty < 64 then
                local at = ty * 64 + tx + 1
                if not grid[at] then
                  grid[at] = true
                  count = count + 1
                  xs[count], ys[count] = tx, ty
                end
              end
            end
          end
          checksum = (checksum * 31 + filled) % 1000003
        end
      end
    end
  end
  println(I2S(checksum))
end
