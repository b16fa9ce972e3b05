function main()
  local ops = { 0, 2, 0, 1, 7, 9, 1, 1, 5, 0, 3, 6, 2, 1, 0, 4, 2, 8, 1, 10 }
  local operands = { 1, 2, 0, 1, 0, 19, 2, 1, 0, 7, 0, 0, 2, 1, 1, 0, 1, 3, 2, 0 }
  local stack, variables, top, checksum = {}, { 0, 0 }, 0, 0
  for i = 1, 500 do
    variables[1] = i
    local at = 1
    while true do
      local op, operand = ops[at], operands[at]
      at = at + 1
      if op == 0 then top = top + 1 stack[top] = operand
      elseif op == 1 then top = top + 1 stack[top] = variables[operand]
      elseif op == 2 then variables[operand] = stack[top] top = top - 1
      elseif op == 3 then local right = stack[top] top = top - 1 stack[top] = stack[top] + right
      elseif op == 4 then local right = stack[top] top = top - 1 stack[top] = stack[top] - right
      elseif op == 5 then local right = stack[top] top = top - 1 stack[top] = stack[top] * right
      elseif op == 6 then stack[top] = stack[top] % 1009
      elseif op == 7 then local right = stack[top] top = top - 1 stack[top] = stack[top] < right and 1 or 0
      elseif op == 8 then at = operand
      elseif op == 9 then
        if stack[top] == 0 then at = operand end
        top = top - 1
      else break end
    end
    checksum = checksum + stack[top]
    top = top - 1
  end
  println(I2S(checksum))
end
