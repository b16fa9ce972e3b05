function main()
  local sin, cos, R2I = math.sin, math.cos, R2I
  local X, Y, VX, VY, BOUNCES = {}, {}, {}, {}, {}
  local seed, size, landed = 41, 0, 0
  for _ = 1, 2500 do
    for _ = 1, 4 do
      seed = (seed * 75 + 74) % 65537
      local direction = 0.75 + seed % 100 / 64.0
      seed = (seed * 75 + 74) % 65537
      local force = 4.0 + seed % 6
      size = size + 1
      X[size], Y[size], BOUNCES[size] = 0.0, 1.0, 0
      VX[size], VY[size] = cos(direction) * force, sin(direction) * force
    end
    for i = size, 1, -1 do
      local vx, vy = VX[i] * 0.984375, (VY[i] - 0.25) * 0.984375
      local x, y = X[i] + vx, Y[i] + vy
      VX[i] = vx
      X[i] = x
      if y < 0.0 then
        local bounces = BOUNCES[i] + 1
        if bounces == 3 then
          landed = (landed + R2I(x) + 1000) % 1000003
          X[i], Y[i], VX[i], VY[i], BOUNCES[i] = X[size], Y[size], VX[size], VY[size], BOUNCES[size]
          size = size - 1
        else
          Y[i], VY[i], BOUNCES[i] = 0.0, vy * -0.5, bounces
        end
      else
        Y[i] = y
        VY[i] = vy
      end
    end
  end
  println(I2S(landed))
end
