"""What the checkers share: the declarations, and the typed trees that are made so far."""

from collections.abc import Callable

from wurst_dialect.frontend.project import Sources
from wurst_dialect.frontend.semantics import tree
from wurst_dialect.frontend.semantics.declared import DeclaredProgram, Use
from wurst_dialect.frontend.semantics.generics import Generics
from wurst_dialect.frontend.semantics.messages import Phase
from wurst_dialect.frontend.semantics.symbols import Class, Function, Symbol, Variable
from wurst_dialect.frontend.syntax import ast


class Checking(DeclaredProgram):
    def __init__(self, sources: Sources, needs_map: bool = True, finds_slips: bool = False) -> None:
        super().__init__(sources)
        self.needs_map = needs_map
        """Without it, the things placed in the editor are null, as they are in any test."""
        self.finds_slips = finds_slips
        self.generics = Generics(self)
        self.bodies: dict[Function, list[tree.Stmt]] = {}
        self.body_makers: dict[Function, Callable[[], list[tree.Stmt]]] = {}
        """For the functions that the checker adds."""
        self.values: dict[Variable, list[tree.Expr]] = {}
        self.inferring: set[Variable] = set()
        self.initialisations: dict[Class, list[tree.Stmt]] = {}
        self.destructors: dict[Class, Function | None] = {}
        self.bridges: dict[tuple[Function, Function], Function] = {}
        self.own_symbols: list[Symbol] = []
        """Those in the user's files."""
        self.uses_in: dict[ast.Decl | None, set[Use]] = {None: self.uses}
        """Those of each body and initial value, and with None all others. A result that is looked up once
        and kept counts only where it was first needed."""
        self.in_overrides: set[ast.Decl] = set()
        """The functions that override or implement another, or are overridden."""

    def all_uses(self) -> set[Use]:
        return set[Use]().union(*self.uses_in.values())

    def enter(self, phase: Phase) -> None:
        self.messages.phase = phase
        self.uses = self.uses_in[None] if phase is Phase.CHECKING else set()

    def raise_errors(self) -> None:
        self.generics.check_uses()
        self.messages.raise_errors()
