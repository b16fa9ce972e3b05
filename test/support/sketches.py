"""Short ways to write IR of a given size and shape. Every function takes `%n`, `%c` and `%o`."""

from itertools import count

from xdsl.context import Context

from support import module_of, passes_of
from wurst_dialect.editing import walk
from wurst_dialect.program import Program

_numbers = count()


def func(name, body="", attributes="", results="", returned=""):
    head = f"wurst.func @{name}(%n: int, %c: bool, %o: object) {results and '-> ' + results}"
    return f"{head} attributes {{{attributes}}} {{\n{body}\nwurst.return {returned}\n}}\n"


def call(name, n="%n", c="%c", o="%o"):
    return f"wurst.call @{name}({n}, {c}, {o})\n"


def work(size):
    return "wurst.set @total, %n\n" * size


def loop(body):
    number = next(_numbers)
    return f"wurst.for %l{number} %i{number} = %n to %n {{\n{body}\nwurst.continue %l{number}\n}}\n"


def when(body, condition="%c"):
    return f"wurst.if {condition} {{\n{body}\n}}\n"


def program_of(*parts):
    return Program(module_of("wurst.global @total : int\n" + "\n".join(parts)))


def named(program, name):
    """The result with this name in the text."""
    results = (result for f in program.functions.values() for op in walk(f) for result in op.results)
    return next(result for result in results if result.name_hint == name)


def after(pipeline, *parts):
    """The IR that the passes leave."""
    module = program_of(*parts).module
    for step in passes_of(pipeline):
        step.apply(Context(), module)
    module.verify()
    return str(module)
