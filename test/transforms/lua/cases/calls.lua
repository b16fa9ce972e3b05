--- numbers do not tell calls apart, and tables do
local function get(t) return t.v end
twice(function() if get({v = true}) == get({v = false}) then print("dead") end end)
--- a loop's callee is called again later
local t = {x = 1}; local function get() return t.x end
for _ = 1, 2 do print(get()) end t.x = 2; for _ = 1, 2 do print(get()) end
--- a callback shares a callee with a loop
local t = {x = 1}; local function get() return t.x end local function outer() return get() end
for _ = 1, 2 do TimerStart(nil, 1, true, function() print(outer()) end) print(outer()) end t.x = 2
--- a protected call in a loop
local t = {x = 0}
for _ = 1, 2 do pcall(function() t.x = 1; assert(r() < 0) t.x = 2 end) print(t.x) end
--- a recursion without an effect fails
local function f() return 1 + f() end
twice(function() local _ = f() return "survived" end)
