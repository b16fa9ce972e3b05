-- RUN: wurst-lua build %S/../../../../examples/spatial_partition.wurst --pipeline spec -o %t.lua
-- RUN: filecheck %s < %t.lua
-- RUN: filecheck %s --check-prefix=NEVER < %t.lua
-- RUN: wurst-lua run %S/../../../../examples/spatial_partition.wurst --pipeline spec | filecheck %s --check-prefix=PRINTS
-- The shapes that the hot-path spec accepts, on our own example.

-- CHECK-LABEL: function query(center_x, center_y, radius, groupId)
-- CHECK:         for cx = {{.*}} do
-- CHECK-NEXT:      local idx = SpatialPartition_cellHead[((rowBase + cx) * 8) + groupId]
-- CHECK-NEXT:      while (idx ~= 0) do
-- CHECK-NEXT:        local next = SpatialPartition_nextInCell[idx]
-- CHECK-NEXT:        local dx = (SpatialPartition_lastX[idx] - center_x)
-- CHECK-NEXT:        local dy = (SpatialPartition_lastY[idx] - center_y)
-- CHECK-NEXT:        local cachedDistSq = ((dx * dx) + (dy * dy))

-- NEVER-NOT: {{ensure|table\.pack|\.\.\.|cellCoord|headSlot|real_floor|(max|min)(_2)?\(}}

-- PRINTS:      sum of hits: 134452
-- PRINTS-NEXT: queries that differ from a full search: 0
