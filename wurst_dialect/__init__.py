"""The wurst dialect: WurstScript programs as structured SSA."""

# So that no op is ever seen without the traits that this gives it.
from wurst_dialect import dialect as dialect
