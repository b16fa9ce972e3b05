--- a variable that no call assigns is read in place
-- has: (n + 
local n = r(); print(n + r(), n)
