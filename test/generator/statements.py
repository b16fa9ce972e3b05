"""The text and the meaning of each statement."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from generator.expressions import calculate, invoke, literal, strict
from generator.machine import Activation, Machine, ThreadEnds, Unspecified, Value
from generator.model import VOID, Block, Function, Jump, Node, Variable
from generator.places import Place, local

MAX_ITERATIONS = 24


def skip() -> Node:
    return Node(VOID, "skip", (), lambda _: None)


def evaluate(expression: Node) -> Node:
    return strict(VOID, "{}", [expression], lambda _, value: None)


def declare(variable: Variable, value: Node, fallback: Node | None = None) -> Node:
    def run(frame: Activation) -> None:
        frame.locals[variable.name] = value.run(frame)

    return Node(VOID, f"{variable} = {{}}", [value], run, fallback and declare(variable, fallback))


def declare_array(variable: Variable) -> Node:
    return Node(VOID, str(variable), (), lambda frame: frame.locals.update({variable.name: {}}))


def assign(place: Place, value: Node, symbol: str = "") -> Node:
    def run(frame: Activation) -> None:
        cell = place.locate(frame)
        cell.set(
            calculate(frame.machine, symbol, cell.get(), value.run(frame)) if symbol else value.run(frame)
        )

    return Node(VOID, f"{place.template} {symbol}= {{}}", [*place.children, value], run)


def jump(keyword: str) -> Node:
    def run(frame: Activation) -> Jump:
        if keyword == "return":
            _close_iterators(frame)
        return Jump(keyword)

    return Node(VOID, keyword, (), run)


def _close_iterators(frame: Activation) -> None:
    """As in upstream, this comes before the value of a `return` is computed."""
    for close in reversed(frame.on_return):
        close(frame)


def return_(value: Node, fallback: Node | None = None, template: str = "return {}") -> Node:
    simpler = fallback and return_(fallback, None, template)

    def run(frame: Activation) -> Jump:
        _close_iterators(frame)
        return Jump("return", value.run(frame))

    return Node(VOID, template, [value], run, simpler)


def abort() -> Node:
    def run(frame: Activation) -> None:
        frame.machine.needs_the_game()
        raise ThreadEnds

    return Node(VOID, "I2S(1 div 0)", (), run)


def if_(arms: Sequence[tuple[Node, Block]], otherwise: Block | None = None) -> Node:
    def run(frame: Activation) -> Jump | None:
        taken = next((body for condition, body in arms if condition.run(frame)), otherwise)
        return taken and taken.run(frame)

    template = "\nelse ".join(["if {}\n{}"] * len(arms)) + ("\nelse\n{}" if otherwise else "")
    return Node(VOID, template, [*(part for arm in arms for part in arm), *filter(None, [otherwise])], run)


def switch(subject: Node, cases: Sequence[tuple[Sequence[Value], Block]], otherwise: Block) -> Node:
    def run(frame: Activation) -> Jump | None:
        value = subject.run(frame)
        return next((body for values, body in cases if value in values), otherwise).run(frame)

    heads = ["case " + " | ".join(str(literal(subject.type, v)) for v in values) for values, _ in cases]
    bodies = [*(body for _, body in cases), otherwise]
    arms = [
        Node(VOID, f"{head}\n{{}}", [b], b.run) for head, b in zip([*heads, "default"], bodies, strict=True)
    ]
    return Node(VOID, "switch {}" + "\n{}" * len(arms), [subject, *(Block([arm]) for arm in arms)], run)


def _repeat(frame: Activation, rounds: Iterable[object], body: Block) -> Jump | None:
    for count, _ in enumerate(rounds):
        if count > MAX_ITERATIONS:
            raise Unspecified
        leaving = body.run(frame)
        if leaving and leaving.keyword != "continue":
            return None if leaving.keyword == "break" else leaving
    return None


def while_(condition: Node, body: Block) -> Node:
    def run(frame: Activation) -> Jump | None:
        return _repeat(frame, iter(lambda: condition.run(frame), False), body)

    return Node(VOID, "while {}\n{}", [condition, body], run)


def for_range(counter: Variable, start: Node, direction: str, stop: Node, step: Node, body: Block) -> Node:
    sign = 1 if direction == "to" else -1

    def rounds(frame: Activation) -> Iterator[None]:
        frame.locals[counter.name], last, stride = start.run(frame), stop.run(frame), step.run(frame)
        while sign * frame.locals[counter.name] <= sign * last:
            yield
            following = frame.locals[counter.name] + sign * stride
            frame.locals[counter.name] = frame.machine.wrap(following)

    template = f"for {counter.name} = {{}} {direction} {{}} step {{}}\n{{}}"
    return Node(VOID, template, [start, stop, step, body], lambda frame: _repeat(frame, rounds(frame), body))


def for_varargs(item: Variable, values: Variable, body: Block) -> Node:
    def run(frame: Activation) -> Jump | None:
        return _repeat(frame, (frame.locals.update({item.name: v}) for v in frame.locals[values.name]), body)

    return Node(VOID, f"for {item.name} in {values.name}\n{{}}", [body], run)


def for_each(item: Variable, style: str, source: Node, body: Block) -> Node:
    """`in` asks a collection for an iterator and closes it. `from` is given one, and leaves it open."""

    def call(receiver: Node, name: str) -> Node:
        assert receiver.type.cls
        return invoke(receiver, receiver.type.cls.all_methods()[name], ())

    start = call(source, "iterator") if style == "in" else source
    iterator = local(Variable(f"{item.name} iterator", start.type))
    has_next, advance, close = (call(iterator.read(), name) for name in ("hasNext", "next", "close"))
    closing = [close.run] if style == "in" else []

    def rounds(frame: Activation) -> Iterator[None]:
        while has_next.run(frame):
            frame.locals[item.name] = advance.run(frame)
            yield

    def run(frame: Activation) -> Jump | None:
        iterator.locate(frame).set(start.run(frame))
        outer, frame.on_return = frame.on_return, frame.on_return + closing
        leaving = _repeat(frame, rounds(frame), body)
        frame.on_return = outer
        if closing and not leaving:
            close.run(frame)
        return leaving

    return Node(VOID, f"for {item.name} {style} {{}}\n{{}}", [source, body], run)


def _with_callback(template: str, function: Function, meaning: Callable[[Machine, Callable], object]) -> Node:
    def run(machine: Machine) -> None:
        machine.needs_the_game()
        meaning(machine, lambda: function.call(machine, ()))

    return strict(VOID, template.format(function.name), (), run)


def execute(function: Function) -> Node:
    return _with_callback('ExecuteFunc("{}")', function, Machine.run_thread)


def launch(function: Function) -> Node:
    def run(machine: Machine, callback: Callable) -> None:
        machine.record("launch", "")
        machine.run_thread(callback)

    return _with_callback("launch(function {})", function, run)


def listen(function: Function) -> Node:
    return _with_callback(
        "listen(function {})", function, lambda m, callback: setattr(m, "listener", callback)
    )


def start_timer(function: Function) -> Node:
    template = "TimerStart(CreateTimer(), 1.0, false, function {})"
    return _with_callback(template, function, lambda machine, callback: machine.waiting.append(callback))


def for_force(function: Function) -> Node:
    """Every force has two players."""
    template = "ForForce(CreateForce(), function {})"
    return _with_callback(template, function, lambda m, callback: [m.run_thread(callback) for _ in range(2)])
