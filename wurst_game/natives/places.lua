-- Locations, rects, regions and the bounds of the map.

local game = ...
local N = game.natives

local DEFAULT_EXTENT = 4096.0 -- Until `main` sets the camera's bounds.
local CAMERA_MARGIN = 512.0
local CELL = 32.0
game.CELL = CELL
local BORDER = 1024.0 -- From the camera's bounds to the world's.

function N.Location(x, y) return game.create("location", { x = x, y = y }) end
function N.MoveLocation(location, x, y) location.x, location.y = x, y end
game.property("GetLocationX", nil, 0.0, "x")
game.property("GetLocationY", nil, 0.0, "y")
N.RemoveLocation, N.RemoveRect = game.destroy, game.destroy

function N.SetRect(rect, left, bottom, right, top)
  rect.left, rect.right = math.min(left, right), math.max(left, right)
  rect.bottom, rect.top = math.min(bottom, top), math.max(bottom, top)
end

local function area(...)
  local rect = {}
  N.SetRect(rect, ...)
  return rect
end

function N.Rect(...) return game.create("rect", area(...)) end

function N.RectFromLoc(low, high) return high and N.Rect(low.x, low.y, high.x, high.y) end
function N.SetRectFromLoc(rect, low, high)
  if low and high then N.SetRect(rect, low.x, low.y, high.x, high.y) end
end
function N.GetRectCenterX(rect) return (rect.left + rect.right) / 2 end
function N.GetRectCenterY(rect) return (rect.bottom + rect.top) / 2 end
game.property("GetRectMinX", nil, 0.0, "left")
game.property("GetRectMaxX", nil, 0.0, "right")
game.property("GetRectMinY", nil, 0.0, "bottom")
game.property("GetRectMaxY", nil, 0.0, "top")

function N.MoveRectTo(rect, x, y)
  local dx, dy = x - N.GetRectCenterX(rect), y - N.GetRectCenterY(rect)
  N.SetRect(rect, rect.left + dx, rect.bottom + dy, rect.right + dx, rect.top + dy)
end

function N.MoveRectToLoc(rect, at)
  if at then N.MoveRectTo(rect, at.x, at.y) end
end

function N.CreateRegion() return game.create("region", { rects = {} }) end
N.RemoveRegion = game.destroy

-- A region is a list of rects of cells that were added or cleared. The last one around a point decides.
for verb, is_added in pairs({ Add = true, Clear = false }) do
  local function change(region, rect)
    if rect then
      local cells = area(rect.left // CELL, rect.bottom // CELL, rect.right // CELL, rect.top // CELL)
      cells.is_added = is_added
      table.insert(region.rects, cells)
      game.notify("region changed", region)
    end
  end
  local function change_cell(region, x, y) change(region, area(x, y, x, y)) end
  N["Region" .. verb .. "Rect"], N["Region" .. verb .. "Cell"] = change, change_cell
  N["Region" .. verb .. "CellAtLoc"] = function(region, at) return at and change_cell(region, at.x, at.y) end
end

function N.IsPointInRegion(region, x, y)
  local rects, column, row = region.rects, x // CELL, y // CELL
  for i = #rects, 1, -1 do
    local cells = rects[i]
    if cells.left <= column and column <= cells.right and cells.bottom <= row and row <= cells.top then
      return cells.is_added
    end
  end
  return false
end

function N.IsLocationInRegion(region, at) return at ~= nil and N.IsPointInRegion(region, at.x, at.y) end
N.IsUnitInRegion = N.IsLocationInRegion

local camera = area(-DEFAULT_EXTENT, -DEFAULT_EXTENT, DEFAULT_EXTENT, DEFAULT_EXTENT)
local bounds

function N.SetCameraBounds(x1, y1, x2, y2, x3, y3, x4, y4)
  local min, max = math.min, math.max
  N.SetRect(camera, min(x1, x2, x3, x4), min(y1, y2, y3, y4), max(x1, x2, x3, x4), max(y1, y2, y3, y4))
  -- Without terrain, the first call tells how large the map is: it is the World Editor's.
  bounds = game.bounds()
end

function game.bounds()
  return game.world.terrain or bounds
    or area(camera.left - BORDER, camera.bottom - BORDER, camera.right + BORDER, camera.top + BORDER)
end

function N.GetWorldBounds()
  local all = game.bounds()
  return N.Rect(all.left, all.bottom, all.right, all.top)
end

game.on("start", function()
  local land = game.world.terrain
  if land then
    camera = area(land.left + BORDER, land.bottom + BORDER, land.right - BORDER, land.top - BORDER)
  end
end)

function game.camera_area(margins)
  local dx, dy = margins * N.GetCameraMargin(0), margins * N.GetCameraMargin(2)
  return N.Rect(camera.left - dx, camera.bottom - dy, camera.right + dx, camera.top + dy)
end

-- Those to the left and right are 0 and 1.
function N.GetCameraMargin(side) return side < 2 and CAMERA_MARGIN or CAMERA_MARGIN / 2 end

function N.GetCameraBoundMinX() return camera.left end
function N.GetCameraBoundMaxX() return camera.right end
function N.GetCameraBoundMinY() return camera.bottom end
function N.GetCameraBoundMaxY() return camera.top end

local starts = {}
function N.DefineStartLocation(number, x, y) starts[number] = { x = x, y = y } end
function N.DefineStartLocationLoc(number, at) return at and N.DefineStartLocation(number, at.x, at.y) end
function N.GetStartLocationLoc(number)
  return N.Location(N.GetStartLocationX(number), N.GetStartLocationY(number))
end
function N.GetStartLocationX(number) return starts[number] and starts[number].x or 0.0 end
function N.GetStartLocationY(number) return starts[number] and starts[number].y or 0.0 end
