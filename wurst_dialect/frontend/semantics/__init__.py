"""Names, types and rules: from syntax trees to typed trees. `program.CheckedProgram` is the way in."""
