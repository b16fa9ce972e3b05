"""A map in the style of the standard library's: old generics on one hashtable, keyed by numbers of values."""

from collections.abc import Sequence
from dataclasses import dataclass

from generator.expressions import strict
from generator.machine import Machine, Unspecified, Value
from generator.model import BOOL, VOID, Node, Type

TABLE = "mapEntries"
"""The constant global that holds the entries of all maps."""

MAP_CLASS = f"""class Map<K, V>
	function put(K key, V value)
		SaveInteger({TABLE}, this castTo int, key castTo int, value castTo int)
	function get(K key) returns V
		return LoadInteger({TABLE}, this castTo int, key castTo int) castTo V
	function has(K key) returns bool
		return HaveSavedInteger({TABLE}, this castTo int, key castTo int)
	function remove(K key)
		RemoveSavedInteger({TABLE}, this castTo int, key castTo int)
	function flush()
		FlushChildHashtable({TABLE}, this castTo int)"""


@dataclass(eq=False, kw_only=True)
class MapType(Type):
    key: Type
    value: Type
    is_by_id: bool
    """Whether the code passes `GetHandleId` of each key."""


def map_type(key: Type, value: Type, is_by_id: bool) -> MapType:
    name = f"Map<{'int' if is_by_id else key.name}, {value.name}>"
    return MapType(name, "handle", key=key, value=value, is_by_id=is_by_id)


class _Map:
    def __init__(self, machine: Machine) -> None:
        machine.needs_the_game()
        self.entries: dict[Value, Value] = {}


def new_map(type_: MapType) -> Node:
    return strict(type_, f"new {type_.name}()", (), _Map)


def call(verb: str, receiver: Node, arguments: Sequence[Node]) -> Node:
    type_ = receiver.type
    assert isinstance(type_, MapType)

    def run(machine: Machine, this: _Map | None, key: Value = None, value: Value = None) -> Value:
        if this is None or (TABLE,) not in machine.globals:
            raise Unspecified
        if verb == "get":
            return this.entries.get(key, type_.value.default)
        if verb == "has":
            return key in this.entries
        if verb == "put":
            this.entries[key] = value
        elif verb == "remove":
            this.entries.pop(key, None)
        else:
            this.entries.clear()
        return None

    returns = {"get": type_.value, "has": BOOL}.get(verb, VOID)
    return strict(returns, f"{{}}.{verb}({', '.join(['{}'] * len(arguments))})", [receiver, *arguments], run)


ID = Type("int")
ID_SPELLINGS = (
    "GetHandleId({})",
    "timerToIndex({})",
    "S2I(I2S(GetHandleId({})))",
    "(-(-1 * GetHandleId({})))",
)
"""All give the same number, but the last two compute it."""


def id_of(handle: Node, spelling: str) -> Node:
    """The handle stands for the unknown number, which may only be a key or be compared with its like."""
    return strict(ID, spelling, [handle], lambda _, value: value)


def id_is_positive(handle: Node) -> Node:
    return strict(BOOL, "(GetHandleId({}) > 0)", [handle], lambda _, value: value is not None)
