"""Numbers as strings: `num2str`, `int2str` and `mat2str`."""

lazy import re

lazy import numpy as np

from pyoctave.runtime.arguments import is_given
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    get_class_name,
    get_shape,
    make_char_matrix,
    round_half_away,
    to_double_array,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.display_options import DOUBLE_DIGITS
from pyoctave.values.errors import OctaveError
from pyoctave.values.escapes import expand_escapes
from pyoctave.values.float_format import count_integer_digits
from pyoctave.values.predicates import is_array, is_char, is_numeric_or_logical
from pyoctave.values.types import BuiltinResult, DoubleQuoted, NDArray, Value
lazy from pyoctave_stdlib.io.printf import format_values


def _sprintf(template: str, data: Value, function_name: str) -> str:
    return format_values(template, [data], function_name)


def _flatten_row_major(data: NDArray) -> Value:
    """Return the numbers to print, with pages side by side. A complex one is its two parts."""
    flat = data.reshape((len(data), -1), order="F").ravel()
    return from_ndarray(flat.view(flat.real.dtype) if flat.dtype.kind == "c" else flat)


def _count_line_elements(data: NDArray) -> int:
    """Return how many numbers Octave puts on a line."""
    return data.shape[1] * (data.ndim - 1)


def _to_floats(x: Value) -> NDArray:
    """Return `x` as doubles, unless it is single: digits are counted in that precision."""
    return to_ndarray(x) if get_class_name(x) == "single" else to_double_array(x)


def _count_max_digits(data: NDArray) -> int:
    parts = np.abs(np.stack((data.real, data.imag)) if data.dtype.kind == "c" else data)
    return int(np.log10(parts[np.isfinite(parts)].max(initial=1))) + 1


def _trim_rows(text: str) -> Value:
    """Return the lines of `text` as a char matrix, without leading or trailing blank columns."""
    rows = [row.rstrip() for row in text.removesuffix("\n").split("\n")]
    margin = min((len(row) - len(row.lstrip()) for row in rows if row), default=0)
    return rows[0][margin:] if len(rows) == 1 else make_char_matrix([row[margin:] for row in rows])


def _make_general_conversion(precision: int) -> str:
    return f"{precision + 7}.{precision}g"


def _get_default_conversion(data: NDArray) -> str:
    """Return the width, precision and letter that show all of an integer, or 4 digits more."""
    digits = _count_max_digits(data)
    is_integer = ((data == np.round(data)) | ~np.isfinite(data)).all()
    if is_integer and data.dtype.kind == "c":
        return f"{digits + 2}.0f"
    if is_integer and digits <= DOUBLE_DIGITS:
        return f"{max(digits + 2, 0 if np.isfinite(data).all() else 5)}.0f"
    return _make_general_conversion(min(digits + 4, DOUBLE_DIGITS))


def _format_matrix(data: NDArray, conversion: str, function_name: str) -> Value:
    """Return a matrix with one conversion, given without its `%`, for every number."""
    field = f"%{conversion}%-+{conversion}i" if data.dtype.kind == "c" else f"%{conversion}"
    return _format_lines(
        DoubleQuoted(field * _count_line_elements(data) + "\n"), data, function_name
    )


def _format_lines(template: str, data: NDArray, function_name: str) -> Value:
    text = _sprintf(template, _flatten_row_major(data), function_name)
    return _trim_rows(_attach_imaginary_units(text) if data.dtype.kind == "c" else text)


def _attach_imaginary_units(text: str) -> str:
    """Move each `i` back over the padding of its imaginary part."""
    return re.sub(r"( +)i", r"i\1", text)


def _expand_template(template: str) -> str:
    """`num2str` expands the escapes of either quote kind, and `sprintf` then expands them again."""
    return str(expand_escapes(str(template)))


def _parse_precision(value: Value) -> int:
    number = (
        to_double_array(value).item() if is_array(value) and count_elements(value) == 1 else -1.0
    )
    if type(number) is not float or number < 0 or not number.is_integer():
        raise OctaveError("num2str: PRECISION must be a scalar integer >= 0")
    return int(number)


@builtin
def num2str(x: Value, form: Value | None = None) -> BuiltinResult:
    """str = num2str (x), num2str (x, precision), num2str (x, template)

    A number or a matrix as text. By default whole numbers are shown in full and others with about
    4 decimals; or give the significant digits, or a template as for `sprintf`.

    Example: disp (["pi is about " num2str(pi, 8)])
    """
    if type(x) is float and x - x == 0:
        if form is None:
            if x.is_integer():
                return f"{x:.16g}"
            return (
                f"{x:.5g}" if -10 < x < 10 else f"{x:.{min(count_integer_digits(abs(x)) + 4, 16)}g}"
            )
        if type(form) is float and form.is_integer() and 0 <= form < 100:
            return f"{x:.{int(form)}g}"
        if isinstance(form, str):
            return _trim_rows(_sprintf(_expand_template(form), x, "num2str"))
    if is_char(x):
        return x
    if not is_array(x):
        raise OctaveError("num2str: X must be a numeric, logical, or character array")
    if not count_elements(x):
        return DoubleQuoted("")
    data = _to_floats(x)
    if data.size == 1 and get_class_name(x) in ("int64", "uint64") and not is_char(form):
        digits = str(to_ndarray(x).item())  # a double would lose the last of them
        if form is not None or len(digits.lstrip("-")) <= DOUBLE_DIGITS:
            return digits
    if not is_char(form):
        if form is None:
            conversion = _get_default_conversion(data)
        elif to_ndarray(x).dtype.kind in "iub":
            conversion = f"{_parse_precision(form)}d"
        else:
            conversion = _make_general_conversion(_parse_precision(form))
        return _format_matrix(data, conversion, "num2str")
    template = _expand_template(to_octave_string(form))
    field = template
    if data.dtype.kind == "c":
        field = f"{template.rstrip(' ')}{template.replace('%', '%-+')}i"
    row = (field * _count_line_elements(data)).removesuffix("\\n").removesuffix("\n")
    return _format_lines(row + "\n", data, "num2str")


@builtin
def int2str(n: Value) -> BuiltinResult:
    """str = int2str (n)

    A number or a matrix, rounded to whole numbers, as text.

    Example: int2str (2.6)
    """
    if type(n) is float and n.is_integer():
        return f"{n:.0f}"
    if is_char(n):
        return n
    if not is_array(n):
        raise OctaveError("int2str: N must be a numeric, logical, or character array")
    if not count_elements(n):
        return DoubleQuoted("")
    data = round_half_away(_to_floats(n).real)
    width = max(_count_max_digits(data) + 2, 0 if np.isfinite(data).all() else 5)
    return _format_matrix(data, f"{width}.0f", "int2str")


def _format_literal_rows(x: Value, digits: list[float]) -> list[str]:
    data = to_ndarray(x)
    if data.dtype.kind == "b":
        return [" ".join("true" if item else "false" for item in row) for row in data.tolist()]
    if data.dtype.kind == "c" and not data.imag.any():
        data = data.real.astype(data.dtype)  # Octave loses the signs of the zeros
    field = f"%.{digits[0]:.0f}g" + (f"%+.{digits[-1]:.0f}gi" if data.dtype.kind == "c" else "")
    template = DoubleQuoted(" ".join([field] * data.shape[1]) + "\n")
    return _sprintf(template, _flatten_row_major(data), "mat2str").splitlines()


@builtin
def mat2str(x: Value, n: Value | None = None, option: Value | None = None) -> BuiltinResult:
    """str = mat2str (x), mat2str (x, n), mat2str (..., "class")

    A matrix as the code that makes it, with N significant digits, by default 15. Two values of N
    are for the real and imaginary parts. With "class", the code keeps the class too.

    Example: mat2str ([1, 2; 3, pi], 4)
    """
    if type(x) is float and n is None and x - x == 0:
        return DoubleQuoted(f"{x:.15g}")
    if not is_numeric_or_logical(x):
        raise make_usage_error("mat2str")
    if len(get_shape(x)) > 2:
        raise OctaveError("mat2str: X must be two dimensional")
    if is_char(n):
        n, option = None, n
    digits = [15.0]
    if n is not None and is_given(n):
        if count_elements(n) > 2:
            raise OctaveError("mat2str: N must have only 1 or 2 elements")
        digits = to_double_array(n).ravel().tolist()
    rows = _format_literal_rows(x, digits) if count_elements(x) else []
    text = rows[0] if count_elements(x) == 1 else f"[{';'.join(rows)}]"
    has_class = is_char(option) and to_octave_string(option) == "class"
    return f"{get_class_name(x)}({text})" if has_class else DoubleQuoted(text)
