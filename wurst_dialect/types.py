"""The types of the wurst dialect, and their short spelling inside ops (`int` for `!wurst.int`)."""

from collections.abc import Sequence
from functools import cache
from typing import Self, TypeAlias, TypeVar, cast

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Attribute, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from ir_support.core import PlainClass

Constant: TypeAlias = int | float | bool | str | None
"""The Python form of a constant. A null object is 0; a null handle, code or `any` is None."""

_DEFAULTS: dict[str, Constant] = {
    "wurst.int": 0,
    "wurst.real": 0.0,
    "wurst.bool": False,
    "wurst.string": "",
    "wurst.object": 0,
}
_INSTANCES: dict[type, object] = {}


class ScalarType(ParametrizedAttribute, TypeAttribute, metaclass=PlainClass):
    """A type with no parameters. Each has one instance, also when parsed, so `is` compares them."""

    def __new__(cls, *parameters: object) -> Self:
        if cls not in _INSTANCES:
            _INSTANCES[cls] = super().__new__(cls)
        return cast(Self, _INSTANCES[cls])

    @property
    def default(self) -> Constant:
        return _DEFAULTS.get(self.name)


_Scalar = TypeVar("_Scalar", bound=type[ScalarType])


def _scalar_type(cls: _Scalar) -> _Scalar:
    """xDSL would hash and compare the parameters, in Python, which gives all of these one hash."""
    cls = irdl_attr_definition(cls)
    cls.__hash__, cls.__eq__ = object.__hash__, object.__eq__  # pyright: ignore[reportAttributeAccessIssue]
    return cls


@_scalar_type
class IntType(ScalarType):
    """A 32-bit wrapping integer. Enums and values of old generics (`<T>`) have this type too."""

    name = "wurst.int"


@_scalar_type
class RealType(ScalarType):
    """A floating-point number: 24 bits in the game, 53 on a stock Lua."""

    name = "wurst.real"


@_scalar_type
class BoolType(ScalarType):
    """True or false."""

    name = "wurst.bool"


@_scalar_type
class StringType(ScalarType):
    """A string of bytes. The null string is the empty one."""

    name = "wurst.string"


@_scalar_type
class HandleType(ScalarType):
    """Any handle of the game, a hashtable, or null."""

    name = "wurst.handle"


@_scalar_type
class CodeType(ScalarType):
    """A reference to a function that the game can call, or null."""

    name = "wurst.code"


@_scalar_type
class ObjectType(ScalarType):
    """The id of a class instance or closure; null is 0. Ops that need the class name it."""

    name = "wurst.object"


@_scalar_type
class AnyType(ScalarType):
    """An erased value: a scalar of any type, or nil where nothing was stored."""

    name = "wurst.any"


@_scalar_type
class LabelType(ScalarType):
    """Names an enclosing `block`, `loop` or `for`. Only `break` and `continue` use one."""

    name = "wurst.label"


@irdl_attr_definition
class TupleType(ParametrizedAttribute, TypeAttribute, metaclass=PlainClass):
    """A value made of named values: `tuple<x: real, y: real>`."""

    name = "wurst.tuple"

    names: ArrayAttr[StringAttr]
    elements: ArrayAttr[Attribute]

    @staticmethod
    def of(fields: Sequence[tuple[str, Attribute]]) -> "TupleType":
        return _tuple_type(*fields)

    @property
    def fields(self) -> list[tuple[str, Attribute]]:
        return [(n.data, t) for n, t in zip(self.names.data, self.elements.data, strict=True)]

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        def field() -> tuple[str, Attribute]:
            name = parser.parse_identifier_or_str_literal()
            parser.parse_punctuation(":")
            return name, parse_type(parser)

        return TupleType.of(parser.parse_comma_separated_list(parser.Delimiter.ANGLE, field)).parameters

    def print_parameters(self, printer: Printer) -> None:
        def field(entry: tuple[str, Attribute]) -> None:
            printer.print_identifier_or_string_literal(entry[0])
            printer.print_string(": ")
            print_type(printer, entry[1])

        with printer.in_angle_brackets():
            printer.print_list(self.fields, field)


@cache
def _tuple_type(*fields: tuple[str, Attribute]) -> TupleType:
    """Equal types are mostly one object, which is quick to compare."""
    return TupleType(ArrayAttr(StringAttr(n) for n, _ in fields), ArrayAttr(t for _, t in fields))


def _hash_once(type_: TupleType) -> int:
    """xDSL would hash each name and each element again, in Python."""
    if (known := vars(type_).get("hash")) is None:
        known = vars(type_)["hash"] = hash(type_.parameters)
    return known


TupleType.__hash__ = _hash_once  # pyright: ignore[reportAttributeAccessIssue]


class ContainerType(ParametrizedAttribute, TypeAttribute, metaclass=PlainClass):
    """A type that holds values of one other type."""

    element: Attribute

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            return [parse_type(parser)]

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            print_type(printer, self.element)


@irdl_attr_definition
class SlotType(ContainerType):
    """A local variable that is assigned more than once. Only `load` and `store` use one."""

    name = "wurst.slot"
    element: Attribute


@irdl_attr_definition
class ArrayType(ContainerType):
    """A local array. Only `load` and `store` use one."""

    name = "wurst.array"
    element: Attribute


@irdl_attr_definition
class VarargsType(ContainerType):
    """The last parameter of a vararg function: any number of values."""

    name = "wurst.varargs"
    element: Attribute


INT, REAL, BOOL, STRING = IntType(), RealType(), BoolType(), StringType()
HANDLE, CODE, OBJECT, ANY, LABEL = HandleType(), CodeType(), ObjectType(), AnyType(), LabelType()

TYPES: list[type[ParametrizedAttribute]] = [
    *(type(t) for t in (INT, REAL, BOOL, STRING, HANDLE, CODE, OBJECT, ANY, LABEL)),
    *(TupleType, SlotType, ArrayType, VarargsType),
]
_BY_KEYWORD = {cls.name.removeprefix("wurst."): cls for cls in TYPES}


_SCALARS = cast("dict[type, Attribute]", _INSTANCES)


@cache
def _compound_type(cls: type[ParametrizedAttribute], *parameters: Attribute) -> Attribute:
    return cls.new(parameters)


def is_own(type_: Attribute) -> bool:
    return type_.name.startswith("wurst.")


def parse_type(parser: AttrParser) -> Attribute:
    keyword = parser.parse_optional_keyword_in(_BY_KEYWORD.keys())
    if keyword is None:
        if (outside := parser.parse_optional_type()) is not None:
            return outside
        parser.raise_error(f"expected a wurst type: one of {', '.join(_BY_KEYWORD)}")
    cls = _BY_KEYWORD[keyword]
    return _SCALARS.get(cls) or _compound_type(cls, *cls.parse_parameters(parser))


def print_type(printer: Printer, type_: Attribute) -> None:
    if not is_own(type_):
        printer.print_attribute(type_)
        return
    printer.print_string(type_.name.removeprefix("wurst."))
    if isinstance(type_, TupleType | ContainerType):
        type_.print_parameters(printer)


def type_text(type_: Attribute) -> str:
    """A type as messages spell it."""
    return str(type_).removeprefix("!wurst.")
