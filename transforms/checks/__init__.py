"""Passes that find faults in a program, or help to place them: desyncs and stack traces."""
