"""Stack traces. One pass marks what observes the trace, and one after all optimisation keeps it for them.

An observer is a call of one of the natives below, or a `wurst.free` that is marked `traced`.
"""

TRACE = "__wurst_trace"
"""`() -> string`: the chain of calls that led here."""

REPORT_RECEIVER = "__wurst_report_receiver"
"""`(is_null: bool, class_name: string)`: reports a method call on an object that is not live."""

REPORT_FREE = "__wurst_report_free"
"""`(class_name: string)`: reports a `destroy` of an object that is not live."""

TRACED = "traced"
"""On a `free` or a native: its location matters, so two such ops are never the same."""
