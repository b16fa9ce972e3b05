"""A whole program: its source, and the calls that it must make on each client."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from generator.expressions import ENUM_MEMBERS, NATIVES, STORES, hashtable_native_name
from generator.machine import Frame, Machine, TooLong, Unspecified
from generator.model import VOID, Block, Class, Function, Node, Type, Variable
from generator.statements import skip

PLAYERS = (0, 1)
MAX_REPAIRS = 12


def _prelude() -> dict[str, str]:
    """Each declaration, under the word that shows that a program needs it."""
    found = {
        "player": "nativetype player",
        "hashtable": "nativetype hashtable",
        "launch": "native launch(code callback)",
        "listen": "native listen(code callback)",
        "InitHashtable": "native InitHashtable() returns hashtable",
        "FlushChildHashtable": "native FlushChildHashtable(hashtable table, int parent)",
        "Colour": "\n\t".join(["enum Colour", *ENUM_MEMBERS]),
        "<bool>": "function booleanToIndex(bool b) returns int\n\treturn b ? 1 : 0\n"
        "function booleanFromIndex(int index) returns bool\n\treturn index != 0",
    }
    for name, (takes, returns, _) in NATIVES.items():
        parameters = [Variable(f"a{index}", type_) for index, type_ in enumerate(takes)]
        found[name] = str(Function(name, parameters, returns)).replace("function", "native")
    for store in STORES:
        ends = {"Save": f", {store.name} value)", "Load": f") returns {store.name}"}
        for verb, end in (ends | {"HaveSaved": ") returns bool", "RemoveSaved": ")"}).items():
            name = hashtable_native_name(verb, store)
            found[name] = f"native {name}(hashtable table, int parent, int child{end}"
    return found


_PRELUDE = _prelude()


def _needed_by(text: str) -> list[str]:
    words = set(re.findall(r"<bool>|\w+", text))
    return [declaration for word, declaration in _PRELUDE.items() if word in words]


@dataclass
class Program:
    tuples: list[Type] = field(default_factory=list[Type])
    globals: list[Variable] = field(default_factory=list[Variable])
    classes: list[Class] = field(default_factory=list[Class])
    functions: list[Function] = field(default_factory=list[Function])
    init: Block = field(default_factory=Block)

    def __str__(self) -> str:
        tuples = [
            f"tuple {t.name}({', '.join(f'{e.name} e{index}' for index, e in enumerate(t.elements))})"
            for t in self.tuples
        ]
        text = "\n".join(
            map(str, [*tuples, *self.globals, *self.classes, *self.functions, "init", self.init])
        )
        prelude = _needed_by("\n".join([text, *_needed_by(text)]))
        return "\n".join(["package Generated", *prelude, text, ""])

    def walk(self) -> Iterator[Node | Block]:
        members = [f for c in self.classes for f in (c.constructor, c.on_destroy, *c.methods.values()) if f]
        for body in (self.init, *(function.body for function in self.functions + members)):
            yield from body.walk() if body else ()

    def evaluate(self) -> list[Machine]:
        """Runs it on each client. It may raise `Unspecified` or `TooLong`."""
        return [self._evaluate_on(Machine(player)) for player in PLAYERS]

    def _evaluate_on(self, machine: Machine) -> Machine:
        frame = Frame(machine, {})
        machine.globals = {(v.name,): v.initial.run(frame) for v in self.globals if v.initial}
        machine.run_thread(lambda: self.init.run(frame))
        return machine

    def repair(self) -> bool:
        """Takes out each statement whose effect is unspecified. Returns whether a sound program is left."""
        for _ in range(MAX_REPAIRS):
            try:
                self.evaluate()
            except TooLong:
                return False
            except Unspecified as problem:
                culprit: Node = problem.culprit
                if culprit.type is not VOID or is_needed(culprit):
                    return False
                culprit.become(culprit.fallback or skip())
            else:
                return True
        return False


def is_needed(statement: Node) -> bool:
    """Whether the program is faulty without it, and it has no simpler form."""
    return not statement.fallback and bool(re.match(r"return |super\(|\S+ \w+ =", statement.template))
