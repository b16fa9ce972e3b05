-- What else this client shows in words: multiboards, leaderboards, timer dialogs, text tags and quests.

local game = ...
local N = game.natives

local MOST_TEXT_TAGS = 100

-- Without the codes for colours and new lines.
function game.plain(text)
  return (text:gsub("|[cC]%x%x%x%x%x%x%x%x", ""):gsub("|[rR]", ""):gsub("|[nN]", "\n"))
end

local panels = {} -- Each has `text`, may have `lines`, and is on the screen while `is_shown`.

local function create(kind, panel)
  panel.text = ""
  return game.append(panels, game.create(kind, panel))
end

local function destroy(panel)
  game.remove(panels, panel)
  game.destroy(panel)
end

local function set_text(panel, text) panel.text = game.localised(text) end

-- All the words on the screen, but for messages.
function game.screen()
  local lines = {}
  local function add(text) lines[#lines + 1] = text ~= "" and game.plain(text) or nil end
  for _, dialog in ipairs(game.dialogs_of(N.GetLocalPlayer())) do
    add(dialog.text)
    for _, button in ipairs(dialog.buttons) do add(button.text) end
  end
  for _, frame in ipairs(game.frames) do add(N.BlzFrameIsVisible(frame) and frame.text or "") end
  for _, panel in ipairs(panels) do
    if panel.is_shown then
      add(panel.text)
      for _, line in ipairs(panel.lines and panel:lines() or {}) do add(line) end
    end
  end
  return table.concat(lines, "\n")
end

-- Multiboards

local function rows_of(board)
  local rows = {}
  for row = 0, board.rows - 1 do
    local cells = {}
    for column = 0, board.columns - 1 do
      cells[column + 1] = board.cells[row << 16 | column] or board.filling
    end
    rows[row + 1] = table.concat(cells, " ")
  end
  return rows
end

function N.CreateMultiboard()
  return create("multiboard", { rows = 0, columns = 0, cells = {}, filling = "", lines = rows_of })
end

function N.MultiboardDisplay(board, is_shown)
  for _, panel in ipairs(is_shown and panels or {}) do
    if panel.kind == "multiboard" then panel.is_shown = false end
  end
  board.is_shown = is_shown
end

function N.MultiboardClear(board) board.rows, board.columns, board.cells = 0, 0, {} end
function N.MultiboardSetItemsValue(board, text) board.cells, board.filling = {}, game.localised(text) end
function N.MultiboardSetItemValue(item, text) item.board.cells[item.cell] = game.localised(text) end
function N.MultiboardGetItem(board, row, column)
  return game.create("multiboarditem", { board = board, cell = row << 16 | column })
end
N.DestroyMultiboard, N.MultiboardReleaseItem, N.MultiboardSetTitleText = destroy, game.destroy, set_text
game.property("MultiboardGetTitleText", nil, "", "text")
game.property("MultiboardGetRowCount", "MultiboardSetRowCount", 0, "rows")
game.property("MultiboardGetColumnCount", "MultiboardSetColumnCount", 0, "columns")
game.property("IsMultiboardDisplayed", nil, false, "is_shown")
game.property("IsMultiboardMinimized", "MultiboardMinimize", false)

-- Leaderboards

local function items_of(board)
  local lines = {}
  if N.GetLocalPlayer().leaderboard ~= board then return lines end
  for i, item in ipairs(board.items) do lines[i] = item.label .. " " .. item.value end
  return lines
end

function N.CreateLeaderboard() return create("leaderboard", { items = {}, lines = items_of }) end
function N.LeaderboardClear(board) board.items = {} end
function N.LeaderboardGetItemCount(board) return #board.items end
function N.LeaderboardAddItem(board, label, value, player)
  table.insert(board.items, { label = game.localised(label), value = value, player = player })
end

function N.LeaderboardGetPlayerIndex(board, player)
  for i, item in ipairs(board.items) do
    if item.player == player then return i - 1 end
  end
  return -1
end

function N.LeaderboardHasPlayerItem(board, player) return N.LeaderboardGetPlayerIndex(board, player) >= 0 end
function N.LeaderboardRemoveItem(board, index) game.remove(board.items, board.items[index + 1]) end
function N.LeaderboardRemovePlayerItem(board, player)
  N.LeaderboardRemoveItem(board, N.LeaderboardGetPlayerIndex(board, player))
end

for name, key in pairs({
  Value = function(item) return item.value end,
  Label = function(item) return item.label end,
  Player = function(item) return item.player and item.player.number or -1 end,
}) do
  N["LeaderboardSetItem" .. name] = function(board, index, value)
    (board.items[index + 1] or {})[name:lower()] = value
  end
  N["LeaderboardSortItemsBy" .. name] = function(board, ascends)
    for i, item in ipairs(board.items) do item.place = i end
    table.sort(board.items, function(a, b)
      if key(a) == key(b) then return a.place < b.place end
      return key(a) < key(b) == ascends
    end)
  end
end

N.DestroyLeaderboard, N.LeaderboardSetLabel = destroy, set_text
game.property("LeaderboardGetLabelText", nil, "", "text")
game.property("IsLeaderboardDisplayed", "LeaderboardDisplay", false, "is_shown")
game.property("PlayerGetLeaderboard", "PlayerSetLeaderboard", nil, "leaderboard")

-- Timer dialogs

function N.CreateTimerDialog() return create("timerdialog", {}) end
game.takes_null.CreateTimerDialog = true
N.DestroyTimerDialog, N.TimerDialogSetTitle = destroy, set_text
game.property("IsTimerDialogDisplayed", "TimerDialogDisplay", false, "is_shown")

-- Text tags. They have ids of their own, from 99 down, so a client may make one alone.

local tags, free_ids = {}, {}
for id = 0, MOST_TEXT_TAGS - 1 do free_ids[id + 1] = id end

function N.CreateTextTag()
  local id = table.remove(free_ids)
  if not id then return tags[0] end
  tags[id] = create("texttag", { id = id, is_shown = true, is_permanent = true })
  return tags[id]
end

function N.DestroyTextTag(tag)
  if not tag.is_destroyed then table.insert(free_ids, tag.id) end
  destroy(tag)
end

local function set_expiry(tag)
  game.cancel(tag.expiry)
  if tag.lifespan and not tag.is_permanent then
    tag.expiry = game.later(tag.lifespan, function() N.DestroyTextTag(tag) end)
  end
end

for name, field in pairs({ Lifespan = "lifespan", Permanent = "is_permanent" }) do
  N["SetTextTag" .. name] = function(tag, value)
    tag[field] = value
    set_expiry(tag)
  end
end

N.SetTextTagText = set_text
function N.SetTextTagVisibility(tag, is_shown) tag.is_shown = is_shown end

-- Quests

function N.CreateQuest() return game.create("quest", {}) end
function N.QuestCreateItem() return game.create("questitem", {}) end
function N.QuestSetDescription(_, text) game.notify("text", game.localised(text)) end
N.QuestItemSetDescription, N.DestroyQuest = N.QuestSetDescription, game.destroy

local QUEST_STATES = { Required = true, Completed = false, Discovered = true, Failed = false, Enabled = true }
for state, default in pairs(QUEST_STATES) do
  game.property("IsQuest" .. state, "QuestSet" .. state, default)
end
game.property("IsQuestItemCompleted", "QuestItemSetCompleted", false)
