"""The rules for declarations and bodies. They stand on the types, symbols and scopes of the folder above."""
