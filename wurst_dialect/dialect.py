"""The wurst dialect as xDSL registers it."""

from xdsl.ir import Dialect

from wurst_dialect import ops
from wurst_dialect.types import TYPES

_CLASSES = [getattr(ops, name) for name in ops.__all__]

Wurst = Dialect("wurst", [cls for cls in _CLASSES if "get_irdl_definition" in vars(cls)], [*TYPES])
