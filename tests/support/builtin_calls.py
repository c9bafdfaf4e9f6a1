"""Generates random calls of builtins, and validates their results."""

import io
import random
import warnings

import numpy as np

from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import DTYPES, count_elements
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import (
    Array,
    Cell,
    FunctionHandle,
    NDArrayValue,
    ObjectValue,
    Range,
    Struct,
    StructArray,
    normalize_shape,
)
from pyoctave_stdlib.index import MODULES

# No string here, nor any number as a character, names a file outside the current directory.
TYPICAL_ARGUMENTS = [
    "1",
    "2",
    "3",
    "0.5",
    "[1 2 3]",
    "[3;1;2]",
    "[4 1;2 3]",
    "[1 2 3;4 6 5]",
    "'abc'",
    "[]",
]
EDGE_CASE_ARGUMENTS = [
    *("0", "-1", "2.5", "NaN", "Inf", "-Inf", "true", "1+2i", "single(2)", "int8(3)", "uint8(200)"),
    *("zeros(0,3)", "zeros(1,0)", "zeros(3,0)", "zeros(2,0,2)", "''", "{}", "struct('a',{})"),
    *("[1 2]", "1:4", "[0 -1 2]", "[1 NaN 3]", "[1 Inf;NaN 2]", "zeros(2)", "eye(3)"),
    *("reshape(1:12,2,3,2)", "ones(1,1,3)", "[1i 2 3]", "[1 2i;3 4]", "single([4 1;2 3])"),
    *("int32([1 2 3])", "uint8([4 1;2 3])", "[true false true]", "[true false;false true]"),
    *("'a'", "'%d'", "'1 2'", "['ab';'cd']", "char([200 97])", "{1}", "{1,'a';[1 2],{}}"),
    *("{'ab','c'}", "{'a'}", "struct('a',1)", "struct('a',{1,2})", "@sin", "@(x,y) x+y"),
    "containers.Map()",
]
HUGE_ARGUMENTS = ["1e10", "-1e10", "1e300", "[1e6 1e6]", "intmax('int64')"]

_SUBPROCESS_BUILTINS = {"system", "dos", "unix"}
_EXIT_OR_SLEEP_BUILTINS = {"exit", "quit", "sleep", "usleep"}
BUILTIN_NAMES = [
    name
    for name, module in MODULES.items()
    if name not in _SUBPROCESS_BUILTINS | _EXIT_OR_SLEEP_BUILTINS and module != "language.prompts"
]

_DTYPES = {np.dtype(name) for name in (*DTYPES.values(), "complex64", "complex128")}
_MAX_CHECKED_ELEMENT_COUNT = 200


def generate_calls(name, count, seed, edge_cases=EDGE_CASE_ARGUMENTS + HUGE_ARGUMENTS):
    """Yield `count` (nout, argument texts) pairs. Typical arguments pass the initial checks."""
    generator = random.Random(f"{name} {seed}")
    for _ in range(count):
        length = generator.choice([0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5])
        argument_texts = [
            generator.choice(TYPICAL_ARGUMENTS if generator.random() < 0.55 else edge_cases)
            for _ in range(length)
        ]
        yield generator.choice([0, 1, 1, 1, 1, 2, 3]), tuple(argument_texts)


def find_invariant_violation(value):
    """Describe how `value` violates the representation in `values.types`, or return None."""
    if type(value) in (float, bool, complex, Range) or isinstance(
        value, FunctionHandle | ObjectValue
    ):
        return None
    if isinstance(value, str):
        return "a character above 255" if value and max(value) > "\xff" else None
    if type(value) is Struct:
        return next(filter(None, map(find_invariant_violation, value.fields.values())), None)
    if not isinstance(value, NDArrayValue):
        return f"a Python {type(value).__name__}"
    data = value.data
    if type(data) is not np.ndarray or data.shape != normalize_shape(data.shape):
        return f"an array of shape {data.shape}"
    if isinstance(value, Cell | StructArray):
        if data.dtype != object or (type(value) is StructArray and data.size == 1):
            return f"a malformed {type(value).__name__}"
        return next(
            filter(None, map(find_invariant_violation, data.flat[:_MAX_CHECKED_ELEMENT_COUNT])),
            None,
        )
    if data.dtype not in _DTYPES:
        return f"an array of {data.dtype}"
    if type(value) is Array and data.size == 1 and data.dtype.char in "d?D":
        return "a scalar held as an array"
    return None


class BuiltinCaller:
    """Calls builtins in one interpreter, in the current directory."""

    def __init__(self):
        self.interp = Interpreter(io.StringIO(), io.StringIO(), lambda prompt: None)
        self.values = {}

    def get_value(self, text):
        if text not in self.values or text.startswith("containers"):
            with self.interp.execution_context():
                (self.values[text],) = self.interp.evaluate(text)
        return self.values[text]

    def call(self, name, nout, argument_texts):
        """Return the results of the builtin `name`, after asserting that they are valid."""
        args = [self.get_value(text) for text in argument_texts]
        before = [_snapshot_value(arg) for arg in args]
        with (
            warnings.catch_warnings(record=True, action="always") as python_warnings,
            self.interp.execution_context(),
        ):
            results = self.interp.call(name, *args, nout=nout)
            results = [r for r in (results if nout > 1 else [results]) if r is not None]
            violation = next(filter(None, map(find_invariant_violation, results)), None)
            for result in results:
                if not violation and count_elements(result) < _MAX_CHECKED_ELEMENT_COUNT:
                    self.interp.show("x", result)
        assert not violation, f"returned {violation}"
        # The collector reports unclosed files at any moment, and those of other tests too.
        python_warnings = [
            warning.message
            for warning in python_warnings
            if warning.category is not ResourceWarning
        ]
        assert not python_warnings, f"warned: {python_warnings[0]}"
        assert before == [_snapshot_value(arg) for arg in args], "changed an argument"
        return results

    def find_failure(self, name, nout, argument_texts):
        """Describe the failure of a call, or return None for valid results or an Octave error."""
        try:
            self.call(name, nout, argument_texts)
        except AssertionError as failure:
            return str(failure)
        except OctaveError as error:
            if error.is_interpreter_error and error.__cause__:
                return f"{error.message}: {error.__cause__!r}"
        return None


def _snapshot_value(value):
    if isinstance(value, Array):
        return value.shape, value.data.tobytes()
    if isinstance(value, Cell | StructArray):
        return value.shape, [_snapshot_value(item) for item in value.items()]
    if isinstance(value, Struct):
        return [(key, _snapshot_value(item)) for key, item in value.fields.items()]
    return repr(value)
