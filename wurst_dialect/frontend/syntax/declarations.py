"""The parser's rules for files, packages and declarations."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, TypeVar

from wurst_dialect.diagnostics import CompileError, Diagnostic, SourceFile
from wurst_dialect.frontend.syntax import ast
from wurst_dialect.frontend.syntax.habits import with_advice
from wurst_dialect.frontend.syntax.lexer import (
    ANNOTATION,
    BODY,
    DEDENT,
    END,
    INDENT,
    MODIFIERS,
    NAME,
    NEWLINE,
    STRAY,
    constant_lines,
    tokenize,
)
from wurst_dialect.frontend.syntax.statements import StatementParser

_Result = TypeVar("_Result")

_COMPILETIME_CALL = re.compile(r"compiletime[ \t]*[(</]")
_STATEMENT_STARTS = ("if", "else", "for", "while", "switch", "return", "new", "destroy", "this")
_AFTER_STATEMENT_NAME = ("(", "=", ".", "..", "++", "--", "+=", "-=", NEWLINE)
_CONSTANT = ast.Modifiers(("constant",))


def _mentions_compiletime(source: SourceFile, start: int, end: int) -> bool:
    return _COMPILETIME_CALL.search(source.text, start, end) is not None


class Parser(StatementParser):
    def run(self, rule: Callable[["Parser"], _Result]) -> _Result:
        try:
            result = rule(self)
        except CompileError as error:
            raise self._failure(self.errors + error.diagnostics) from None
        if self.errors:
            raise self._failure(self.errors)
        return result

    def _failure(self, errors: list[Diagnostic]) -> CompileError:
        # Outside packages the language is Jass, whose habits are no mistakes.
        return CompileError(
            with_advice(error) if error in self.errors and not self.is_jass_file else error
            for error in errors
        )

    def file(self) -> ast.File:
        file = ast.File(self.source, [], [])
        while (kind := self.kinds[self.index]) is not END:
            if kind == "package":
                file.packages.append(self._package())
            elif self.accept("globals"):
                self.expect(NEWLINE)
                file.jass_decls += self.lines(self._jass_global, "endglobals")
                self.expect("endglobals")
                self.expect(NEWLINE)
            else:
                file.jass_decls.append(self._jass_declaration())
        return file

    def _body(self, is_jass: bool = False) -> ast.Body:
        source, start = self.pos()
        if self.kinds[self.index + 1] is not BODY:
            before = self.offsets[self.index - 1]
            if is_jass:
                self.expect(NEWLINE)
            statements = self.jass_body() if is_jass else self.block()
            after = self._next_offset()
            return ast.Body(
                statements, not statements, _mentions_compiletime(source, start, after), (before, after)
            )
        parse = self._skipped(Parser.jass_body if is_jass else lambda p: p.whole_block(p.statement))
        return ast.Body(parse, False, _mentions_compiletime(source, start, self.pos()[1]))

    def _next_offset(self) -> int:
        index = self.index
        while self.kinds[index] is DEDENT:
            index += 1
        return len(self.source.text) if self.kinds[index] is END else self.offsets[index]

    def _skipped(self, rule: Callable[["Parser"], _Result]) -> Callable[[], _Result]:
        """Steps over a body that the lexer skipped, and returns how to parse it."""
        self.expect(NEWLINE)
        source, start = self.advance()
        extent = start, self.body_ends[start]
        return lambda: Parser(source, tokenize(source, skip_bodies=True, body=extent)).run(rule)

    def whole_block(self, item: Callable[[], _Result]) -> list[_Result]:
        items = self.indented_items(item)
        self.expect(END)
        return items

    # Wurst

    def _package(self) -> ast.Package:
        self.index += 1
        package = ast.Package(*self.name(), [], [])
        self.expect(NEWLINE)
        entry = partial(self._package_entry, package)
        if self.kinds[self.index] is INDENT:
            self.indented_items(entry)
        else:
            self.lines(entry, "endpackage", DEDENT)
        if self.kinds[self.index] is not END:
            self.expect("endpackage")
            self.expect(NEWLINE)
        return package

    def _package_entry(self, package: ast.Package) -> None:
        if self.kinds[self.index] != "import":
            package.decls.append(self._declaration())
        elif package.decls:
            raise CompileError.at(self.pos(), "imports must come before the package's declarations")
        else:
            self.index += 1
            public, initlater = self.accept("public"), self.accept("initlater")
            package.imports.append(ast.Import(*self.name(), public, initlater))
            self.expect(NEWLINE)

    def _modifiers(self) -> ast.Modifiers:
        kinds = self.kinds
        words: list[str] = []
        annotations: list[ast.Annotation] = []
        while (kind := kinds[self.index]) in MODIFIERS or kind is ANNOTATION:
            text = self.texts[self.index]
            pos = self.advance()
            if kind is ANNOTATION:
                annotations.append(
                    ast.Annotation(pos, text[1:], self.arguments() if kinds[self.index] == "(" else ())
                )
            else:
                words.append(kind)
            self.accept(NEWLINE)
        return ast.Modifiers(tuple(words), tuple(annotations)) if words or annotations else ast.NO_MODIFIERS

    def _declaration(self) -> ast.Decl:
        if self.kinds[self.index] == "init":
            return ast.InitDecl(self.advance(), ast.NO_MODIFIERS, "init", self._body())
        if self.accept("nativetype"):
            pos, name = self.name()
            base = self.type() if self.accept("extends") else None
            self.expect(NEWLINE)
            return ast.NativeTypeDecl(pos, ast.NO_MODIFIERS, name, base)
        modifiers = self._modifiers()
        match kind := self.kinds[self.index]:
            case "function" | "native":
                return self._function(modifiers, may_extend=kind == "function")
            case "class" | "interface" | "module":
                return self._class(modifiers, kind)
            case "enum":
                self.index += 1
                pos, name = self.name()
                return ast.EnumDecl(pos, modifiers, name, self.indented(self._enum_member))
            case "tuple":
                self.index += 1
                pos, name = self.name()
                fields = self._parameters()
                self.expect(NEWLINE)
                return ast.TupleDecl(pos, modifiers, name, fields)
            case "implements":
                self.index += 1
                interface = self.type()
                name = interface.name if isinstance(interface, ast.NamedType) else "implements"
                return ast.InstanceDecl(
                    interface.pos, modifiers, name, interface, self.indented(self._method)
                )
            case _:
                return self._variable(modifiers)

    def _enum_member(self) -> ast.EnumMember:
        member = ast.EnumMember(*self.name())
        self.expect(NEWLINE)
        return member

    def _variable(self, modifiers: ast.Modifiers) -> ast.VarDecl:
        kind = self.kinds[self.index]
        constant = kind == "let" or "constant" in modifiers.words
        declared = None
        if kind == "let" or kind == "var":
            self.index += 1
        elif kind in _STATEMENT_STARTS or (kind is NAME and not constant and self._at_simple_statement()):
            hint = "help: statements belong in a function or an `init` block, indented under it"
            raise CompileError.at(self.pos(), "expected a declaration, found a statement", hint)
        elif kind is not NAME and kind != "thistype":
            raise self.unexpected("a declaration")
        elif not constant or self.kinds[self.index + 1] not in ("=", NEWLINE):
            declared = self.type()
        pos, name = self.name()
        declared = self._type_after_name(declared)
        return ast.VarDecl(pos, modifiers, name, declared, self.finish_line(self.initial_value()), constant)

    def _type_after_name(self, declared: ast.TypeExpr | None) -> ast.TypeExpr | None:
        return declared

    def _at_simple_statement(self) -> bool:
        return self.kinds[self.index + 1] in _AFTER_STATEMENT_NAME and not self.at_declaration()

    def _method(self) -> ast.FunctionDecl:
        modifiers = self._modifiers()
        if self.kinds[self.index] != "function":
            raise self.unexpected("'function'")
        return self._function(modifiers, may_extend=False)

    def _function(self, modifiers: ast.Modifiers, *, may_extend: bool) -> ast.FunctionDecl:
        is_native = self.kinds[self.index] == "native"
        self.index += 1
        receiver = None
        if (
            may_extend
            and self.kinds[self.index] in (NAME, "thistype")
            and not self.at_function_name(self.index)
        ):
            receiver = self.type()
            if not self.accept("."):
                raise self.unexpected("'(' or '.'")
        pos, name = self.name()
        type_params = self._type_parameters()
        params = self._parameters()
        returns = self.type() if self.accept("returns") and not self.accept("nothing") else None
        if is_native:
            self.expect(NEWLINE)
        body = None if is_native else self._function_body(modifiers)
        return ast.FunctionDecl(pos, modifiers, name, type_params, params, returns, body, receiver)

    def _function_body(self, modifiers: ast.Modifiers) -> ast.Body:
        return self._body()

    def _parameters(self) -> list[ast.Param]:
        if self.accept("takes"):
            return [] if self.accept("nothing") else self.separated(self._parameter)
        return self.bracketed("(", self._parameter, ")")

    def _parameter(self) -> ast.Param:
        vararg = self.accept("vararg")
        declared = self.type()
        return ast.Param(*self.name(), declared, vararg)

    def _type_parameters(self) -> Sequence[ast.TypeParam]:
        return self.bracketed("<", self._type_parameter, ">") if self.kinds[self.index] == "<" else ()

    def _type_parameter(self) -> ast.TypeParam:
        pos, name = self.name()
        if not self.accept(":"):
            return ast.TypeParam(pos, name, None)
        unbounded = self.kinds[self.index] in (",", ">")
        return ast.TypeParam(pos, name, () if unbounded else self.separated(self.type, "and"))

    def _class(
        self, modifiers: ast.Modifiers, kind: Literal["class", "interface", "module"]
    ) -> ast.ClassDecl:
        self.index += 1
        pos, name = self.name()
        type_params = self._type_parameters()
        extends = self.type() if kind == "class" and self.accept("extends") else None
        has_interfaces = kind != "module" and self.accept("implements" if kind == "class" else "extends")
        interfaces = self.separated(self.type) if has_interfaces else ()
        is_passive = self.kinds[self.index + 1] is BODY
        if is_passive:
            members = self._skipped_members()
        else:
            members = self._checked_members(self.indented(self._member))
        return ast.ClassDecl(
            pos, modifiers, name, kind, type_params, extends, interfaces, members, is_passive
        )

    def _skipped_members(self) -> Callable[[], list[ast.Decl] | ast.ConstantTable]:
        source, start = self.source, self.offsets[self.index + 1]
        end = self.body_ends[start]
        parse_all = self._skipped(Parser._members)

        def parse() -> list[ast.Decl] | ast.ConstantTable:
            lines = constant_lines(source.text, start, end)

            def parse_line(name: str) -> list[ast.Decl]:
                return Parser(source, tokenize(source, body=lines[name])).run(Parser._members)

            return ast.ConstantTable(lines, parse_line) if lines else parse_all()

        return parse

    def _members(self) -> list[ast.Decl]:
        return self._checked_members(self.whole_block(self._member))

    def _checked_members(self, members: list[ast.Decl]) -> list[ast.Decl]:
        for extra in [member for member in members if isinstance(member, ast.OnDestroyDecl)][1:]:
            self.errors.append(Diagnostic.at(extra.pos, "there can be only one `ondestroy` block"))
        return members

    def _member(self) -> ast.Decl:
        if self.kinds[self.index] == "ondestroy":
            return ast.OnDestroyDecl(self.advance(), ast.NO_MODIFIERS, "ondestroy", self._body())
        modifiers = self._modifiers()
        match self.kinds[self.index]:
            case "function":
                return self._function(modifiers, may_extend=False)
            case "construct":
                return ast.ConstructorDecl(
                    self.advance(), modifiers, "construct", self._parameters(), self._body()
                )
            case "class":
                return self._class(modifiers, "class")
            case "use":
                self.index += 1
                pos, name = self.name()
                use = ast.ModuleUse(pos, modifiers, name, self.type_arguments())
                self.expect(NEWLINE)
                return use
            case _:
                return self._variable(modifiers)

    # Jass

    def _jass_global(self) -> ast.VarDecl:
        constant = self.accept("constant")
        declared = self.type()
        pos, name = self.name()
        value = self.expression() if self.accept("=") else None
        self.expect(NEWLINE)
        return ast.VarDecl(pos, _CONSTANT if constant else ast.NO_MODIFIERS, name, declared, value, constant)

    def _jass_declaration(self) -> ast.Decl:
        if self.accept("type"):
            pos, name = self.name()
            self.expect("extends")
            declaration = ast.NativeTypeDecl(pos, ast.NO_MODIFIERS, name, self.type())
            self.expect(NEWLINE)
            return declaration
        if self.kinds[self.index] is STRAY:
            raise self.unexpected("a declaration")
        start = self.pos()
        self.accept("constant")
        is_native = self.accept("native")
        if not self.is_jass_file and self.kinds[self.index + (not is_native) + 1] != "takes":
            hint = "help: start the file with `package Name`; only Jass can stand outside a package"
            raise CompileError.at(start, "this is outside any package", hint)
        if not is_native and not self.accept("function"):
            raise self.unexpected("'function', 'native', 'type' or 'globals'")
        pos, name = self.name()
        self.expect("takes")
        params = [] if self.accept("nothing") else self.separated(self._parameter)
        self.expect("returns")
        returns = None if self.accept("nothing") else self.type()
        body = None
        if not is_native:
            body = self._body(is_jass=True)
            self.expect("endfunction")
        self.expect(NEWLINE)
        return ast.FunctionDecl(pos, ast.NO_MODIFIERS, name, (), params, returns, body, None, is_jass=True)
