-- Shops: their stock of units and items, buying, and pawning.

local game = ...
local N = game.natives

local SHOPPING_RANGE = 600.0
local LISTS = { { "item", "usei" }, { "item", "umki" }, { "unit", "useu" } }
local STOCK_FIELDS = {
  item = { most = "isto", interval = "istr", delay = "isst" },
  unit = { most = "usma", interval = "usrg", delay = "usst" },
}

local function find(shop, id)
  for _, ware in ipairs(shop.wares or {}) do
    if ware.id == id then return ware end
  end
end

local function stock_up(shop, kind, id, count, most, since)
  shop.wares = shop.wares or {}
  local ware = find(shop, id) or game.append(shop.wares, { id = id, kind = kind })
  ware.count, ware.most, ware.since = count, most, since
  ware.interval = game.type(kind, id).fields[STOCK_FIELDS[kind].interval] or 0
end

local function open(shop)
  shop.wares = nil
  for _, list in ipairs(LISTS) do
    local kind = list[1]
    for _, id in ipairs(game.ids(shop.type, list[2]) or {}) do
      local fields, codes = game.type(kind, id).fields, STOCK_FIELDS[kind]
      local most = math.max(1, fields[codes.most] or 1)
      stock_up(shop, kind, id, most, most, game.now + (fields[codes.delay] or 0))
    end
  end
end

game.on("made", open)
game.on("transformed", open)

local function is_in_stock(ware)
  if game.now < ware.since then return false end
  local delivered = ware.interval > 0 and (game.now - ware.since) // ware.interval or ware.most
  ware.count = math.min(math.max(ware.most, ware.count), ware.count + delivered)
  ware.since = ware.count >= ware.most and game.now or ware.since + delivered * ware.interval
  return ware.count > 0
end

local function item_price(id)
  local fields = game.type("item", id).fields
  return { gold = fields.igol, lumber = fields.ilum }
end

local function price_of(ware) return (ware.kind == "item" and item_price or game.unit_price)(ware.id) end

-- The player's nearest unit with an inventory, or else with none.
function game.customer(player, shop)
  local function is_own(unit) return unit.owner == player and unit ~= shop end
  local function can_carry(unit) return is_own(unit) and N.UnitInventorySize(unit) > 0 end
  local function can_come(unit) return is_own(unit) and not game.is_building(unit) end
  return game.nearest(shop, SHOPPING_RANGE, can_carry) or game.nearest(shop, SHOPPING_RANGE, can_come)
end

function game.can_buy(player, shop, ware)
  if shop.is_dead or shop.is_unfinished or not game.can_afford(player, price_of(ware)) then return false end
  if ware.kind == "unit" then return game.may_have(player, ware.id) and is_in_stock(ware) end
  return game.meets_requirements(player, game.type("item", ware.id), "ureq", "urqa") and is_in_stock(ware)
end

-- A shop whose type is the game's own, with a stock that we do not know, sells anything.
local function ware_of(shop, id)
  if shop.wares or game.is_defined("unit", shop.type_id) or not game.is_building(shop) then
    return find(shop, id)
  end
  local is_unit = game.is_defined("unit", id) or game.stock.hirers[shop.type.base]
  return { id = id, kind = is_unit and "unit" or "item", count = 1, most = 1, since = 0, interval = 0 }
end

-- A player's own shop needs no customer. An item that nobody has room for stays on the ground.
function game.buy(player, shop, id)
  local ware = ware_of(shop, id)
  local customer = ware and game.customer(player, shop)
  if not ware or not (customer or game.may_command(player, shop)) or not game.can_buy(player, shop, ware) then
    return false
  end
  ware.count = ware.count - 1
  game.pay(player, price_of(ware))
  local responses = { selling = shop, buying = customer }
  if ware.kind == "unit" then
    responses.sold_unit = game.create_unit(player, id, shop.x, shop.y - shop.fields.ucol, 270.0)
    game.unit_event("sell", shop, responses)
  else
    responses.sold_item = N.CreateItem(id, shop.x, shop.y)
    game.unit_event("sell_item", shop, responses)
    N.UnitAddItem(customer or shop, responses.sold_item)
  end
  return true
end

game.plan(function(shop, id, aim)
  local ware = not aim and find(shop, id)
  local function at_once() game.buy(shop.owner, shop, id) end
  if ware then return game.can_buy(shop.owner, shop, ware) and { at_once = at_once } end
end)

for _, aim in ipairs({ "Immediate", "Point", "Target" }) do
  local function buy(player, shop, id) return shop ~= nil and game.buy(player, shop, id) end
  N["IssueNeutral" .. aim .. "OrderById"], N["BlzQueueNeutral" .. aim .. "OrderById"] = buy, buy
  N["IssueNeutral" .. aim .. "Order"] = function(player, shop, name)
    return buy(player, shop, N.UnitId(name))
  end
end

function game.buys_items(unit)
  return unit.bases.Apit ~= nil or unit.type.base == "ngme" and not game.is_defined("unit", unit.type_id)
end

function game.pawn(unit, item, shop)
  local charges = item.type.fields.iuse
  local share = game.setting("PawnItemRate", 0.5) * (charges > 0 and item.fields.iuse / charges or 1)
  game.earn(unit.owner, item_price(item.type_id), share)
  game.unit_event("pawn_item", unit, { selling = unit, buying = shop, sold_item = item })
  N.RemoveItem(item)
end

for name, kind in pairs({ Item = "item", Unit = "unit" }) do
  local function add(shop, id, count, most) stock_up(shop, kind, id, count, most, game.now) end
  local function remove(shop, id) game.remove(shop.wares or {}, find(shop, id)) end
  local function in_all_shops(action)
    return function(...)
      for _, shop in ipairs(game.units) do
        if shop.bases[kind == "item" and "Asid" or "Asud"] then action(shop, ...) end
      end
    end
  end
  N["Add" .. name .. "ToStock"], N["Add" .. name .. "ToAllStock"] = add, in_all_shops(add)
  N["Remove" .. name .. "FromStock"], N["Remove" .. name .. "FromAllStock"] = remove, in_all_shops(remove)
end

game.responses({
  GetSellingUnit = "selling", GetBuyingUnit = "buying", GetSoldUnit = "sold_unit", GetSoldItem = "sold_item",
})
