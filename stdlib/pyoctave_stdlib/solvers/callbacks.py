"""Conversions between a solver's arrays and the values of user-supplied functions."""

from collections.abc import Callable
from typing import Any

lazy import numpy as np

from pyoctave.runtime.arguments import is_given
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    get_class_name,
    to_condition,
    to_double_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_complex, is_string
from pyoctave.values.types import FunctionHandle, NDArray, Shape, Struct, Value
from pyoctave_stdlib.solvers.options import SolverOptions


def parse_function_arg(
    interp: Interpreter, value: Value, label: str, parameters: str = ""
) -> FunctionHandle:
    """Return the handle for `value`: a handle, a function name, or a formula in `parameters`."""
    if (
        parameters
        and is_string(value)
        and (not to_octave_string(value).isidentifier() or value == "x")
    ):
        value = interp.evaluate(f"@({parameters}) {to_octave_string(value)}")[0]
    return interp.resolve_function(value, label)


def call_with_outputs(
    function: FunctionHandle, output_count: int, *args: Value
) -> tuple[Value, ...]:
    """Return the first `output_count` outputs of `function`, which must all be defined."""
    results = function.call(output_count, *args)
    for index in range(output_count):
        if index >= len(results) or results[index] is None:
            raise OctaveError(f"element number {index + 1} undefined in return list")
    return results[:output_count]


def to_flat_vector(value: Value) -> NDArray:
    return to_double_array(value).ravel("F")


def broadcast_vector_arg(label: str, value: Value | None, size: int, default: float) -> NDArray:
    """Return `size` numbers from a vector, a scalar, or `default` if `value` is empty."""
    if value is None or not is_given(value):
        return np.full(size, float(default))
    if count_elements(value) not in (1, size):
        raise OctaveError(f"{label} must have {size} elements")
    return np.full(size, to_flat_vector(value).real)


def parse_real_matrix_arg(label: str, value: Value | None, column_count: int) -> NDArray:
    """Return a real matrix, which has no rows if `value` is empty."""
    if value is None or not is_given(value):
        return np.empty((0, column_count))
    matrix = to_double_array(value)
    if matrix.shape[1:] != (column_count,):
        raise OctaveError(f"{label} must have {column_count} columns")
    return matrix.real


def make_real_part_filter(solver_name: str) -> Callable[[NDArray], NDArray]:
    """Return a function that drops imaginary parts, and warns the first time that it does."""
    has_warned = False

    def take_real_part(values: NDArray) -> NDArray:
        nonlocal has_warned
        if values.dtype.kind == "c" and not has_warned:
            has_warned = True
            warn(f"{solver_name}: ignoring imaginary part returned from user-supplied function")
        return values.real

    return take_real_part


def to_shaped_value(x: NDArray, shape: Shape) -> Value:
    """Return a copy of the vector `x` as a value of `shape`, to pass to a user's function."""
    return from_ndarray(x.reshape(shape, order="F").copy("F"))


def to_column(x: NDArray) -> Value:
    return to_shaped_value(x, (x.size, 1))


def to_scalar_result(value: Value, solver_name: str) -> float:
    """Return the real part of `value`, a result of the user's function that must be a scalar."""
    if type(value) is float:
        return value
    if count_elements(value) != 1:
        raise OctaveError(f"{solver_name}: the function must return a scalar")
    return to_double_array(value).item().real


def has_single_arg(*values: Value) -> bool:
    return any(type(value) is not float and get_class_name(value) == "single" for value in values)


def cast_result(result: Value | NDArray, is_single: bool) -> Value | NDArray:
    """Return the numeric `result` in single precision if `is_single`, and otherwise unchanged."""
    if not is_single:
        return result
    data = np.asarray(result)
    return from_ndarray(data.astype("F" if data.dtype.kind == "c" else "f"))


def make_objective(interp: Interpreter, fcn: Value, options: SolverOptions) -> Callable[..., Any]:
    """Return the `call` of `fcn`, which validates its results if the option FunValCheck is on."""
    solver_name = options.solver
    call = parse_function_arg(interp, fcn, f"{solver_name}: FCN").call
    if not options.is_on("FunValCheck"):
        return call
    prefix = solver_name if solver_name == "fminsearch" else f"Octave:{solver_name}"

    def call_checked(nout: int, x: Value) -> Value:
        result = call(nout, x)
        value = result[0] if nout > 1 else result
        if is_complex(value) and not options.is_on("ComplexEqn"):
            raise OctaveError(f"{solver_name}: non-real value encountered", f"{prefix}:notreal")
        if np.isnan(to_double_array(value)).any():
            raise OctaveError(f"{solver_name}: NaN value encountered", f"{prefix}:isnan")
        if solver_name not in ("fzero", "fminbnd") and np.isinf(to_double_array(value)).any():
            raise OctaveError(f"{solver_name}: Inf value encountered", f"{prefix}:isinf")
        return result

    return call_checked


def call_output_function(
    interp: Interpreter, options: SolverOptions, x: Value, state: str, **progress: Value
) -> bool:
    """Pass `progress` to the OutputFcn, if there is one. Return True if it requests a stop."""
    if (output_function := options.get("OutputFcn")) is None:
        return False
    return to_condition(
        interp.resolve_function(output_function).call(1, x, make_struct(**progress), state)
    )


def make_struct(**fields: Value) -> Struct:
    """Return a struct of `fields`, with Python integers converted to double."""
    return Struct(
        {name: float(item) if type(item) is int else item for name, item in fields.items()}
    )
