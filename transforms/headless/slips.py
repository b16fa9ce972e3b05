"""The checks that `run` and playtests add, for the slips that the shipped script passes over in silence.

    wurst.set @Hero_kills[%h], %n        if %h == null { wurst.call @__wurst_slip("…") }
                                         wurst.set @Hero_kills[%h], %n

A check only reports, so the game goes on as it would without it. Uses of objects are checked in the map's own
code; `error` and `destroy` everywhere.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import contextmanager
from pathlib import PurePath

from xdsl.dialects.builtin import UNKNOWN_LOC, ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass

from transforms.analysis.hierarchy import Hierarchy
from transforms.calls.remove_dead_symbols import RemoveDeadSymbolsPass
from transforms.checks.traces import REPORT_RECEIVER
from transforms.compiletime.run_compiletime import RunCompiletimePass
from transforms.headless.kept_frames import keeping_frames
from transforms.headless.scenario import Scenario
from transforms.lowering.objects import SLOW_IDS
from transforms.pass_manager import PassManager
from transforms.pipelines import LOWERING
from wurst_dialect import attributes, ops
from wurst_dialect.attributes import call_chain
from wurst_dialect.builder import Builder
from wurst_dialect.editing import defining_op, ops_of, users, walk
from wurst_dialect.program import Program
from wurst_dialect.types import BOOL, INT, OBJECT, STRING
from wurst_game.watcher import DESTROYED, MADE, SLIP, SLIP_IF_STALE

_ERROR_FILES = ("ErrorHandling.wurst", "ErrorHandling_config.wurst")
_SUPPRESSED = "ErrorHandling_suppressErrorMessages"
"""The standard library's `try` sets it."""


def checking_slips(passes: PassManager, scenario: Scenario, *, counts_objects: bool = False) -> PassManager:
    """With `counts_objects` the game also hears of each object that is made."""
    # `error` comes first, since the flag that suppresses it may have no other reader.
    pending: dict[str, Callable[[Program], None]] = {
        RunCompiletimePass.name: _report_errors,
        RemoveDeadSymbolsPass.name: lambda program: _Checker(program, scenario, counts_objects).check_all(),
    }

    @contextmanager
    def adding(step: ModulePass, module: ModuleOp) -> Generator[None]:
        """Each kind of check goes in after its pass, and at the latest before the lowering."""
        while step.name == LOWERING and pending:
            pending.pop(next(iter(pending)))(Program(module))
        yield
        if step.name == next(iter(pending), None):
            pending.pop(step.name)(Program(module))

    return keeping_frames(passes.watched_by(adding), of_recursion=False)


def _call(program: Program, b: Builder, native: str, arguments: Sequence[SSAValue]) -> None:
    if native not in program.natives:
        declared = ops.NativeOp.of(native, [value.type for value in arguments], (), UNKNOWN_LOC)
        program.add(declared).attributes["effect"] = attributes.string("writes")
    b.call(native, arguments)


def _report_errors(program: Program) -> None:
    for function in filter(_is_error_function, list(program.functions.values())):
        b = Builder.before(ops_of(function.body)[0])
        b.location = function.location
        if _SUPPRESSED in program.storage:
            b = b.when(b.op(ops.NotOp, b.get(_SUPPRESSED, (), BOOL)))
        _call(program, b, SLIP, function.parameters)


class _Checker:
    def __init__(self, program: Program, scenario: Scenario, counts_objects: bool) -> None:
        self.program, self.counts_objects = program, counts_objects
        self.own = set(scenario.own_functions(program))
        self.family = Hierarchy(program, ()).family
        self.numbers = {name: number for number, name in enumerate(program.classes)}
        self.code = {function: walk(function) for function in program.functions.values()}
        self.freed = {
            self.family(op.symbol) for code in self.code.values() for op in code if type(op) is ops.FreeOp
        }

    def check_all(self) -> None:
        self.slow_ids_down()
        for function, code in self.code.items():
            # Whoever calls a method, a constructor or `ondestroy` answers for `this`.
            this = next((value for value in function.parameters[:1] if value.name_hint == "this"), None)
            for op in code:
                if type(op) is ops.FreeOp:
                    self.check_free(op)
                elif type(op) is ops.NewOp and self.counts_objects:
                    self.tell(Builder.after(op), MADE, op.symbol, op.results[0], self.shown(op.symbol))
                elif type(op) is ops.CallOp and op.symbol == REPORT_RECEIVER:
                    self.report_receiver(op)
                elif function in self.own and op.inputs and op.inputs[0] is not this:
                    self.check_use(op)

    def slow_ids_down(self) -> None:
        """A stale reference is seen only while no other object has its id. Ids that code looks at stay."""
        seen: set[str] = set()
        for function, code in self.code.items():
            for op in code:
                if type(op) is ops.NewOp and "counted" in op.attributes:
                    seen.add(self.family(op.symbol))
                elif function in self.own and _shows_an_id(op):
                    seen |= {self.family(name) for name in self.classes_of(op.inputs[0], function)}
        slow = [name for name in self.program.classes if self.family(name) not in seen]
        self.program.module.attributes[SLOW_IDS] = attributes.string(" ".join(slow))

    def classes_of(self, instance: SSAValue, function: ops.FuncOp) -> Iterable[str]:
        """Its type does not say, but how it is made or used often does."""
        if type(source := defining_op(instance)) is ops.NewOp:
            return [source.symbol]
        if instance in function.parameters[:1] and (cls := function.text("method")) in self.program.classes:
            return [cls]
        uses = (self.class_used(user)[0] for user in users(instance) if user.inputs[0] is instance)
        return [name for name in uses if name] or self.program.classes

    def shown(self, name: str) -> str:
        cls = self.program.classes[name]
        return f"closure of {cls.parents[0]}" if cls.has("closure") and cls.parents else name

    def report(self, b: Builder, message: str) -> None:
        _call(self.program, b, SLIP, [b.constant(message, STRING)])

    def tell(self, b: Builder, native: str, cls: str, instance: SSAValue, *texts: str) -> None:
        number = b.constant(self.numbers[self.family(cls)], INT)
        _call(self.program, b, native, [number, instance, *[b.constant(text, STRING) for text in texts]])

    def report_receiver(self, call: ops.CallOp) -> None:
        """With stack traces the script finds this slip itself, and ends the callback."""
        b = Builder.before(call)
        texts = [b.constant(f"Method call on a {state} ", STRING) for state in ("null", "destroyed")]
        _call(self.program, b, SLIP, [b.op(ops.ConcatOp, b.select(call.inputs[0], *texts), call.inputs[1])])

    def check_free(self, free: ops.FreeOp) -> None:
        b, instance, name = Builder.before(free), free.inputs[0], self.shown(free.symbol)
        b.location = UNKNOWN_LOC  # That of the op is the class's. The message belongs at the `destroy`.
        is_live = b.on(ops.IsLiveOp, free.symbol, instance)
        self.tell(b.when(is_live), DESTROYED, free.symbol, instance)
        self.report(
            b.when(b.op(ops.NotOp, is_live)), f"Double free of {name}: it is null, or was destroyed before"
        )

    def check_use(self, op: ops.WurstOp) -> None:
        cls, on_null = self.class_used(op)
        if cls is None:
            return
        b, instance = Builder.before(op), op.inputs[0]
        if on_null:
            self.report(b.when(b.op(ops.EqOp, instance, b.default(OBJECT))), f"{on_null} a null {cls}")
        if self.family(cls) in self.freed:
            message = f"Use of a destroyed {self.shown(cls)}, whose id can have gone to another object"
            dead = b.when(b.op(ops.NotOp, b.on(ops.IsLiveOp, cls, instance)))
            self.tell(dead, SLIP_IF_STALE, cls, instance, message)

    def class_used(self, op: ops.WurstOp) -> tuple[str | None, str]:
        """The class whose member an op uses, and what to call that on null, if the script would not tell."""
        if type(op) is ops.InvokeOp:
            return op.symbol, ""
        if type(op) is ops.CallOp:
            callee = self.program.functions.get(op.symbol)
            cls = None if callee is None else callee.text("method")
            return cls if cls in self.program.classes else None, "Method call on"
        if type(op) is ops.GetOp or type(op) is ops.SetOp:
            field = self.program.storage[op.symbol]
            if type(field) is ops.FieldOp:
                return field.class_name, "Store to a field of" if type(op) is ops.SetOp else ""
        return None, ""


def _is_error_function(function: ops.FuncOp) -> bool:
    is_named_so = (function.text("source_name") or function.symbol) == "error"
    return (
        is_named_so
        and function.parameter_types == [STRING]
        and any(PurePath(frame.file).name in _ERROR_FILES for frame in call_chain(function.location))
    )


def _shows_an_id(op: ops.WurstOp) -> bool:
    """Whether an object becomes an int for more than a container, which only hands it back."""
    if type(op) is not ops.CastOp or op.inputs[0].type is not OBJECT:
        return False
    return not all(
        type(user) in (ops.InvokeOp, ops.ReturnOp, ops.EqOp, ops.NeOp)
        or (type(user) is ops.CallOp and user.inputs[0].type is OBJECT)
        for user in users(op.results[0])
    )
