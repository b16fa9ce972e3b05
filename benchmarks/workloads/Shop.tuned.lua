-- The model-written twin of Shop.wurst: maps are tables keyed by the string, and the history is a ring.
function main()
  local find, sub, StringCase, S2I = string.find, string.sub, StringCase, S2I
  local wares = { [0] = "sword", "potion", "boots", "ring", "scroll", "nothing" }
  local verbs = { [0] = "-buy", "-sell", "-BUY", "-bag", "hello" }
  local commands, prices, customers, history, said = {}, {}, {}, {}, 0
  local seed, score, tick, label = 29, 0, 0, CreateTextTag()

  local function roll(n)
    seed = (seed * 1103 + 12345) % 65521
    return seed % n
  end

  function commands.buy(who, args)
    local ware, digits = args[2], args[3]
    local price = prices[ware]
    if price and find(digits, "^%d+$") then
      local count = S2I(digits)
      local cost = price * count
      if cost <= who.gold then
        local bag, names = who.bag, who.names
        local held = bag[ware]
        if not held then names[#names + 1] = ware end
        who.gold, bag[ware] = who.gold - cost, (held or 0) + count
      end
    end
  end
  function commands.sell(who, args)
    local ware, bag, names = args[2], who.bag, who.names
    local held = bag[ware]
    if held then
      who.gold, bag[ware] = who.gold + held * prices[ware], nil
      for i = 1, #names do
        if names[i] == ware then return table.remove(names, i) end
      end
    end
  end
  function commands.bag(who)
    local text, bag, names = "gold " .. who.gold, who.bag, who.names
    for i = 1, #names do
      local name = names[i]
      text = text .. ", " .. StringCase(sub(name, 1, 1), true) .. sub(name, 2) .. " x" .. bag[name]
    end
    SetTextTagText(label, text, 10 * 0.0023)
  end

  local function onChat(who, line)
    local slot = said % 10
    local oldest = history[slot]
    history[slot], said = line, said + 1
    if oldest then score = (score * 31 + #oldest) % 1000003 end
    if sub(line, 1, 1) ~= "-" then return end
    local args, n, from = {}, 1, 2
    local at = find(line, " ", 2, true)
    while at do
      args[n] = sub(line, from, at - 1)
      n, from = n + 1, at + 1
      at = find(line, " ", from, true)
    end
    args[n] = sub(line, from)
    local command = commands[StringCase(args[1], false)]
    if command then command(who, args) end
  end

  local function frame()
    for _ = 1, 20 do
      local who, verb, ware = customers[roll(8)], verbs[roll(5)], wares[roll(6)]
      onChat(who, verb .. " " .. ware .. " " .. 1 + roll(12))
    end
    tick = tick + 1
    if tick == 400 then DisplayTimedTextToPlayer(GetLocalPlayer(), 0, 0, 45, "shop " .. score) end
  end

  for i = 0, 7 do customers[i] = { gold = 500, bag = {}, names = {} } end
  for i = 0, 4 do prices[wares[i]] = 5 + 3 * i end
  TimerStart(CreateTimer(), 1, false, function() TimerStart(CreateTimer(), 0.03125, true, frame) end)
end
