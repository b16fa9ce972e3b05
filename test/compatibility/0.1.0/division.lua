local fmod, Test_operands, println
fmod = math.fmod
__wurst_bind = {}
__wurst_bind[#__wurst_bind + 1] = function()
	println = _ENV.println
end
__wurst_int_fill = {__index = function(t, key)
	if ((key >= 0) and (key < 32768)) then
		t[key] = 0
	end
	return 0
end}
function __wurst_report(message)
	BJDebugMsg(message)
end
function __wurst_on_error(problem)
	if (problem ~= "__wurst_abort") then
		__wurst_report(("lua error: " .. tostring(problem)))
	end
end
Test_operands = setmetatable({}, __wurst_int_fill)
function main()
	for i = 1, #__wurst_bind do
		__wurst_bind[i]()
	end
	xpcall(init_Test, __wurst_on_error)
end
function config()
	for i = 1, #__wurst_bind do
		__wurst_bind[i]()
	end
end
function init_Test()
	Test_operands[0] = 7
	Test_operands[1] = -7
	Test_operands[2] = 0
	Test_operands[3] = 1
	Test_operands[4] = -1
	Test_operands[5] = 8
	Test_operands[6] = -8
	Test_operands[7] = 2147483647
	Test_operands[8] = -2147483647
	for i = 0, 8 do
		local a = Test_operands[i]
		local line = (a .. ":")
		local t = (a // 2)
		if (t < 0) then
			t = ((a + 1) // 2)
		end
		local line = (line .. " " .. t .. "/" .. (a % 2))
		local t = (a // -2)
		if ((t < 0) and ((t * -2) ~= a)) then
			t = (t + 1)
		end
		local t = (t .. "")
		local t1 = (" " .. t .. "/")
		local t2
		if (-2 > 0) then
			t2 = (a % -2)
		else
			t2 = fmod(a, -2)
			if (t2 < 0) then
				t2 = (t2 + -2)
			end
		end
		local t3 = (t2 .. "")
		local line = (line .. t1 .. t3)
		local t4 = (a // 8)
		if (t4 < 0) then
			t4 = ((a + 7) // 8)
		end
		local t5 = (t4 .. "")
		local t6 = ((a % 8) .. "")
		local line = (line .. " " .. t5 .. "/" .. t6)
		local t7 = (a // -8)
		if ((t7 < 0) and ((t7 * -8) ~= a)) then
			t7 = (t7 + 1)
		end
		local t8 = (" " .. t7 .. "/")
		local t9
		if (-8 > 0) then
			t9 = (a % -8)
		else
			t9 = fmod(a, -8)
			if (t9 < 0) then
				t9 = (t9 + -8)
			end
		end
		local line = (line .. t8 .. t9 .. " " .. a .. "/0")
		local t10 = (a // -1)
		if ((t10 < 0) and ((t10 * -1) ~= a)) then
			t10 = (t10 + 1)
		end
		local t11 = (" " .. t10 .. "/")
		local t12
		if (-1 > 0) then
			t12 = (a % -1)
		else
			t12 = fmod(a, -1)
			if (t12 < 0) then
				t12 = (t12 + -1)
			end
		end
		local line = (line .. t11 .. t12)
		local t13 = (a // 3)
		if (t13 < 0) then
			t13 = ((a + 2) // 3)
		end
		println((line .. " " .. t13 .. "/" .. (a % 3) .. " | " .. t5 .. "/" .. t6 .. " " .. t .. "/" .. t3))
	end
	println("-3 1 -1 -1")
end
