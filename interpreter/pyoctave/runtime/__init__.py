"""The interpreter, and the runtime support of generated code."""
