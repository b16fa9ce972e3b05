"""The passes, one a file. A pass's module is imported when the pass is first asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xdsl.passes import ModulePass

PASSES: dict[str, str] = {
    "wurst-minimal": "pipelines:MinimalPipeline",
    "wurst-spec": "pipelines:SpecPipeline",
    "wurst-release": "pipelines:ReleasePipeline",
    "wurst-lower-hashtables": "lower_hashtables:LowerHashtablesPass",
    "wurst-cse": "cse:CsePass",
    "wurst-forward-loads": "forward_loads:ForwardLoadsPass",
    "wurst-remove-dead-stores": "remove_dead_stores:RemoveDeadStoresPass",
    "wurst-hoist-invariants": "hoist_invariants:HoistInvariantsPass",
    "wurst-promote-globals": "promote_globals:PromoteGlobalsPass",
    "wurst-use-ranges": "use_ranges:UseRangesPass",
    "wurst-lower-natives": "lower_natives:LowerNativesPass",
    "wurst-drop-bool-defaults": "drop_bool_defaults:DropBoolDefaultsPass",
    "wurst-shape-local-arrays": "shape_local_arrays:ShapeLocalArraysPass",
    "wurst-mark-hot": "mark_hot:MarkHotPass",
    "wurst-run-compiletime": "run_compiletime:RunCompiletime",
    "wurst-emulate-numbers": "emulate_numbers:EmulateNumbers",
    "wurst-to-lua": "to_lua:ToLuaPass",
    "wurst-emit": "pipelines:EmitPipeline",
    "wurst-lower-div-mod": "lower_div_mod:LowerDivModPass",
    "wurst-print-local-player": "print_local_player:PrintLocalPlayerPass",
    "wurst-promote-slots": "promote_slots:PromoteSlots",
    "wurst-canonicalize": "canonicalize:Canonicalize",
    "wurst-scalarize-tuples": "scalarize_tuples:ScalarizeTuples",
    "wurst-remove-dead-symbols": "remove_dead_symbols:RemoveDeadSymbols",
    "wurst-propagate-constants": "propagate_constants:PropagateConstants",
    "wurst-trim-signatures": "trim_signatures:TrimSignatures",
    "wurst-fold-conditions": "fold_conditions:FoldConditions",
    "wurst-thread-jumps": "thread_jumps:ThreadJumps",
    "wurst-merge-branches": "merge_branches:MergeBranches",
    "wurst-join-branches": "join_branches:JoinBranches",
    "wurst-count-loops": "count_loops:CountLoops",
    "wurst-shift-counters": "shift_counters:ShiftCounters",
    "wurst-unroll-loops": "unroll_loops:UnrollLoops",
    "wurst-unswitch-loops": "unswitch_loops:UnswitchLoops",
    "wurst-elide-ensures": "elide_ensures:ElideEnsuresPass",
    "wurst-specialize-varargs": "specialize_varargs:SpecializeVarargsPass",
    "wurst-loop-tail-calls": "loop_tail_calls:LoopTailCalls",
    "wurst-inline": "inline:Inline",
    "wurst-inline-deeply": "inline_deeply:InlineDeeply",
    "wurst-devirtualize": "devirtualize:Devirtualize",
    "wurst-replace-objects": "replace_objects:ReplaceObjects",
    "wurst-cache-captures": "cache_captures:CacheCaptures",
    "wurst-hoist-save-restore": "hoist_save_restore:HoistSaveRestorePass",
    "wurst-check-desync": "check_desync:CheckDesyncPass",
    "wurst-name-locations": "name_locations:NameLocationsPass",
    "wurst-stack-traces": "traces.enable:StackTracesPass",
    "wurst-remove-receiver-checks": "traces.remove_checks:RemoveReceiverChecksPass",
    "wurst-lower-stack-traces": "traces.lower:LowerStackTracesPass",
    "lua-release": "pipelines:LuaReleasePipeline",
    "lua-drop-array-defaults": "lua.drop_array_defaults:DropArrayDefaults",
    "lua-split-tables": "lua.split_tables:SplitTables",
    "lua-hoist-loads": "lua.hoist_loads:HoistLoads",
    "lua-forward-loads": "lua.forward_loads:ForwardLoads",
    "lua-drop-dead-stores": "lua.drop_dead_stores:DropDeadStores",
    "lua-cache-upvalues": "lua.cache_upvalues:CacheUpvalues",
    "lua-raw-access": "lua.raw_access:RawAccess",
}
"""Each pass's name, and its module and class inside this package."""


def load_pass(name: str) -> "type[ModulePass]":
    module, _, cls = PASSES[name].partition(":")
    return getattr(import_module(f"{__name__}.{module}"), cls)
