-- Locations, rects, regions and the bounds of the map, which is flat.

local game = ...
local N = game.natives

local DEFAULT_EXTENT = 4096.0 -- Until `main` sets the camera's bounds.
local CAMERA_MARGIN = 512.0
local CELL = 32.0
local BORDER = 1024.0 -- From the camera's bounds to the world's.

function N.Location(x, y) return { x = x, y = y } end
function N.MoveLocation(location, x, y) location.x, location.y = x, y end
game.property("GetLocationX", nil, 0.0, "x")
game.property("GetLocationY", nil, 0.0, "y")
game.property("GetLocationZ", nil, 0.0, "z")
N.RemoveLocation, N.RemoveRect = game.nothing, game.nothing

function N.SetRect(rect, left, bottom, right, top)
  rect.left, rect.right = math.min(left, right), math.max(left, right)
  rect.bottom, rect.top = math.min(bottom, top), math.max(bottom, top)
end

function N.Rect(...)
  local rect = {}
  N.SetRect(rect, ...)
  return rect
end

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

function game.is_in_rect(rect, x, y)
  return rect.left <= x and x <= rect.right and rect.bottom <= y and y <= rect.top
end

game.regions = {}

function N.CreateRegion()
  table.insert(game.regions, { rects = {} })
  return game.regions[#game.regions]
end

function N.RemoveRegion(region) game.remove(game.regions, region) end

-- A region is a list of rects that were added or cleared. The last one around a point decides.
for verb, is_added in pairs({ Add = true, Clear = false }) do
  local function change(region, rect)
    if rect then
      local copy = N.Rect(rect.left, rect.bottom, rect.right, rect.top)
      copy.is_added = is_added
      table.insert(region.rects, copy)
    end
  end
  local function change_cell(region, x, y)
    local left, bottom = x // CELL * CELL, y // CELL * CELL
    change(region, N.Rect(left, bottom, left + CELL, bottom + CELL))
  end
  N["Region" .. verb .. "Rect"], N["Region" .. verb .. "Cell"] = change, change_cell
  N["Region" .. verb .. "CellAtLoc"] = function(region, at) return at and change_cell(region, at.x, at.y) end
end

function N.IsPointInRegion(region, x, y)
  for i = #region.rects, 1, -1 do
    if game.is_in_rect(region.rects[i], x, y) then return region.rects[i].is_added end
  end
  return false
end

function N.IsLocationInRegion(region, at) return at ~= nil and N.IsPointInRegion(region, at.x, at.y) end
N.IsUnitInRegion = N.IsLocationInRegion

local camera = N.Rect(-DEFAULT_EXTENT, -DEFAULT_EXTENT, DEFAULT_EXTENT, DEFAULT_EXTENT)
local world

function N.SetCameraBounds(x1, y1, x2, y2, x3, y3, x4, y4)
  local min, max = math.min, math.max
  N.SetRect(camera, min(x1, x2, x3, x4), min(y1, y2, y3, y4), max(x1, x2, x3, x4), max(y1, y2, y3, y4))
  -- The first call is the World Editor's, and tells how large the map is.
  world = world or N.GetWorldBounds()
end

function N.GetWorldBounds()
  local rect, border = world or camera, world and 0 or BORDER
  return N.Rect(rect.left - border, rect.bottom - border, rect.right + border, rect.top + border)
end

function game.camera_area(margins)
  local extra = margins * CAMERA_MARGIN
  return N.Rect(camera.left - extra, camera.bottom - extra, camera.right + extra, camera.top + extra)
end

function N.GetCameraMargin() return CAMERA_MARGIN end
function N.GetCameraBoundMinX() return camera.left end
function N.GetCameraBoundMaxX() return camera.right end
function N.GetCameraBoundMinY() return camera.bottom end
function N.GetCameraBoundMaxY() return camera.top end

local starts = {}
function N.DefineStartLocation(number, x, y) starts[number] = N.Location(x, y) end
function N.GetStartLocationLoc(number)
  return N.Location(N.GetStartLocationX(number), N.GetStartLocationY(number))
end
function N.GetStartLocationX(number) return starts[number] and starts[number].x or 0.0 end
function N.GetStartLocationY(number) return starts[number] and starts[number].y or 0.0 end
