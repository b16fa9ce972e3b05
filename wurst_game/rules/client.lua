-- What differs from one client to the next, and what is only seen or heard: the camera, effects and the like.

local game = ...
local N, client = game.natives, game.client

function N.BlzGetLocale() return client.locale end
function N.BlzGetLocalClientWidth() return client.width end
function N.BlzGetLocalClientHeight() return client.height end
function N.BlzIsLocalClientActive() return client.is_active end
function N.BlzGetMouseFocusUnit() return client.mouse_over and game.find("unit", client.mouse_over) end

-- The camera goes where it is told at once.

local DISTANCE, ANGLE_OF_ATTACK, FIELD_OF_VIEW, ROLL, ROTATION = 0, 2, 3, 4, 5 -- CAMERA_FIELD_*
local GAME_CAMERA = {
  [DISTANCE] = 1650.0, 5000.0, [ANGLE_OF_ATTACK] = 304.0, [FIELD_OF_VIEW] = 70.0, [ROTATION] = 90.0,
}
local IS_ANGLE = { [ANGLE_OF_ATTACK] = true, [FIELD_OF_VIEW] = true, [ROLL] = true, [ROTATION] = true }

local camera = { fields = {} }

local function field_of(view, field) return view.fields[field] or GAME_CAMERA[field] or 0.0 end

function N.SetCameraPosition(x, y) camera.x, camera.y = x, y end
for _, name in ipairs({ "", "Timed", "WithZ", "TimedWithZ" }) do
  N["PanCameraTo" .. name] = N.SetCameraPosition
end
function N.GetCameraTargetPositionX() return camera.x or client.camera_x end
function N.GetCameraTargetPositionY() return camera.y or client.camera_y end
function N.GetCameraTargetPositionZ()
  return game.height(N.GetCameraTargetPositionX(), N.GetCameraTargetPositionY())
end

local function eye_offset(along)
  local pitch, turn = math.rad(field_of(camera, ANGLE_OF_ATTACK)), math.rad(field_of(camera, ROTATION))
  return -field_of(camera, DISTANCE) * (along and math.cos(pitch) * along(turn) or math.sin(pitch))
end

function N.GetCameraEyePositionX() return N.GetCameraTargetPositionX() + eye_offset(math.cos) end
function N.GetCameraEyePositionY() return N.GetCameraTargetPositionY() + eye_offset(math.sin) end
function N.GetCameraEyePositionZ() return N.GetCameraTargetPositionZ() + eye_offset() end

for _, point in ipairs({ "GetCameraTargetPosition", "GetCameraEyePosition" }) do
  N[point .. "Loc"] = function() return N.Location(N[point .. "X"](), N[point .. "Y"]()) end
end

-- Angles are set in degrees, and read in radians.
function N.GetCameraField(field)
  local value = field_of(camera, game.number(field))
  return IS_ANGLE[game.number(field)] and math.rad(value) or value
end

function N.CameraSetupSetField(view, field, value) view.fields[game.number(field)] = value end
function N.CameraSetupGetField(view, field) return field_of(view, game.number(field)) end
function N.SetCameraField(field, value) N.CameraSetupSetField(camera, field, value) end
function N.AdjustCameraField(field, more)
  N.SetCameraField(field, N.CameraSetupGetField(camera, field) + more)
end
function N.ResetToGameCamera() camera.fields = {} end
function N.CreateCameraSetup() return game.create("camerasetup", { fields = {} }) end
function N.CameraSetupSetDestPosition(view, x, y) view.x, view.y = x, y end
game.property("CameraSetupGetDestPositionX", nil, 0.0, "x")
game.property("CameraSetupGetDestPositionY", nil, 0.0, "y")

-- Effects

function N.AddSpecialEffect(_, x, y) return game.create("effect", { x = x, y = y, z = game.height(x, y) }) end
function N.AddSpecialEffectLoc(model, at) return at and N.AddSpecialEffect(model, at.x, at.y) end
function N.AddSpecialEffectTarget() return game.create("effect", {}) end
function N.AddSpellEffect(_, _, x, y) return N.AddSpecialEffect("", x, y) end
function N.AddSpellEffectLoc(_, _, at) return N.AddSpecialEffectLoc("", at) end
N.AddSpellEffectById, N.AddSpellEffectByIdLoc = N.AddSpellEffect, N.AddSpellEffectLoc
N.AddSpellEffectTarget, N.AddSpellEffectTargetById = N.AddSpecialEffectTarget, N.AddSpecialEffectTarget
N.DestroyEffect = game.destroy

function N.BlzSetSpecialEffectPosition(effect, x, y, z) effect.x, effect.y, effect.z = x, y, z end
game.property("BlzGetSpecialEffectScale", "BlzSetSpecialEffectScale", 1.0)
for _, axis in ipairs({ "X", "Y", "Z" }) do
  game.property("BlzGetLocalSpecialEffect" .. axis, "BlzSetSpecialEffect" .. axis, 0.0, axis:lower())
end

-- Handles of which only the making and the destruction count: the destroyer, and then the makers.
local SIGHTS = {
  lightning = { "DestroyLightning", "AddLightning", "AddLightningEx" },
  image = { "DestroyImage", "CreateImage" },
  ubersplat = { "DestroyUbersplat", "CreateUbersplat" },
  weathereffect = { "RemoveWeatherEffect", "AddWeatherEffect" },
  sound = { "KillSoundWhenDone", "CreateSound", "CreateSoundFromLabel", "CreateSoundFilenameWithLabel",
    "CreateMIDISound" },
  fogmodifier = { "DestroyFogModifier", "CreateFogModifierRect", "CreateFogModifierRadius",
    "CreateFogModifierRadiusLoc" },
  minimapicon = { "DestroyMinimapIcon", "CreateMinimapIcon", "CreateMinimapIconAtLoc",
    "CreateMinimapIconOnUnit" },
}

for kind, names in pairs(SIGHTS) do
  N[names[1]] = function(handle)
    game.destroy(handle)
    return true
  end
  for i = 2, #names do N[names[i]] = function() return game.create(kind, {}) end end
end
