local Step_ids, Cell_free, Composition_total, R2I, Composition_table_int, Cell_ids, Composition_steps, Step_class, Cell_marks, Composition_seen, Step_init1_cell, fmod, Cell_next, Cell_content_b, Cell_content_a, println, __wurst_empty_row, GetLocalPlayer
fmod = math.fmod
__wurst_bind = {}
__wurst_bind[#__wurst_bind + 1] = function()
	R2I = _ENV.R2I
	println = _ENV.println
	GetLocalPlayer = _ENV.GetLocalPlayer
end
__wurst_int_fill = {__index = function(t, key)
	if ((key >= 0) and (key < 32768)) then
		t[key] = 0
	end
	return 0
end}
__wurst_real_fill = {__index = function(t, key)
	if ((key >= 0) and (key < 32768)) then
		t[key] = 0.0
	end
	return 0.0
end}
__wurst_bool_fill = {__index = function(t, key)
	if ((key >= 0) and (key < 32768)) then
		t[key] = false
	end
	return false
end}
__wurst_int_default = {__index = function(t, key)
	return 0
end}
__wurst_int_rows = {__index = function(t, key)
	local row = setmetatable({}, __wurst_int_default)
	t[key] = row
	return row
end}
function __wurst_new_hashtable()
	return {int = {}, real = {}, bool = {}, string = {}, handle = {}}
end
__wurst_empty_row = setmetatable({}, {__newindex = function()
end})
__wurst_null_store = {}
__wurst_null_hashtable = {int = __wurst_null_store, real = __wurst_null_store, bool = __wurst_null_store, string = __wurst_null_store, handle = __wurst_null_store}
function __wurst_new_row(store, parent)
	if (store == __wurst_null_store) then
		return __wurst_empty_row
	end
	local row = {}
	store[parent] = row
	return row
end
function __wurst_report(message)
	BJDebugMsg(message)
end
function __wurst_on_error(problem)
	if (problem ~= "__wurst_abort") then
		__wurst_report(("lua error: " .. tostring(problem)))
	end
end
Cell_content_a = setmetatable({}, __wurst_int_fill)
Cell_content_b = setmetatable({}, __wurst_real_fill)
Cell_marks = setmetatable({}, __wurst_int_rows)
Composition_table_int = __wurst_null_store
Composition_steps = setmetatable({}, __wurst_int_fill)
Composition_seen = setmetatable({}, __wurst_bool_fill)
Composition_total = 0
Step_init1_cell = setmetatable({}, __wurst_int_fill)
Cell_free = 0
Cell_ids = 0
Cell_next = setmetatable({}, __wurst_int_fill)
Step_ids = 0
Step_class = setmetatable({}, __wurst_int_fill)
function init_Composition()
	Composition_table_int = (__wurst_new_hashtable() or __wurst_null_hashtable).int
	Composition_total = 0
	Composition_init()
end
function main()
	for i = 1, #__wurst_bind do
		__wurst_bind[i]()
	end
	xpcall(init_Composition, __wurst_on_error)
end
function config()
	for i = 1, #__wurst_bind do
		__wurst_bind[i]()
	end
end
function Composition_init()
	local cell = Cell_free
	if (cell == 0) then
		cell = (Cell_ids + 1)
		Cell_ids = cell
	else
		Cell_free = Cell_next[cell]
	end
	Cell_next[cell] = -1
	Cell_content_a[cell] = 0
	Cell_content_b[cell] = 0.0
	Cell_marks[cell] = setmetatable({[0] = 0, 0}, __wurst_int_default)
	local counts = {[0] = 0, 0, 0, 0, 0, 0, 0, 0}
	local t = (Step_ids + 1)
	Step_ids = t
	Step_class[t] = 3
	Composition_steps[0] = t
	local t = (Step_ids + 1)
	Step_ids = t
	Step_class[t] = 4
	Step_init1_cell[t] = cell
	Composition_steps[1] = t
	local marks = Cell_marks[cell]
	local marks1 = marks[1]
	local total = Composition_total
	local a = Cell_content_a[cell]
	local b = Cell_content_b[cell]
	local row = (Composition_table_int[1] or __wurst_new_row(Composition_table_int, 1))
	for i = -3, 4 do
		local it = Composition_steps[i % 2]
		if (Step_class[it] == 3) then
			local t = (i // 3)
			if (t < 0) then
				t = ((i + 2) // 3)
			end
			a = (t + 42)
		else
			local t
			if (-4 > 0) then
				t = (i % -4)
			else
				t = fmod(i, -4)
				if (t < 0) then
					t = (t + -4)
				end
			end
			a = (t + Cell_marks[Step_init1_cell[it]][1])
		end
		b = (i / 2.0)
		marks1 = (marks1 + i)
		marks[1] = marks1
		local t = (i + 3)
		counts[t] = total
		Composition_seen[t] = (a > 0)
		local result = 0
		if (a >= 0) then
			result = (a + (((b >= 0.0) and (((b < 2147483648.0) and ((b // 1.0) | 0)) or R2I(b))) or (((b > -2147483648.0) and -((-b // 1.0) | 0)) or R2I(b))))
			if (i >= 0) then
				result = (result + (i + 1))
			end
		end
		total = (total + result)
		row[i] = ((row[i - 1] or 0) + total)
	end
	Cell_content_b[cell] = b
	Cell_content_a[cell] = a
	Composition_total = total
	if (Cell_next[cell] == -1) then
		Cell_next[cell] = Cell_free
		Cell_free = cell
	else
		__wurst_report("Double free of Cell")
	end
	if ((GetLocalPlayer() ~= nil) and Composition_seen[1]) then
		println(((Composition_total + counts[4]) .. " " .. ((Composition_table_int[1] or __wurst_empty_row)[4] or 0)))
	end
end
