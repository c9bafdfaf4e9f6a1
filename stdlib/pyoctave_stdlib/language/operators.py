"""The operators as functions."""

from collections.abc import Callable
from functools import reduce

from pyoctave.runtime.builtin import builtin, declare
from pyoctave.values import operators, ranges
from pyoctave.values.types import BuiltinResult, Value

_TAKE_MANY = ("+", "*", ".*", "&", "|")


def _declare_binary(symbol: str, name: str, operation: Callable[[Value, Value], Value]) -> None:
    def two(x: Value, y: Value) -> Value:
        return operation(x, y)

    def many(x: Value, y: Value, *more: Value) -> Value:
        return reduce(operation, more, operation(x, y))

    doc = (
        f"z = {name} (x, y)\n\nThe operator `x {symbol} y` as a function.\n\nExample: {name} (4, 2)"
    )
    declare(name, many if symbol in _TAKE_MANY else two, doc)


def _declare_unary(symbol: str, name: str, operation: Callable[[Value], Value]) -> None:
    form = f"x{symbol}" if "'" in symbol else f"{symbol}x"
    doc = f"y = {name} (x)\n\nThe operator `{form}` as a function.\n\nExample: {name} ([1, 0])"
    declare(name, lambda x: operation(x), doc)


for _symbol, _name in operators.BINARY_NAMES.items():
    _declare_binary(_symbol, _name.rstrip("_"), getattr(operators, _name))
for _symbol, _name in operators.UNARY_NAMES.items():
    _declare_unary(_symbol, _name.rstrip("_"), getattr(operators, _name))


@builtin
def colon(start: Value, second: Value, limit: Value | None = None) -> BuiltinResult:
    """r = colon (start, limit), colon (start, step, limit)

    The range `start:step:limit` as a function.

    Example: colon (1, 2, 7)
    """
    return ranges.colon(start, 1.0, second) if limit is None else ranges.colon(start, second, limit)
