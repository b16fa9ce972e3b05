--- a loop follows the branch
twice(function() local v; if r() > 0 then v = 1 else v = 2 end for i = v, 2 do print(i) end end)
--- code that runs once
-- idle
local v; if GetRandomInt(1, 3) > 1 then v = true else v = false end if v then print(1) else print(2) end
--- the test is a field
twice(function() local t; if r() > 0 then t = {} else t = {1} end if t[1] then print(1) else print(2) end end)
--- the test is against a number
twice(function() local v; if r() > 0 then v = 1 else v = 2 end if v == 1 then print(1) else print(2) end end)
--- the test is against a call
local function none() print("none") end
twice(function() local v; if r() > 0 then v = 1 else v = nil end if v == none() then print(1) end end)
--- the test is another operator
twice(function() local v; if r() > 0 then v = 1 else v = 2 end if -v then print(1) else print(2) end end)
--- no path knows the outcome
-- idle
twice(function() local v; if GetRandomInt(1, 3) > 1 then v = Left else v = Right end if v then print(1) end end)
--- an arm returns a closure
twice(function() local v; if r() > 0 then v = true elseif r() > 1 then v = 1 else v = false end
  if v then return function() return v end end end)
--- an arm returns a value
twice(function() local v; if r() > 0 then v = true elseif r() > 1 then v = 1 else v = false end
  if v then return print("one"), 1 end end)
--- exits from two blocks
twice(function() for i = 1, 3 do local v
  do if i == 1 then v = true; goto test end if i == 2 then goto skip end v = false; ::test:: end
  if v then print("yes") else print("no") end ::skip:: end end)
--- an arm is an empty loop
twice(function() for i = 1, 3 do local v; if i == 1 then v = true elseif i == 2 then v = 1 else v = false end
  if v then while true do break end end end end)
--- an arm is a loop
twice(function() for i = 1, 3 do local v; if i == 1 then v = true elseif i == 2 then v = 1 else v = false end
  if v then repeat i = i + 1 until i > 4 end print(i) end end)
--- a loop inside a block is left
twice(function() for n = 1, 3 do local v
  do for i = 1, 2 do if i == n then v = true; goto test end if i > 1 then break end end print("none") v = false
  ::test:: end if v then print("yes") else print("no") end end end)
