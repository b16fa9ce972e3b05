"""Advice for syntax errors that come from the habits of other languages: Jass, Lua, Java and Python."""

import re
from dataclasses import replace

from wurst_dialect.diagnostics import Diagnostic

# Tried in order on a line that has a syntax error, without its strings and comments.
_HABITS = (
    (r"^(#|--)", "a comment starts with `//`"),
    (r"^import\b", "write one package on each line, by its bare name, as in `import LinkedList`"),
    (r"^for\b(?!.*\b(to|downto)\b)(.*[;,=]|.*\d\.\.)", "count with `for i = 0 to 9`; both ends are included"),
    (r"\{$|^\}", "indentation makes a block; leave out the braces"),
    (r";$", "a statement ends with its line; leave out the `;`"),
    (r"^(if|else|for|while|switch|case|default|function|class|init)\b.*:$", "leave out the `:`"),
    (r"^(elseif|elif)\b", "write `else if`"),
    (r"^(if|else if|while|for)\b.*\b(then|do)$", r"leave out the `\2`"),
    (r"^end(if|loop|function|while|for|class)?$", "a block ends with its indentation; remove this line"),
    (r"^function \w+ takes\b", "inside a package, write `function name(int a) returns int`"),
    (r"^(call|set|local) \w", r"inside a package, leave out the `\1`"),
    (r"^exitwhen\b", "inside a package, loop with `while` and leave with `break`"),
    (r"&&", "write `and` for `&&`"),
    (r"\|\|", "write `or` for `||`"),
    (r"!(?!=)", "write `not` for `!`"),
    (r"<>|~=|!==", "write `!=` to test for a difference"),
    (r"===|^(if|else if|while)\b.*[^=!<>]=[^=]", "compare with `==`"),
    (r"\^|\*\*", "there is no power operator; use `Pow(a, b)`"),
    (r"%=", "write `x = x mod y`"),
    (r"(\+\+|--).|[=(,].*(\+\+|--)$", "`++` and `--` are statements, and follow their variable: `i++`"),
    (r"\]\s*\[", "an array has one index; compute it, as in `a[row * WIDTH + column]`"),
    (r"\w\[\s*\]|\bnew \w+\[|^\w+( array)? \w+\[", "write `int array a` or `int array[10] a`"),
    (r"\b\d+\.?\d*([eE][-+]?\d|[fFdL]\b)", "a number has no exponent or suffix; write out its digits"),
    (r"^(init|ondestroy)\s*\(", r"`\1` takes no brackets"),
    (r"^(function )?construct(or)?\s*\((?<!^construct\()", "a constructor is written `construct(...)`"),
    (r"\bfunction\b.*\)\s*(return\b|:|->)", "name the result with `returns`, as in `returns int`"),
    (r"\bfunction [\w.]+\((.*, *)?\w+ *[,:)]", "each parameter is a type and then a name, as in `int count`"),
    (r"\bfunction [\w.]+( returns .*)?$", "a function needs brackets, even without parameters"),
    (r"^((public|private|static) )*(?!new|return)\w+ \w+\(", "write `function name(...) returns int`"),
    (r"^(let|var) \w+ *:", "the type goes first, as in `int count = 0`"),
    (r"^(case|default)\b", "the arms of a `switch` are indented under it"),
)
_STRINGS_AND_COMMENTS = r'("(?:[^"\\]|\\.)*")|//.*|/\*.*?\*/'
# Nobody writes a longer line by hand, and some of the patterns are quadratic.
_MAX_LINE_LENGTH = 300


def with_advice(error: Diagnostic) -> Diagnostic:
    """The same error, with the help that its line calls for."""
    if error.source_line is None or len(error.source_line) > _MAX_LINE_LENGTH:
        return error
    code = re.sub(_STRINGS_AND_COMMENTS, lambda found: '""' if found[1] else "", error.source_line).strip()
    for pattern, advice in _HABITS:
        if found := re.search(pattern, code):
            return replace(error, notes=(f"help: {found.expand(advice)}",))
    return error
