"""Ops on objects. Each names a class, which picks the family of types whose ids it works on."""

from typing import ClassVar

from xdsl.dialects.builtin import SymbolRefAttr
from xdsl.ir import Attribute
from xdsl.irdl import irdl_op_definition, operand_def, prop_def, result_def

from ir_support.core import Operand
from wurst_dialect import attributes
from wurst_dialect.ops.base import AllocateOp, ReadOp, SymbolUser, WriteOp
from wurst_dialect.ops.effects import State
from wurst_dialect.types import BOOL, INT, OBJECT, BoolType, IntType, ObjectType


class ClassUser(SymbolUser):
    target = prop_def(SymbolRefAttr)

    def __init__(self, symbol: str, *operands: Operand) -> None:
        self.construct(
            operands, [self.RESULT_TYPE] if self.RESULT_TYPE else [], target=attributes.symbol(symbol)
        )


@irdl_op_definition
class NewOp(ClassUser, AllocateOp):
    """`%o = wurst.new @Hit`: a live object whose fields hold their defaults. It runs no constructor.

    With `{counted}` the program may find the object by its id alone, so it is always allocated.
    """

    name = "wurst.new"
    READS: ClassVar[State] = State.LIVENESS
    WRITES: ClassVar[State] = State.LIVENESS | State.CLASSES | State.FIELDS
    RESULT_TYPE: ClassVar[Attribute | None] = OBJECT

    result = result_def(ObjectType)

    @property
    def is_counted(self) -> bool:
        return "counted" in self.attributes


@irdl_op_definition
class FreeOp(ClassUser, WriteOp):
    """`wurst.free @Hit %o`: gives the id back, or reports an object that is not live. It runs no `ondestroy`.

    The object keeps its class and fields until at least 64 more of its family are freed.
    """

    name = "wurst.free"
    READS: ClassVar[State] = State.LIVENESS
    WRITES: ClassVar[State] = State.LIVENESS

    object = operand_def(ObjectType)


@irdl_op_definition
class IsLiveOp(ClassUser, ReadOp):
    """`%b = wurst.is_live @Hit %o`: false for null and for a freed object."""

    name = "wurst.is_live"
    READS: ClassVar[State] = State.LIVENESS
    RESULT_TYPE: ClassVar[Attribute | None] = BOOL

    object = operand_def(ObjectType)
    result = result_def(BoolType)


@irdl_op_definition
class InstanceOfOp(ClassUser, ReadOp):
    """`%b = wurst.instance_of @Shell %o`: whether it was made as this class or a subclass. Null was not."""

    name = "wurst.instance_of"
    READS: ClassVar[State] = State.CLASSES
    RESULT_TYPE: ClassVar[Attribute | None] = BOOL

    object = operand_def(ObjectType)
    result = result_def(BoolType)


@irdl_op_definition
class TypeIdOp(ClassUser, ReadOp):
    """`%i = wurst.type_id @Missile %o`: the type id of the class that it was made as; 0 for null."""

    name = "wurst.type_id"
    READS: ClassVar[State] = State.CLASSES
    RESULT_TYPE: ClassVar[Attribute | None] = INT

    object = operand_def(ObjectType)
    result = result_def(IntType)
