-- Messages as a terminal shows them: each with the game's time, and in the colours that it asks for.

local game, has_colours = ...
local box, plain_print = game.box, game.box.print

local function style(code) return has_colours and "\27[" .. code .. "m" or "" end

local function colour(red, green, blue)
  return style(("38;2;%d;%d;%d"):format(tonumber(red, 16), tonumber(green, 16), tonumber(blue, 16)))
end

function box.print(text)
  local time = ("%d:%04.1f"):format(game.now // 60, math.floor(game.now % 60 * 10 + 1e-6) / 10)
  text = tostring(text):gsub("[%z\1-\8\11-\31\127]", "?"):gsub("|[cC]%x%x(%x%x)(%x%x)(%x%x)", colour)
  text = text:gsub("|[rR]", style("0")):gsub("|[nN]", "\n"):gsub("\n", "\n" .. (" "):rep(#time + 1))
  plain_print(style("2") .. time .. style("0") .. " " .. text .. style("0"))
end
