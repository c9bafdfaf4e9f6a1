"""Calling a function on every element: `cellfun`, `arrayfun` and `structfun`."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from math import prod
from typing import Any

lazy import numpy as np

from pyoctave.runtime.arguments import parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import Builtin, builtin
from pyoctave.values.concat import concatenate
from pyoctave.values.conversion import (
    cast,
    count_elements,
    from_ndarray,
    from_ndarray_like,
    get_class_name,
    get_elements,
    get_shape,
    to_condition,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.dispatch import find_dominant_class, is_callable, to_function_handle
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_complex, is_numeric, is_string, is_struct
from pyoctave.values.types import (
    BuiltinResult,
    Cell,
    FunctionHandle,
    ObjectValue,
    Shape,
    Struct,
    Value,
)
from pyoctave_stdlib.containers.cells import split_elements
from pyoctave_stdlib.containers.structs import cell2struct, struct2cell
lazy from pyoctave.runtime.interpreter import Interpreter

# Legacy function names that `cellfun` evaluates without a call, and the dtype of each result.
_QUERIES: dict[str, tuple[Callable[[Value], Any], type]] = {
    "isempty": (lambda x: not (x if isinstance(x, str) else count_elements(x)), bool),
    "islogical": (lambda x: get_class_name(x) == "logical", bool),
    "isnumeric": (is_numeric, bool),
    "isreal": (lambda x: is_array(x) and not is_complex(x), bool),
    "length": (
        lambda x: len(x) if isinstance(x, str) else count_elements(x) and max(get_shape(x)),
        float,
    ),
    "ndims": (lambda x: len(get_shape(x)), float),
    "numel": (
        lambda x: x.element_count if isinstance(x, ObjectValue) else count_elements(x),
        float,
    ),
    "prodofsize": (count_elements, float),
}
_ABBREVIATIONS = {
    name[:length]: name
    for name in ("uniformoutput", "errorhandler")
    for length in range(2, len(name) + 1)
}
# Above this element count, binding a builtin once is faster than generic calls.
_MAX_UNBOUND_CALL_COUNT = 16


def _expand_option_name(text: Value) -> str:
    """Return the option that `text` abbreviates, or ""."""
    return _ABBREVIATIONS.get(text.lower(), "") if isinstance(text, str) else ""


class ElementMapper:
    """One call of `cellfun`, `arrayfun` or `structfun`: its function and options."""

    def __init__(self, name: str, function: Value, interp: Interpreter, nout: int) -> None:
        self.name, self.interp, self.nout = name, interp, nout
        self.is_uniform = True
        self.handler: FunctionHandle | None = None
        self.function = self._resolve_function(function)

    def make_error(
        self, message: str, kind: str = "invalid-fun-call", note: str = ""
    ) -> OctaveError:
        identifier = f"Octave:{kind}" if self.name == "arrayfun" else ""
        return OctaveError(f"{self.name}: {message}", identifier, note)

    def _resolve_function(self, value: Value) -> FunctionHandle:
        if is_callable(value):
            return to_function_handle(value)
        if not is_string(value):
            raise self.make_error("argument NAME must be a string or function handle")
        text = to_octave_string(value)
        if not text.replace(".", "_").isidentifier():
            return to_function_handle(self.interp.call("inline", text))
        try:
            return self.interp.resolve_function(text)
        except OctaveError as error:
            if error.is_interpreter_error:
                raise
            raise self.make_error(f"invalid function NAME: {text}", "invalid-input-arg") from None

    def parse_options(self, args: tuple[Value, ...]) -> tuple[Value, ...]:
        """Apply the trailing options of `args`, and return the other arguments."""
        while len(args) > 2 and isinstance(args[-2], str):
            option = _expand_option_name(args[-2])
            if option == "uniformoutput":
                self.is_uniform = to_condition(args[-1])
            elif option == "errorhandler":
                if not (isinstance(args[-1], str) or is_callable(args[-1])):
                    raise OctaveError("cellfun: invalid value for 'ErrorHandler' function")
                self.handler = self._resolve_function(args[-1])
            else:
                raise OctaveError(f"cellfun: unrecognized parameter {args[-2]}")
            args = args[:-2]
        return args

    def map_inputs[Input: Value](
        self, inputs: Sequence[Input], split: Callable[[Input], Sequence[Value]]
    ) -> tuple[Value, ...]:
        """Map the function over `inputs` of one shape. A 1x1 input is broadcast."""
        if len(inputs) == 1 and self.nout == 1:
            return (
                self._collect_results(
                    self._call_function([split(inputs[0])])[0], get_shape(inputs[0])
                ),
            )
        shapes = {get_shape(value) for value in inputs} - {(1, 1)}
        if len(shapes) > 1:
            raise self.make_error("dimensions mismatch", "invalid-input-arg")
        shape = shapes.pop() if shapes else (1, 1)
        columns = [
            column if len(column) != 1 else [column[0]] * prod(shape)
            for column in map(split, inputs)
        ]
        return tuple(
            self._collect_results(results, shape) for results in self._call_function(columns)
        )

    def _call_function(self, columns: Sequence[Sequence[Value]]) -> list[list[Value]]:
        """Call the function on each row of `columns`, and return a list for each output."""
        nout = self.nout
        direct = getattr(self.function, "function", self.function)
        if (
            self.handler is None
            and type(direct) is Builtin
            and len(columns[0]) > _MAX_UNBOUND_CALL_COUNT
        ):
            bound = self.interp.functions.add_dispatch(direct.name, direct).bind(nout)
            results = list(map(bound, *columns))
        elif self.handler is None:
            results = list(map(self.function.call, repeat(nout), *columns))
        else:
            guarded = partial(self._call_with_handler, self.handler)
            results = [guarded(k, args) for k, args in enumerate(zip(*columns), 1)]
        if nout == 0 and results and all(result is None for result in results):
            return []
        if nout < 2 and None not in results:
            return [results]
        rows = results if nout > 1 else [(result,) for result in results]
        outputs: list[list[Any]] = [
            [row[k] if k < len(row) else None for row in rows] for k in range(nout or 1)
        ]
        if any(None in output for output in outputs):
            raise self.make_error("function returned fewer than nargout values")
        return outputs

    def _call_with_handler(
        self, handler: FunctionHandle, index: int, args: tuple[Value, ...]
    ) -> Any:
        try:
            return self.function.call(self.nout, *args)
        except Exception as exception:
            error = self.interp.record_error(exception)
        fields = {"identifier": error.identifier, "message": error.message}
        return handler.call(self.nout, Struct({**fields, "index": float(index)}), *args)

    def _collect_results(self, results: list[Value], shape: Shape) -> Value:
        if not self.is_uniform:
            return Cell.of(results, shape)
        types = set(map(type, results))
        if types <= {float} or types == {bool}:
            return from_ndarray(
                np.array(results, bool if bool in types else float).reshape(shape, order="F")
            )
        if any(count_elements(result) != 1 for result in results):
            note = "add 'UniformOutput', false to collect the results in a cell array"
            raise self.make_error("all values must be scalars when UniformOutput = true", note=note)
        if all(map(is_array, results)):
            name = get_class_name(results[0])
            results = [
                x if get_class_name(x) == name else from_ndarray(cast(to_ndarray(x), name))
                for x in results
            ]
        elif len(set(map(get_class_name, results))) > 1:
            raise self.make_error("return values must be of the same type (class)")
        row = concatenate(results, 1)
        return from_ndarray_like(row, get_elements(row).reshape(shape, order="F"))


def _find_query(
    function: Value, args: tuple[Value, ...]
) -> tuple[Callable[[Value], Any], type] | None:
    """Return the fast path and its dtype if `function` is a legacy name or such a builtin."""
    if function == "size":
        if len(args) != 2:
            raise OctaveError('cellfun: not enough arguments for "size"')
        axis = int(parse_real_arg(args[1], "cellfun: K")) - 1
        if axis < 0:
            raise OctaveError("cellfun: K must be a positive integer")
        return lambda x: prod(get_shape(x)[axis : axis + 1]), float
    if function == "isclass":
        if len(args) != 2:
            raise OctaveError('cellfun: not enough arguments for "isclass"')
        expected = parse_string_arg(args[1], "cellfun: CLASS")
        return lambda x: get_class_name(x) == expected, bool
    if isinstance(function, str):
        return _QUERIES.get(function)
    if not isinstance(function, FunctionHandle) or len(args) != 1 or not count_elements(args[0]):
        return None
    is_builtin = isinstance(getattr(function, "function", None), Builtin)
    return _QUERIES.get(function.name) if is_builtin else None


@builtin
def cellfun(
    function: Value, c: Value, *more: Value, interp: Interpreter, nout: int
) -> BuiltinResult:
    """a = cellfun (f, c, ...), cellfun (..., "UniformOutput", false, "ErrorHandler", g)

    Call F on the contents of each cell. The results form an array, or a cell array if
    "UniformOutput" is false. When F fails, G is called with the error and the same arguments.

    Example: cellfun (@length, {'one', 'three'})
    """
    if not isinstance(c, Cell):
        raise OctaveError("cellfun: C must be a cell array")
    is_overloaded = (
        isinstance(function, FunctionHandle) and function.name in interp.functions.overloaded_names
    )
    if not (is_overloaded and find_dominant_class(c.items())) and (
        query := _find_query(function, (c, *more))
    ):
        evaluate_query, dtype = query
        return np.fromiter(map(evaluate_query, c.items()), dtype).reshape(c.shape, order="F")
    mapper = ElementMapper("cellfun", function, interp, nout)
    inputs = mapper.parse_options((c, *more))
    cells = [value for value in inputs if isinstance(value, Cell)]
    if len(cells) < len(inputs):
        raise OctaveError("cellfun: arguments must be cells")
    return mapper.map_inputs(cells, Cell.items)


@builtin
def arrayfun(
    function: Value, a: Value, *more: Value, interp: Interpreter, nout: int
) -> BuiltinResult:
    """b = arrayfun (f, a, ...), arrayfun (..., "UniformOutput", false, "ErrorHandler", g)

    Call F on each element of an array. The options are those of cellfun.

    Example: arrayfun (@(n) sum (1:n), [2 3 4])
    """
    mapper = ElementMapper("arrayfun", function, interp, nout)
    return mapper.map_inputs(mapper.parse_options((a, *more)), split_elements)


@builtin
def structfun(
    function: Value, s: Value, *options: Value, interp: Interpreter, nout: int
) -> BuiltinResult:
    """a = structfun (f, s), structfun (..., "UniformOutput", false, "ErrorHandler", g)

    Call F on each field of a struct. The results form a column, or a struct with the same fields
    if "UniformOutput" is false.

    Example: structfun (@(x) 2 * x, struct ('a', 1, 'b', 2))
    """
    values = struct2cell(s)
    mapper = ElementMapper("cellfun", function, interp, nout)
    if len(options) % 2 or not all(_expand_option_name(option) for option in options[::2]):
        raise OctaveError("structfun: invalid options")
    mapper.parse_options((values, *options))
    outputs = mapper.map_inputs([values], Cell.items)
    if mapper.is_uniform:
        return outputs
    assert is_struct(s)  # `struct2cell` has checked it
    return tuple(cell2struct(output, Cell.of(s.keys)) for output in outputs)
