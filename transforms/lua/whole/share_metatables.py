"""`lua-share-metatables` makes one metatable for all the objects that would each get an equal one.

    local Ball = {}                                     local Ball = {}
    function Ball.new()                           =>    local metatable = {__index = Ball}
        return setmetatable({}, {__index = Ball})       function Ball.new()
    end                                                     return setmetatable({}, metatable)
                                                        end

Nothing can get hold of such a metatable, so nothing can change it or tell it from another.
"""

from dataclasses import dataclass

from transforms.lua.analysis.heap import Table
from transforms.lua.script.nodes import Body, Const, Constructor, Expression, Local, Name, Statement, Variable
from transforms.lua.script.walks import expressions, rewrite_statements, statements
from transforms.lua.whole.replace_objects import sets_metatable
from transforms.lua.whole.rewriter import Rewriter, ScriptPass


@dataclass(frozen=True)
class ShareMetatablesPass(ScriptPass):
    """Shares the metatables that are written out at `setmetatable`, and that nothing can get at."""

    name = "lua-share-metatables"

    def rewrite(self, rewriter: Rewriter) -> None:
        everything = [s for function in rewriter.script.functions for s in statements(function.bodies[0])]
        declared = {v for statement in everything if type(statement) is Local for v in statement.variables}
        shared: dict[Variable, Body] = {}
        for statement in everything:
            for call in filter(sets_metatable, expressions(statement) if statement.runs > 1 else ()):
                metatable = call.operands[2]
                if (source := _only_source(metatable)) is not None and source in declared:
                    rewriter.done(statement, "shares a metatable")
                    variable = Variable("metatable")
                    variable.is_hoisted, variable.values = True, metatable.values
                    shared.setdefault(source, []).append(Local([variable], metatable))
                    call.operands[2] = Name(variable)

        def declare(statement: Statement) -> Body:
            return [statement, *(s.at(statement) for v in statement.variables for s in shared.get(v, ()))]

        rewrite_statements(rewriter.script, declare)


def _only_source(metatable: Expression) -> Variable | None:
    """The one variable in a hidden table's constructor, if that has one value in a whole run."""
    if type(metatable) is not Constructor or metatable.effect:
        return None
    if not all(
        type(table) is Table and not (table.is_exposed or table.has_escaped) for table in metatable.values
    ):
        return None
    names = [part for part in metatable.operands if type(part) is not Const]
    if len(names) != 1 or type(name := names[0]) is not Name:
        return None
    return name.variable if name.variable.declarations == 1 and not name.variable.writes else None
