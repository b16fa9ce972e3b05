"""What all wurst ops share: cheap construction, declared effects, and one rule for their syntax.

    %results = wurst.NAME HEAD OPERANDS {attributes} : result types

Operand types are never written, since structured IR defines every value before its uses.
"""

# xDSL's constructors cost three times what these do, and a real map has 300,000 ops.
# pyright: reportPrivateUsage=false

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self

from xdsl.dialects.builtin import UNKNOWN_LOC, LocationAttr, SymbolRefAttr
from xdsl.ir import Attribute, Block, BlockArgument, Operation, OpResult, Region, SSAValue, SSAValues
from xdsl.irdl import IRDLOperation, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import MemoryAllocEffect, MemoryReadEffect, MemoryWriteEffect, Pure

from ir_support.links import link_operands
from wurst_dialect.ops.effects import Effect, State
from wurst_dialect.types import parse_type, print_type


class Result(OpResult):
    """An op's result, hashed and read in C: values are the keys of every analysis."""

    if not TYPE_CHECKING:
        type = property(attrgetter("_type"))

    __hash__ = object.__hash__
    __eq__ = object.__eq__  # pyright: ignore[reportAssignmentType]

    def __init__(self, type_: Attribute, op: Operation, index: int) -> None:
        self.first_use = None
        self._name = None
        self._type = type_
        self.op = op
        self.index = index


class Argument(BlockArgument):
    """A block's argument, hashed in C."""

    __hash__ = object.__hash__
    __eq__ = object.__eq__  # pyright: ignore[reportAssignmentType]

    def __init__(self, type_: Attribute, block: Block, index: int) -> None:
        self.first_use = None
        self._name = None
        self._type = type_
        self.block = block
        self.index = index
        self.location = UNKNOWN_LOC


class Values(SSAValues[SSAValue]):
    """An op's results, indexed in C."""

    __getitem__ = tuple.__getitem__  # pyright: ignore[reportAssignmentType, reportUnknownVariableType, reportUnknownMemberType]


NO_VALUES = Values()


_VALID_SHAPES: set[tuple[object, ...]] = set()
_CHECKED_BY_CLASS = frozenset({"target", "sym_name", "literal", "initial"})
"""Properties of which no `verify_` may read more than the class."""

_type_of = attrgetter("_type")


class WurstOp(IRDLOperation):
    """An op of the wurst dialect. Test for one with `type(op) is X`, since `isinstance` is slow here."""

    EFFECT: ClassVar[Effect]
    READS: ClassVar[State] = State.NONE
    WRITES: ClassVar[State] = State.NONE
    """What the op itself reads and writes, apart from its regions and its callee."""
    RESULT_TYPE: ClassVar[Attribute | None] = None
    """The type of the one result, where it is always the same and so is not written."""

    # A walk reads only these. Inside the object, they take half the time to reach.
    __slots__ = ("_next_op", "regions")

    __hash__ = object.__hash__
    __eq__ = object.__eq__  # pyright: ignore[reportAssignmentType]

    if TYPE_CHECKING:

        @property
        def inputs(self) -> tuple[SSAValue, ...]:
            """The operands as a plain tuple: several times faster than `operands` or a named operand."""
            ...

    else:
        inputs = property(attrgetter("_operands"))

    @property
    def operand_types(self) -> Sequence[Attribute]:
        return tuple(map(_type_of, self._operands))

    @property
    def result_types(self) -> Sequence[Attribute]:
        return tuple(map(_type_of, self.results))

    @classmethod
    def make(
        cls,
        operands: Sequence[SSAValue] = (),
        result_types: Sequence[Attribute] = (),
        properties: dict[str, Attribute] | None = None,
        location: LocationAttr = UNKNOWN_LOC,
        regions: tuple[Region, ...] = (),
    ) -> Self:
        """A detached op. It keeps `properties` itself, not a copy."""
        op = object.__new__(cls)
        link_operands(op, operands)
        if not result_types:
            results = NO_VALUES
        elif len(result_types) == 1:
            results = Values((Result(result_types[0], op, 0),))
        else:
            results = Values([Result(type_, op, index) for index, type_ in enumerate(result_types)])
        op.results = results  # pyright: ignore[reportAttributeAccessIssue]
        op.properties = {} if properties is None else properties
        op.attributes = {}
        op.location = location
        op.regions = regions
        op.parent = op._next_op = op._prev_op = None
        for region in regions:
            region.parent = op
        return op

    def __post_init__(self) -> None:
        self._next_op = None  # xDSL's constructor leaves it to a default, which the slot hides.

    def verify(self, verify_nested_ops: bool = True) -> None:
        """xDSL's checks take 30 µs and depend only on an op's shape, so they run once for each shape."""
        for region in self.regions if verify_nested_ops else ():
            _verify_region(region)
        if (shape := self._shape()) not in _VALID_SHAPES:
            # IRDL slices these, and needs its own kind of tuple back.
            fast = self._operands, self.results
            self._operands, self.results = SSAValues(self._operands), SSAValues(self.results)
            super().verify(verify_nested_ops=False)
            self._operands, self.results = fast
            _VALID_SHAPES.add(shape)

    def _shape(self) -> tuple[object, ...]:
        place = self.parent and self.parent.parent and type(self.parent.parent.parent), self._next_op is None
        shape: list[object] = [type(self), place, self._successors, len(self._operands)]
        shape += map(_type_of, self._operands)
        shape += map(_type_of, self.results)
        for name, value in self.properties.items():
            shape += name, type(value) if name in _CHECKED_BY_CLASS else value
        for region in self.regions:
            shape.append(region._first_block is region._last_block is not None)
        return tuple(shape)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        properties: dict[str, Attribute] = {}
        operands = cls.parse_inputs(parser, properties)
        attributes = parser.parse_optional_attr_dict()
        types = [cls.RESULT_TYPE] if cls.RESULT_TYPE is not None else parse_types_after(parser, ":")
        op = cls.make(operands, types, properties)
        op.attributes = attributes
        return op

    def print(self, printer: Printer) -> None:
        self.print_inputs(printer)
        printer.print_op_attributes(self.attributes)
        if self.RESULT_TYPE is None:
            print_types_after(printer, ":", self.result_types)

    @classmethod
    def parse_inputs(cls, parser: Parser, properties: dict[str, Attribute]) -> Sequence[SSAValue]:
        """Parses the head into `properties`, and the operands. The default is a bare list of operands."""
        return parse_values(parser, parser.Delimiter.NONE) if cls.get_irdl_definition().operands else ()

    def print_inputs(self, printer: Printer) -> None:
        if self.inputs:
            printer.print_string(" ")
            printer.print_list(self.inputs, printer.print_operand)


class PureOp(WurstOp):
    EFFECT: ClassVar[Effect] = Effect.PURE
    traits = traits_def(Pure())


class ReadOp(WurstOp):
    EFFECT: ClassVar[Effect] = Effect.READS
    READS: ClassVar[State] = State.ANY
    traits = traits_def(MemoryReadEffect())


class WriteOp(WurstOp):
    EFFECT: ClassVar[Effect] = Effect.WRITES
    READS: ClassVar[State] = State.ANY
    WRITES: ClassVar[State] = State.ANY
    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())


class AllocateOp(WurstOp):
    EFFECT: ClassVar[Effect] = Effect.ALLOCATES
    traits = traits_def(MemoryAllocEffect())


class SymbolUser(WurstOp):
    """An op that names a symbol in its `target` property: `wurst.NAME @symbol operands`."""

    @property
    def symbol(self) -> str:
        target: Any = self.properties["target"]  # `cast` would cost a call.
        return target.root_reference.data

    @classmethod
    def parse_inputs(cls, parser: Parser, properties: dict[str, Attribute]) -> Sequence[SSAValue]:
        properties["target"] = SymbolRefAttr(parser.parse_symbol_name())
        return cls.parse_after_symbol(parser, properties)

    def print_inputs(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_symbol_name(self.symbol)
        self.print_after_symbol(printer)

    @classmethod
    def parse_after_symbol(cls, parser: Parser, properties: dict[str, Attribute]) -> Sequence[SSAValue]:
        return super().parse_inputs(parser, properties)

    def print_after_symbol(self, printer: Printer) -> None:
        super().print_inputs(printer)


def _verify_region(region: Region) -> None:
    """What `Region.verify` does, without its slow iterators. It is left the regions that may be at fault."""
    block = region._first_block
    if block is None or block is not region._last_block or block.parent is not region or not block._first_op:
        region.verify()
        return
    op = block._first_op
    while op is not None:
        (op if op.parent is block else region).verify()
        op = op._next_op


def parse_optional_value(parser: Parser) -> SSAValue | None:
    name = parser.parse_optional_unresolved_operand()
    if name is None:
        return None
    values: Mapping[str, Sequence[SSAValue]] = parser.ssa_values
    if name.index >= len(values.get(name.operand_name, ())):
        parser.raise_error(f"%{name.operand_name} is not defined before this use", name.span)
    return values[name.operand_name][name.index]


def parse_value(parser: Parser) -> SSAValue:
    return parser.expect(lambda: parse_optional_value(parser), "expected a value")


def parse_values(parser: Parser, delimiter: Parser.Delimiter) -> list[SSAValue]:
    """A list of operands, which may be left out with its brackets."""
    if delimiter is parser.Delimiter.NONE:
        values = parser.parse_optional_undelimited_comma_separated_list(
            lambda: parse_optional_value(parser), lambda: parse_value(parser)
        )
    else:
        values = parser.parse_optional_comma_separated_list(delimiter, lambda: parse_value(parser))
    return values or []


def print_values(printer: Printer, values: Sequence[SSAValue], brackets: str) -> None:
    printer.print_string(brackets[0])
    printer.print_list(values, printer.print_operand)
    printer.print_string(brackets[1])


def parse_types_after(parser: Parser, punctuation: str) -> list[Attribute]:
    if parser.parse_optional_characters(punctuation) is None:
        return []
    return parser.parse_comma_separated_list(parser.Delimiter.NONE, lambda: parse_type(parser))


def print_types_after(printer: Printer, punctuation: str, types: Sequence[Attribute]) -> None:
    if types:
        printer.print_string(f" {punctuation} ")
        printer.print_list(types, lambda type_: print_type(printer, type_))
