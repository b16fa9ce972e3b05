--- a variable is read on the next trip of a loop
twice(function() local a = r(); local b = a; for _ = 1, 2 do print(b) a = a + 1 end end)
