"""Arguments of special functions, which are computed in double precision and then narrowed."""

from pyoctave.runtime.arguments import parse_float_array_arg
from pyoctave.values.conversion import cast
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_complex
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.elementary.elementwise import expand_scalars


def parse_common_size_args(
    values: tuple[Value, ...], function_name: str, error_message: str
) -> list[NDArray]:
    """Return `values` as double arrays of one shape. Only scalars are broadcast."""
    arrays = [cast(parse_float_array_arg(value, function_name), "double") for value in values]
    return expand_scalars(arrays, f"{function_name}: {error_message}")


def require_real(values: tuple[Value, ...], error_message: str) -> None:
    """Raise an error with `error_message` if any of `values` is complex."""
    if any(map(is_complex, values)):
        raise OctaveError(error_message)
