"""The passes, one a file. A pass's module is imported when the pass is first asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xdsl.passes import ModulePass

PASSES: dict[str, str] = {
    "lua-release": "pipelines:LuaReleasePipeline",
    "wurst-emit": "pipelines:EmitPipeline",
    "wurst-minimal": "pipelines:MinimalPipeline",
    "wurst-release": "pipelines:ReleasePipeline",
    "wurst-spec": "pipelines:SpecPipeline",
    "lua-cache-upvalues": "lua.cache_upvalues:CacheUpvaluesPass",
    "lua-drop-array-defaults": "lua.drop_array_defaults:DropArrayDefaultsPass",
    "lua-drop-dead-stores": "lua.drop_dead_stores:DropDeadStoresPass",
    "lua-forward-loads": "lua.forward_loads:ForwardLoadsPass",
    "lua-hoist-loads": "lua.hoist_loads:HoistLoadsPass",
    "lua-raw-access": "lua.raw_access:RawAccessPass",
    "lua-split-tables": "lua.split_tables:SplitTablesPass",
    "wurst-cache-captures": "cache_captures:CacheCapturesPass",
    "wurst-canonicalize": "canonicalize:CanonicalizePass",
    "wurst-check-desync": "check_desync:CheckDesyncPass",
    "wurst-count-loops": "count_loops:CountLoopsPass",
    "wurst-cse": "cse:CsePass",
    "wurst-devirtualize": "devirtualize:DevirtualizePass",
    "wurst-elide-ensures": "elide_ensures:ElideEnsuresPass",
    "wurst-emulate-numbers": "emulate_numbers:EmulateNumbersPass",
    "wurst-fold-conditions": "fold_conditions:FoldConditionsPass",
    "wurst-forward-loads": "forward_loads:ForwardLoadsPass",
    "wurst-hoist-invariants": "hoist_invariants:HoistInvariantsPass",
    "wurst-hoist-save-restore": "hoist_save_restore:HoistSaveRestorePass",
    "wurst-inline": "inline:InlinePass",
    "wurst-inline-deeply": "inline_deeply:InlineDeeplyPass",
    "wurst-join-branches": "join_branches:JoinBranchesPass",
    "wurst-loop-tail-calls": "loop_tail_calls:LoopTailCallsPass",
    "wurst-lower-div-mod": "lower_div_mod:LowerDivModPass",
    "wurst-lower-hashtables": "lower_hashtables:LowerHashtablesPass",
    "wurst-lower-natives": "lower_natives:LowerNativesPass",
    "wurst-lower-stack-traces": "traces.lower:LowerStackTracesPass",
    "wurst-mark-hot": "mark_hot:MarkHotPass",
    "wurst-merge-branches": "merge_branches:MergeBranchesPass",
    "wurst-name-locations": "name_locations:NameLocationsPass",
    "wurst-print-local-player": "print_local_player:PrintLocalPlayerPass",
    "wurst-promote-globals": "promote_globals:PromoteGlobalsPass",
    "wurst-promote-slots": "promote_slots:PromoteSlotsPass",
    "wurst-propagate-constants": "propagate_constants:PropagateConstantsPass",
    "wurst-remove-dead-stores": "remove_dead_stores:RemoveDeadStoresPass",
    "wurst-remove-dead-symbols": "remove_dead_symbols:RemoveDeadSymbolsPass",
    "wurst-remove-receiver-checks": "traces.remove_checks:RemoveReceiverChecksPass",
    "wurst-replace-objects": "replace_objects:ReplaceObjectsPass",
    "wurst-run-compiletime": "run_compiletime:RunCompiletimePass",
    "wurst-scalarize-tuples": "scalarize_tuples:ScalarizeTuplesPass",
    "wurst-shape-local-arrays": "shape_local_arrays:ShapeLocalArraysPass",
    "wurst-shift-counters": "shift_counters:ShiftCountersPass",
    "wurst-specialize-varargs": "specialize_varargs:SpecializeVarargsPass",
    "wurst-stack-traces": "traces.enable:StackTracesPass",
    "wurst-thread-jumps": "thread_jumps:ThreadJumpsPass",
    "wurst-to-lua": "to_lua:ToLuaPass",
    "wurst-trim-signatures": "trim_signatures:TrimSignaturesPass",
    "wurst-unroll-loops": "unroll_loops:UnrollLoopsPass",
    "wurst-unswitch-loops": "unswitch_loops:UnswitchLoopsPass",
    "wurst-use-ranges": "use_ranges:UseRangesPass",
}
"""Each pass's name, and its module and class inside this package."""


def load_pass(name: str) -> "type[ModulePass]":
    module, _, cls = PASSES[name].partition(":")
    return getattr(import_module(f"{__name__}.{module}"), cls)
