-- RUN: wurst-opt %s -p 'lua-drop-unused' -t lua | filecheck %s

local lib = {unread = 1}
function lib.used() return 1 end
function lib.unused() return 2 end
function ForTheGame() return 3 end
function _notForTheGame() return 4 end
print(lib.used())
-- CHECK:      local lib = {}
-- CHECK-NEXT: function lib.used()
-- CHECK-NOT:  unused
-- CHECK:      function ForTheGame()
-- CHECK-NEXT:   return 3
-- CHECK-NOT:  _notForTheGame
