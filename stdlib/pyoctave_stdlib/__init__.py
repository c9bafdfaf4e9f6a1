"""The builtin functions, one module per topic."""
