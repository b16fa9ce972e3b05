"""The wurst dialect as xDSL registers it.

Folders, patterns and the verifier are written in terms of the ops, so they become traits of the ops here.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialect_interfaces.constant_materialization import ConstantMaterializationInterface
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Dialect, Operation, OpTraits
from xdsl.pattern_rewriter import RewritePattern
from xdsl.traits import HasCanonicalizationPatternsTrait, HasFolder, OpTrait

from wurst_dialect import attributes, ops
from wurst_dialect.canonical import control, scalars
from wurst_dialect.evaluation import EVALUATED, UNKNOWN, constant_result
from wurst_dialect.ops.symbols import ModuleRules
from wurst_dialect.types import TYPES
from wurst_dialect.verifier import verify_references

PATTERNS = [*scalars.PATTERNS, *control.PATTERNS]


@dataclass(frozen=True)
class _Patterns(HasCanonicalizationPatternsTrait):
    patterns: tuple[RewritePattern, ...]

    def get_patterns(self, op: type[Operation]) -> tuple[RewritePattern, ...]:
        return self.patterns

    @classmethod
    def get_canonicalization_patterns(cls) -> tuple[RewritePattern, ...]:
        return tuple(PATTERNS)


class _Evaluated(HasFolder):
    @classmethod
    def fold(cls, op: Operation) -> Sequence[Attribute] | None:
        assert isinstance(op, ops.WurstOp)
        result = constant_result(op)
        return None if result is UNKNOWN else (attributes.constant(result),)


class _Verified(ModuleRules):
    def verify_module(self, module: ModuleOp) -> None:
        verify_references(module)


class _Constants(ConstantMaterializationInterface):
    def materialize_constant(self, value: Attribute, type: Attribute) -> Operation:
        return ops.ConstantOp.make((), (type,), {"literal": value})


def _complete(cls: type[ops.WurstOp]) -> type[Operation]:
    traits: list[OpTrait] = [*cls.traits]
    if patterns := tuple(each for each in PATTERNS if cls in each.op_types):
        traits.append(_Patterns(patterns))
    if cls in EVALUATED:
        traits.append(_Evaluated())
    if issubclass(cls, ops.SymbolOp):
        traits.append(_Verified())
    cls.traits = OpTraits(lambda: tuple(traits))  # The one that it has may be that of a base class.
    return cls


_CLASSES = [getattr(ops, name) for name in ops.__all__]
_OPS = [_complete(cls) for cls in _CLASSES if "get_irdl_definition" in vars(cls)]

Wurst = Dialect("wurst", _OPS, [*TYPES], [_Constants()])
