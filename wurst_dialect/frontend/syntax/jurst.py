"""Where Jurst differs from Wurst: a block ends with a word, and the words of vJass are allowed."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Literal, TypeVar

from wurst_dialect.diagnostics import CompileError, SourceFile
from wurst_dialect.frontend.syntax import ast
from wurst_dialect.frontend.syntax.declarations import Parser
from wurst_dialect.frontend.syntax.expressions import JASS_LEVELS
from wurst_dialect.frontend.syntax.lexer import ANNOTATION, END, MODIFIERS, NAME, NEWLINE, Tokens

_Item = TypeVar("_Item")

_BLOCKS = (
    "class construct enum for function globals if init interface loop module ondestroy package switch while"
)
_CLOSERS = ("end", *(f"end{block}" for block in _BLOCKS.split()))
_MEMBER_STARTS = MODIFIERS | {ANNOTATION, "function", "construct", "ondestroy", "use"}
_WORDS_OF_FOR = ("to", "downto", "step", "in", "from")


def _free_names(tokens: Tokens) -> None:
    """Jass code has variables such as `end` and `from`, so these are keywords only where they must be."""
    kinds, line_start = tokens.kinds, 0
    for index, (kind, following) in enumerate(pairwise(kinds)):
        if kind is NEWLINE:
            line_start = index + 1
            continue
        if kind == "end" or kind == "init":
            is_keyword = index == line_start and following in (NEWLINE, ")", ",")
        elif kind == "class" or kind == "new":
            is_keyword = following is NAME or following == "thistype"
        elif kind == "destroy":
            is_keyword = kinds[index - 1] not in (".", "function") and following in (NAME, "this", "new", "(")
        elif kind in _WORDS_OF_FOR:
            is_keyword = kinds[line_start] == "for"
        else:
            continue
        if not is_keyword:
            kinds[index] = NAME


class JurstParser(Parser):
    def __init__(self, source: SourceFile, tokens: Tokens) -> None:
        _free_names(tokens)
        super().__init__(source, tokens)
        self.levels = JASS_LEVELS
        self.in_interface = False
        self.has_destroy_method = ("function", "destroy") in zip(self.kinds, self.texts[1:], strict=False)

    def _accept_word(self, *words: str) -> bool:
        """For the words that are no keywords."""
        is_there = self.texts[self.index] in words and self.kinds[self.index + 1] in (
            NAME,
            "function",
            *MODIFIERS,
        )
        self.index += is_there
        return is_there

    # Blocks

    def _items(self, item: Callable[[], _Item], *closers: str) -> list[_Item]:
        self.expect(NEWLINE)
        self.descend()
        items = self.lines(item, *closers)
        self.depth -= 1
        return items

    def indented(self, item: Callable[[], _Item]) -> list[_Item]:
        return self._items(item, *_CLOSERS)

    def block(self) -> list[ast.Stmt]:
        return self._items(self.statement, *_CLOSERS, "else", "elseif", "case", "default")

    def _close(self, block: str, result: _Item) -> _Item:
        if not self.accept("end"):
            self.expect(f"end{block}")
        self.expect(NEWLINE)
        return result

    # Declarations

    def _package(self) -> ast.Package:
        self.index += 1
        package = ast.Package(*self.name(), [], [])
        initializer = self.name() if self._accept_word("initializer") else None
        if self._accept_word("requires", "uses", "needs"):
            package.imports += self.separated(self._requirement)
        self.indented(partial(self._package_entry, package))
        if initializer:
            pos, name = initializer
            body = ast.Body([ast.ExprStmt(pos, ast.Call(pos, name, (), []))], is_empty=False)
            package.decls.append(ast.InitDecl(pos, ast.NO_MODIFIERS, "init", body))
        return package if self.kinds[self.index] is END else self._close("package", package)

    def _requirement(self) -> ast.Import:
        self._accept_word("optional")
        return ast.Import(*self.name(), public=True)

    def _package_entry(self, package: ast.Package) -> None:
        if self.accept("globals"):
            package.decls += self._close("globals", self.indented(lambda: self._variable(self._modifiers())))
        elif self._at_function_interface():
            self.index = self.kinds.index(NEWLINE, self.index) + 1  # it declares nothing, as upstream
        else:
            super()._package_entry(package)

    def _at_function_interface(self) -> bool:
        index = self.index + (self.kinds[self.index] in MODIFIERS)
        return self.kinds[index : index + 2] == ["function", "interface"]

    def _modifiers(self) -> ast.Modifiers:
        modifiers = super()._modifiers()
        if not self._accept_word("stub", "delegate"):
            return modifiers
        rest = self._modifiers()
        return ast.Modifiers(modifiers.words + rest.words, modifiers.annotations + rest.annotations)

    def _declaration(self) -> ast.Decl:
        decl = super()._declaration()
        if isinstance(decl, ast.InitDecl | ast.EnumDecl):
            self._close("init" if isinstance(decl, ast.InitDecl) else "enum", decl)
        return decl

    def _class(
        self, modifiers: ast.Modifiers, kind: Literal["class", "interface", "module"]
    ) -> ast.ClassDecl:
        if self.kinds[self.index + 2 : self.index + 4] == ["extends", "array"]:
            self._drop_tokens(self.index + 2, 2)
        self.in_interface = kind == "interface"
        decl = super()._class(modifiers, kind)
        self.in_interface = False
        return self._close(kind, decl)

    def _drop_tokens(self, index: int, number: int) -> None:
        for column in (self.kinds, self.texts, self.offsets):
            del column[index : index + number]

    def _member(self) -> ast.Decl:
        if self.kinds[self.index] == "use" and self.texts[self.index + 1] == "optional":
            self._drop_tokens(self.index + 1, 1)
        decl = super()._member()
        if isinstance(decl, ast.ConstructorDecl | ast.OnDestroyDecl):
            self._close(decl.name, decl)
        return decl

    def _type_after_name(self, declared: ast.TypeExpr | None) -> ast.TypeExpr | None:
        if self.kinds[self.index] != "[":
            return declared
        if not isinstance(declared, ast.ArrayType):
            raise CompileError.at(
                self.pos(), "only an array has a size", "help: write `array` before the name"
            )
        self.index += 1
        size = self.expression()
        self.expect("]")
        return ast.ArrayType(declared.pos, declared.element, size)

    def _function_body(self, modifiers: ast.Modifiers) -> ast.Body:
        if self.texts[self.index] == "defaults":
            self.index = self.kinds.index(NEWLINE, self.index)
        elif self._has_body(modifiers):
            return self._close("function", self._body())
        self.expect(NEWLINE)
        return ast.Body([], is_empty=True)

    def _has_body(self, modifiers: ast.Modifiers) -> bool:
        """An abstract function needs no `end`, so only its indentation tells whose an `end` is."""
        is_abstract, following = "abstract" in modifiers.words, self.kinds[self.index + 1]
        if following == "endfunction" or not (is_abstract or self.in_interface):
            return True
        if following == "end":
            return 0 < self._indentation(self.index - 1) <= self._indentation(self.index + 1)
        return not (is_abstract or following in _MEMBER_STARTS or following in _CLOSERS)

    def _indentation(self, index: int) -> int:
        line = self.source.line_text(self.source.line_and_column(self.offsets[index])[0]) or ""
        return len(line) - len(line.lstrip())

    # Statements and expressions

    def statement(self) -> ast.Stmt:
        match kind := self.kinds[self.index]:
            case "set" | "call":
                self.index += 1
                return self._expression_statement()
            case "local":
                self.index += 1
                return self._local(self.type())
            case "static" if self.kinds[self.index + 1] == "if":
                self.index += 1
                return self._if()
            case "exitwhen":
                statement = self._exit_when(self.advance())
                self.expect(NEWLINE)
                return statement
            case "loop":
                return self._close(kind, ast.Loop(self.advance(), self.block()))
            case "while" | "for" | "switch":
                return self._close(kind, super().statement())
            case _:
                return super().statement()

    def _expression_statement(self) -> ast.Stmt:
        statement = super()._expression_statement()
        if isinstance(statement, ast.ExprStmt) and isinstance(member := statement.expr, ast.Member):
            statement.expr = self._as_destroy(
                ast.MethodCall(member.pos, member.receiver, member.name, (), [])
            )
        return statement

    def _if(self) -> ast.If:
        def arm() -> tuple[ast.Expr, list[ast.Stmt]]:
            condition = self.expression()
            self.accept("then")
            return condition, self.block()

        pos, arms = self.advance(), self.separated(arm, "elseif")
        return self._close("if", ast.If(pos, arms, self.block() if self.accept("else") else None))

    def _primary(self) -> ast.Expr:
        """`.member` is short for `this.member`."""
        return ast.This(self.pos()) if self.kinds[self.index] == "." else super()._primary()

    def _named(self, receiver: ast.Expr | None, dots: str) -> ast.Expr:
        return self._as_destroy(super()._named(receiver, dots))

    def _as_destroy(self, call: ast.Expr) -> ast.Expr:
        if not isinstance(call, ast.MethodCall) or call.name != "destroy" or call.args:
            return call
        return call if self.has_destroy_method else ast.Destroy(call.pos, call.receiver)
