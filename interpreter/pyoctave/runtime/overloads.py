"""Calls to a function name that some loaded class has as a method."""

from collections.abc import Callable
from typing import Any

from pyoctave.values.dispatch import find_dominant_class
from pyoctave.values.types import FunctionHandle, OctaveClass, Results, Value


class OverloadedFunction(FunctionHandle):
    """Calls the dominant argument's method `name`, or else `fallback`."""

    __slots__ = ("_fallback",)

    def __init__(self, name: str, fallback: FunctionHandle) -> None:
        self.name, self._fallback, self.call = name, fallback, self._call

    def _select_function(self, octave_class: OctaveClass | None) -> FunctionHandle:
        return (octave_class and octave_class.methods.get(self.name)) or self._fallback

    def _call(self, nout: int, *args: Value) -> Results:
        return self._select_function(find_dominant_class(args)).call(nout, *args)

    def bind(self, nout: int, argument_count: int = 0) -> Callable[..., Any]:
        bound_functions: dict[OctaveClass | None, Callable[..., Any]] = {}

        def call(*args: Value) -> Results:
            octave_class = find_dominant_class(args)
            if (bound := bound_functions.get(octave_class)) is None:
                bound = self._select_function(octave_class).bind(nout, argument_count)
                bound_functions[octave_class] = bound
            return bound(*args)

        return call
