"""Names, types and rules: from syntax trees to typed trees. `program.Program` is the way in."""
