"""How far the search for desyncs follows a local value. `%me` and `%is_me` are local in `@main`."""

import pytest
from support.sketches import call, func, program_of, when

from transforms.analysis.desync import MAX_STEPS, find_desyncs
from transforms.analysis.local_player import LocalPlayer

PAIR = "tuple<x: int, y: int>"
DECLARATIONS = f"""
wurst.native @Me() -> int attributes {{effect = "reads", client_local}}
wurst.native @Change(int) attributes {{effect = "writes", sync = "state"}}
wurst.native @Create() attributes {{effect = "writes", sync = "handle"}}
wurst.native @Spawn(int) -> handle attributes {{sync = "handle"}}
wurst.native @Decorate(int) attributes {{effect = "writes", sync = "handle"}}
wurst.native @Show(int) attributes {{effect = "writes", sync = "display"}}
wurst.native @Send(int) attributes {{effect = "writes", sync = "send"}}
wurst.native @Pair(bool) -> {PAIR} attributes {{effect = "pure"}}
wurst.native @Count(int, handle) -> int attributes {{effect = "reads"}}
wurst.native @Attach(handle) -> int attributes {{effect = "writes", sync = "handle"}}
wurst.native @Enlist(handle) attributes {{effect = "writes", sync = "loose"}}
wurst.native @Nth(int) -> handle attributes {{effect = "pure"}}
wurst.global @table : handle
wurst.global @asked : bool attributes {{constant}}
wurst.global @debugging : bool = false
"""
START = "%me = wurst.call @Me() : int  %is_me = wurst.eq %me, %n  %zero = wurst.constant 0 : int\n"
CREATE, STORE = "wurst.call @Create()\n", "wurst.set @total, %me\n"
USE = "%read = wurst.get @total : int  wurst.call @Change(%read)\n"
KEEPS = func("keeps", "wurst.set @total, %n")
TUPLE = f"%p = wurst.tuple %n, %me : {PAIR}\n"
TABLE = "%t = wurst.get @table : handle\n"
USE_TABLE = "%raw = wurst.hashtable_load int %t[%n, %n]  %x = wurst.ensure %raw : int  wurst.call @Change(%x)"
MINE = "%mine = wurst.call @Nth(%me) : handle\n"
NEVER = "%never = wurst.constant false : bool\n"
MAKER = "wurst.class @Maker(1) methods {make = @make}\n"
MAKER += f"wurst.func @make(%this: object, %n: int) {{ {CREATE} wurst.return }}"


def desyncs(body, rest=""):
    return find_desyncs(program_of(DECLARATIONS, rest, func("main", START + body, "export")))


def outbox(native, test, other="%zero"):
    taken = f"%a = wurst.get @total : int  wurst.call @{native}(%a)\n"
    return (
        STORE
        + taken
        + f"%b = wurst.get @total : int  %any = wurst.{test} %b, {other}\n"
        + when(CREATE, "%any")
    )


def chain(length):
    return KEEPS + "".join(
        func(f"f{n}", call(f"f{n + 1}" if n < length else "keeps")) for n in range(length + 1)
    )


def element(index):
    return f"%x = wurst.extract %q[{index}] : int  wurst.call @Change(%x)"


def filler(body):
    return f"wurst.func @fill(%t: handle, %n: int) {{ {body} wurst.return }}"


# The body of `@main`, other functions, and the natives that are at fault.
CASES = {
    "a helper of a function with few calls": (
        call("keeps", "%me") + call("user") * 3 + USE,
        KEEPS + func("user", call("keeps")),
        ["Change"],
    ),
    "a helper of a shared function": (
        call("keeps", "%me") + call("user") * 4 + USE,
        KEEPS + func("user", call("keeps")),
        [],
    ),
    "a store below a shared function": (
        call("user", "%me") * 4 + USE,
        KEEPS + func("user", call("keeps")),
        [],
    ),
    "a store past a reported branch": (when(CREATE + "wurst.set @total, %n", "%is_me") + USE, "", ["Create"]),
    "an outbox that is tested": (outbox("Send", "ne"), "", []),
    "an outbox that is compared": (outbox("Send", "gt"), "", ["Create"]),
    "what is only shown is no outbox": (outbox("Show", "ne"), "", ["Create"]),
    "an element that is overwritten": (
        TUPLE + f"%q = wurst.insert %p[1], %n : {PAIR}\n" + element(1),
        "",
        [],
    ),
    "a new tuple from a local one": (
        TUPLE + f"%same = wurst.eq %p, %p  %q = wurst.call @Pair(%same) : {PAIR}\n" + element(0),
        "",
        ["Change"],
    ),
    "a tuple that a loop carries": (
        TUPLE + f"wurst.loop %l (%q = %p) {{ {element(1)} {when('wurst.break %l')} wurst.continue %l(%q) }}",
        "",
        ["Change"],
    ),
    "a choice of the program": (call("guard", c="%is_me"), func("guard", when(CREATE)), ["Create"]),
    "a generated guard": (call("guard", c="%is_me"), func("guard", when(CREATE), "generated"), []),
    "a function of the game that ignores its argument": (
        "wurst.call @Defined(%me)",
        'wurst.native @Defined(int) attributes {sync = "state", definition = @body}\n'
        "wurst.func @body(%n: int) { wurst.return }",
        [],
    ),
    "a short way to a store": (call("f0", "%me") + USE, chain(2), ["Change"]),
    "too long a way to a store": (call("f0", "%me") + USE, chain(MAX_STEPS), []),
    "a callee that fills a table": (
        TABLE + "wurst.call @fill(%t, %me)\n" + USE_TABLE,
        filler("wurst.hashtable_save int %t[%n, %n], %n"),
        ["Change"],
    ),
    "a callee that leaves it alone": (TABLE + "wurst.call @fill(%t, %me)\n" + USE_TABLE, filler(""), []),
    "a table as a later argument": (
        TABLE + "wurst.hashtable_save int %t[%n, %n], %me\n"
        "%x = wurst.call @Count(%n, %t) : int  wurst.call @Change(%x)",
        "",
        [],
    ),
    "the else of an unknown negation": (
        "%not = wurst.not %c\n" + when(when("", "%not") + f"else {{ {CREATE} }}", "%is_me"),
        "",
        ["Create"],
    ),
    "a variable that starts as false": (
        "%on = wurst.get @debugging : bool\n" + when(when(CREATE, "%on"), "%is_me"),
        "",
        ["Create"],
    ),
    "at compile time": ("%early = wurst.is_compiletime\n" + when(when(CREATE, "%early"), "%is_me"), "", []),
    "after an arm that never runs": (when("wurst.unreachable", "%is_me") + CREATE, "", []),
    "a unit at a local place": ("%u = wurst.call @Spawn(%me) : handle", "", ["Spawn"]),
    "a local argument that is no receiver": ("wurst.invoke @Maker make(%o, %me)", MAKER, []),
    "an object that is no closure": (when("%made = wurst.new @Maker", "%is_me"), MAKER, []),
    "the other element": (f"%q = wurst.tuple %n, %me : {PAIR}\n" + element(0), "", []),
    "a store that never runs": (NEVER + when(STORE, "%never") + USE, "", []),
    "a return that never runs": (
        f"%x = {call('gives', '%me')} : int  wurst.call @Change(%x)",
        func(
            "gives",
            NEVER + when("wurst.return %n", "%never") + "%k = wurst.constant 1 : int",
            "",
            "int",
            "%k",
        ),
        [],
    ),
    "a result that all clients share": (
        MINE + "%x = wurst.call @Attach(%mine) : int  wurst.call @Change(%x)",
        "",
        [],
    ),
    "a native that takes any argument": (MINE + "wurst.call @Enlist(%mine)", "", []),
    "an outbox that is searched": (
        "%one = wurst.constant 1 : int\n" + outbox("Send", "eq", "%one"),
        "",
        ["Create"],
    ),
    "a constant that is set at the start": (
        "%on = wurst.get @asked : bool\n" + when(when(CREATE, "%on"), "%is_me"),
        "",
        ["Create"],
    ),
    "a constant field": (
        "%on = wurst.get @Box_on[%o] : bool\n" + when(when(CREATE, "%on"), "%is_me"),
        "wurst.class @Box(1)  wurst.field @Box_on of @Box : bool attributes {constant}",
        ["Create"],
    ),
    "a local table with shared entries": (
        MINE + "wurst.set @table, %mine\n" + TABLE + "wurst.call @fill(%t, %n)\n"
        "%x = wurst.call @size(%t) : int  wurst.call @Change(%x)",
        filler("wurst.hashtable_save int %t[%n, %n], %n")
        + "wurst.func @size(%t: handle) -> int { %k = wurst.constant 1 : int  wurst.return %k }",
        [],
    ),
    "after a local computation": (when("%sum = wurst.add %n, %n : int", "%is_me") + CREATE, "", []),
    "a local look": ("wurst.call @Decorate(%me)", "", []),
}


@pytest.mark.parametrize("name", CASES)
def test_the_natives_at_fault(name):
    body, rest, natives = CASES[name]
    assert [desync.steps[-1].subject for desync in desyncs(body, rest)] == natives


def test_of_two_stores_the_nearer_is_shown():
    (desync,) = desyncs(STORE + when("wurst.set @total, %n", "%is_me") + USE)
    assert [step.kind for step in desync.steps] == ["source", "stored", "takes"]


def test_a_local_native_is_a_barrier_unless_its_body_says_otherwise():
    defined = "wurst.native @Defined() attributes {client_local, definition = @body}"
    analysis = LocalPlayer(program_of(DECLARATIONS, defined, "wurst.func @body() { wurst.return }"))
    assert analysis.is_inlining_barrier("Me")
    assert not analysis.is_inlining_barrier("Defined")
