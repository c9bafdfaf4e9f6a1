"""Which strings are valid names of variables and functions."""

lazy from pyoctave.syntax.tokens import RESERVED


def is_name(name: str) -> bool:
    """Return True if `name` is an ASCII identifier and not a keyword."""
    return name.isascii() and name.isidentifier() and name not in RESERVED
