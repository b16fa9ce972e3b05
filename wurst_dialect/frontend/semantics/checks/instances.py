"""The rules for an instance of a type class."""

from wurst_dialect.frontend.semantics.generics import Instance
from wurst_dialect.frontend.semantics.messages import note
from wurst_dialect.frontend.semantics.symbols import signature
from wurst_dialect.frontend.semantics.types import ClassType, EnumType, TupleType


def check_instance(instance: Instance) -> None:
    scope, interface, subject = instance.scope, instance.interface, instance.subject
    homes = [interface.package]
    if isinstance(subject, ClassType | EnumType | TupleType):
        homes.append(subject.cls.package if isinstance(subject, ClassType) else subject.scope.package)
    if scope.package not in homes:
        scope.error(
            instance.decl.pos,
            "an instance must be in the package of its interface or of its type",
            "help: move it to " + " or ".join(f"`{home}`" for home in dict.fromkeys(homes)),
        )
    unused = list(instance.methods)
    for requirement in interface.members.functions:
        method = instance.method_for(requirement)
        if method is None or method not in unused:
            wanted = signature(requirement, instance.bindings)
            scope.error(instance.decl.pos, f"this instance of `{interface.name}` must implement `{wanted}`")
            continue
        unused.remove(method)
        if reason := instance.mismatch(method, requirement):
            scope.error(method.pos, f"`{method.name}` {reason}", note(requirement.pos, "as required here"))
    for method in unused:
        scope.error(method.pos, f"`{interface.name}` requires no function `{signature(method)}`")
