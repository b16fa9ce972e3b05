--- an atom that stands for many is no constant
local ts = {}; for i = 1, 2 do ts[i] = {} end local a, b = ts[1], ts[2]; print(a == b)
--- lists of two lengths
local function f(n) if n > 0 then return 1, 2 end return 1 end print(f(r()))
--- a list of any length follows one of a known length
local function f(n) if n > 9 then return 1 end return 1, ("ab"):byte(1, 2) end print(f(r()))
--- a list of a known length follows one of any length
local function f(n) if n > 0 then return 1, ("ab"):byte(1, 2) end return 1 end print(f(r()))
