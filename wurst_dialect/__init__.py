"""The wurst dialect: WurstScript programs as structured SSA."""
