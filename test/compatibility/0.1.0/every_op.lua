local function f(a, ...)
	return a, (f(...))
end
local t, u = {1, ["a\255"] = 0xFFFFFFFF}
t[1], u = #t, 1
function g()
	t:m(u)
end
while (u < 1) do
	if t then
		break
	elseif u then
		goto next
	else
		do
		end
	end
	::next::
end
repeat
	local done
until done
for i = 1, u, 1 do
end
for k, v in f, t do
end
