"""The Lua behind stack traces: frames, their text, and the reports that end in a trace.

A frame is `{text, frame below, frame above}`. The one below is made when it is first asked for.
"""

from collections.abc import Callable
from functools import partial

from xdsl.ir import SSAValue

from lua_dialect.builder import LuaBuilder
from transforms.checks.traces import REPORT_FREE, REPORT_RECEIVER, TRACE

NEW_FRAME = "__wurst_new_frame"
FRAME_TEXT, FRAME_BELOW, FRAME_ABOVE = 1, 2, 3
_FRAME_METATABLE = "__wurst_frame"

_Refer = Callable[[str], SSAValue]


def _frame(b: LuaBuilder, metatable: SSAValue, above: SSAValue) -> SSAValue:
    fields = b.table([(None, b.const("")), (None, b.const(None)), (None, above)])
    return b.call(b.global_("setmetatable"), [fields, metatable])


def _frame_metatable(b: LuaBuilder, refer: _Refer) -> SSAValue:
    with b.inside(b.new_block("frame")) as body:
        above = body.args[0]
        below = b.local("below", _frame(b, refer(_FRAME_METATABLE), above))
        b.assign([b.index(above, b.const(FRAME_BELOW))], [below])
        b.return_([below])
    return b.table([(b.const("__index"), b.function(body))])


def _new_frame(b: LuaBuilder, refer: _Refer) -> SSAValue:
    with b.inside(b.new_block()) as body:
        b.return_([_frame(b, refer(_FRAME_METATABLE), b.const(False))])
    return b.function(body)


def _trace(b: LuaBuilder, refer: _Refer) -> SSAValue:
    with b.inside(b.new_block("frame", "here")) as body:
        frame, here = body.args
        parts = b.local("parts", b.table([(None, b.const(" Stacktrace:")), (None, here)]))
        above = b.local("above", b.binary("and", frame, b.index(frame, b.const(FRAME_ABOVE))))
        with b.inside(b.new_block()) as step:
            end = b.index(parts, b.binary("+", b.unary("#", parts), b.const(1)))
            b.assign([end], [b.index(above, b.const(FRAME_TEXT))])
            b.assign([above], [b.index(above, b.const(FRAME_ABOVE))])
        b.while_(above, step)
        b.return_([b.call(b.field(b.global_("table"), "concat"), [parts])])
    return b.function(body)


def _report_receiver(report: str, b: LuaBuilder, refer: _Refer) -> SSAValue:
    with b.inside(b.new_block("isNull", "class", "frame", "here")) as body:
        is_null, class_name, *place = body.args
        state = b.binary("or", b.binary("and", is_null, b.const("null ")), b.const("destroyed "))
        parts = [b.const("Method call on a "), state, class_name, b.call(refer(TRACE), place)]
        b.call(refer(report), [b.concat(parts)])
    return b.function(body)


def _report_free(report: str, b: LuaBuilder, refer: _Refer) -> SSAValue:
    with b.inside(b.new_block("class", "frame", "here")) as body:
        class_name, *place = body.args
        b.call(
            refer(report), [b.concat([b.const("Double free of "), class_name, b.call(refer(TRACE), place)])]
        )
    return b.function(body)


def trace_pieces(report: str) -> dict[str, Callable[[LuaBuilder, _Refer], SSAValue]]:
    """`report` is the piece that shows a message."""
    return {
        _FRAME_METATABLE: _frame_metatable,
        NEW_FRAME: _new_frame,
        TRACE: _trace,
        REPORT_RECEIVER: partial(_report_receiver, report),
        REPORT_FREE: partial(_report_free, report),
    }
