"""Difference equations, trend removal and phase unwrapping."""

from math import pi, prod

lazy import numpy as np

from pyoctave.runtime.arguments import (
    is_given,
    parse_axis_arg,
    parse_float_array_arg,
    parse_real_arg,
)
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, get_shape, round_half_away, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import (
    is_array,
    is_char,
    is_complex,
    is_numeric,
    is_numeric_or_logical,
    is_vector,
)
from pyoctave.values.private_interfaces import apply_linear_filter
from pyoctave.values.solve import solve
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.linear_algebra.operands import promote_to_common_class, to_column


def run_filter(
    b: NDArray, a: NDArray, x: NDArray, axis: int = 0, state: NDArray | None = None
) -> tuple[NDArray, NDArray]:
    """Return the output and the final state, which lies along `axis`. All dtypes are equal."""
    if not (a.size and a[0]):
        raise OctaveError("filter: the first element of A must be nonzero")
    taps = np.zeros((2, max(len(a), len(b))), x.dtype)
    taps[0, : len(b)], taps[1, : len(a)] = b / a[0], a / a[0]
    if state is None:
        state = np.zeros((*x.shape[:axis], taps.shape[1] - 1, *x.shape[axis + 1 :]), x.dtype)
    if not (x.size and state.size):
        return x * taps[0, 0], state
    return apply_linear_filter(taps[0], taps[1], x, axis, state)


def _reshape_initial_state(state: NDArray, order: int, others: tuple[int, ...]) -> NDArray:
    if prod(others) == 1 and is_vector(state):
        state = to_column(state)
    if len(state) != order:
        raise OctaveError(
            "filter: first dimension of SI must be of length max (length (a), length (b)) - 1"
        )
    if state.size != order * prod(others):
        raise OctaveError("filter: dimensionality of SI and X must agree")
    return state.reshape((order, *others), order="F")


@builtin
def filter_(
    b: Value,
    a: Value,
    x: Value,
    initial: Value | None = None,
    dim: Value | None = None,
    *,
    nout: int,
) -> BuiltinResult:
    """y = filter (b, a, x), [y, final] = filter (b, a, x, initial, dim)

    Run the difference equation a(1)*y(n) + a(2)*y(n-1) + ... = b(1)*x(n) + b(2)*x(n-1) + ... along
    x. The state of the delays starts at `initial`, or zero, and ends at `final`.

    Example: filter ([1 1] / 2, 1, [2 4 6])
    """
    provided = [b, a, x, initial] if initial is not None and is_given(initial) else [b, a, x]
    if not all(map(is_array, provided)):
        raise OctaveError("filter: X and SI must be arrays")
    numerator, denominator, signal, *states = promote_to_common_class(
        *(parse_float_array_arg(item, "filter") for item in provided)
    )
    axis = parse_axis_arg(dim, signal.shape, "filter")
    if axis >= signal.ndim:
        raise OctaveError("filter: DIM must be a valid dimension")
    order, others = (
        max(numerator.size, denominator.size) - 1,
        signal.shape[:axis] + signal.shape[axis + 1 :],
    )
    state = (
        np.moveaxis(_reshape_initial_state(states[0], order, others), 0, axis) if states else None
    )
    y, final = run_filter(numerator.ravel("F"), denominator.ravel("F"), signal, axis, state)
    return (y, np.moveaxis(final, axis, 0)) if nout > 1 else y


@builtin
def detrend(x: Value, degree: Value = 1.0) -> BuiltinResult:
    """y = detrend (x), detrend (x, degree), detrend (x, "constant"), detrend (x, "linear")

    What is left of a vector, or of each column, once its best-fitting polynomial is taken away.

    Example: detrend ([1 4 9])
    """
    if not is_numeric(x) or len(get_shape(x)) > 2:
        raise OctaveError("detrend: X must be a numeric vector or matrix")
    if is_char(degree):
        order = {"constant": 0.0, "linear": 1.0}.get(to_octave_string(degree).lower(), -1.0)
    else:
        order = parse_real_arg(degree, "detrend: P") if count_elements(degree) == 1 else -1.0
    if order < 0 or not order.is_integer():
        raise OctaveError('detrend: P must be "constant", "linear", or a positive integer')
    data = parse_float_array_arg(x, "detrend")
    series = data.T if len(data) == 1 else data
    check_element_count((len(series), int(order) + 1))
    powers = np.vander(np.arange(1, len(series) + 1, dtype=data.dtype), int(order) + 1, True)
    powers = powers.astype(data.dtype)
    return (series - powers @ solve(powers, series)).reshape(data.shape)


@builtin
def unwrap(x: Value, tol: Value | None = None, dim: Value | None = None) -> BuiltinResult:
    """y = unwrap (x), unwrap (x, tol), unwrap (x, tol, dim)

    Phases with multiples of 2*pi added so that no step between them exceeds `tol`, by default pi.
    Inf and NaN are passed over.

    Example: unwrap ([0 3 -3])
    """
    if not is_numeric_or_logical(x):
        raise OctaveError("unwrap: X must be numeric")
    if is_complex(x):
        raise OctaveError("unwrap: X must be real")
    limit = abs(parse_real_arg(tol, "unwrap: TOL")) if tol is not None and is_given(tol) else pi
    data = parse_float_array_arg(x, "unwrap")
    try:
        axis = parse_axis_arg(dim, data.shape, "unwrap")
    except OctaveError:
        raise OctaveError("unwrap: DIM must be an integer and a valid dimension") from None
    if axis >= data.ndim:
        return data
    phases = np.moveaxis(data, axis, -1)
    finite = np.isfinite(phases)
    latest = np.maximum.accumulate(np.where(finite, np.arange(phases.shape[-1]), 0), -1)
    last_finite = np.take_along_axis(phases, latest, -1)
    first = last_finite[..., :1]
    steps = np.diff(last_finite, prepend=first)
    jumps = np.isfinite(steps) & (abs(steps) > limit)
    turns = np.where(jumps, round_half_away(steps / (2 * pi)), 0)
    return np.moveaxis(phases - (turns * (2 * pi)).cumsum(-1), -1, axis)
