"""Formatting of a numeric matrix, split into blocks of columns that fit the terminal width."""

from math import isfinite

lazy import numpy as np

from pyoctave.values.display_options import DisplayOptions
from pyoctave.values.float_format import (
    FloatFormat,
    count_integer_digits,
    format_bit_pattern,
    format_sign,
)
from pyoctave.values.types import Array, Diagonal, NDArray, Permutation, Range


def format_column_heading(first: int, last: int) -> str:
    if first == last:
        return f" Column {first}:"
    return f" Columns {first} {'and' if last == first + 1 else 'through'} {last}:"


def format_table(
    fields: list[str],
    column_count: int,
    width: int,
    options: DisplayOptions,
    indent: str,
    extra_width: int = 0,
) -> str:
    """Return the row-major `fields` as lines of `column_count` columns, each counted as `width`."""
    available_width = options.width - len(indent) + extra_width
    block_length = (
        max(available_width // width, 1)
        if options.split_rows and column_count * width > available_width
        else column_count
    )
    is_split = options.split_rows and column_count * width > available_width
    blocks = []
    for first in range(0, column_count, block_length):
        last = min(first + block_length, column_count)
        rows = (
            fields[start + first : start + last] for start in range(0, len(fields), column_count)
        )
        lines = "\n".join([f"{indent}  {'  '.join(row)}" for row in rows])
        heading = f"{indent}{format_column_heading(first + 1, last)}\n{options.blank_line}"
        blocks.append(heading + lines if is_split else lines)
    return f"\n{options.blank_line}".join(blocks)


def _count_extreme_digits(data: NDArray) -> tuple[int, int]:
    """Return the integer digit counts of the largest and smallest finite magnitudes in `data`."""
    magnitudes = np.abs(data[np.isfinite(data)])
    if not magnitudes.size:
        return 0, 0
    largest, smallest = float(magnitudes.max()), float(magnitudes.min())
    return count_integer_digits(largest), count_integer_digits(smallest)


def _has_only_integers(data: NDArray) -> bool:
    """Test `data` in single precision as Octave does, so that `[1 + eps, 2]` prints as integers."""
    data = data.astype("float32")
    return bool(((np.trunc(data) == data) | np.isnan(data)).all())


def _choose_float_format(
    value: Array, data: NDArray, options: DisplayOptions
) -> tuple[FloatFormat, float]:
    """Return the format for `data`, and the common scale factor of `fixed_point_format`."""
    is_single, is_finite, margin = data.dtype.char in "fF", bool(np.isfinite(data).all()), 1
    if type(value) is Range:
        ends = sorted(abs(end) for end in (value.start, value.limit) if isfinite(end))
        max_digits, min_digits = count_integer_digits(ends[-1]), count_integer_digits(ends[0])
        is_integer = value.start.is_integer() and value.step.is_integer()
        margin = 2
    elif data.dtype.kind == "c":
        max_digits, min_digits = map(
            max, _count_extreme_digits(data.real), _count_extreme_digits(data.imag)
        )
        if options.notation == "bank":
            max_digits, min_digits = _count_extreme_digits(data.real)
        is_integer = _has_only_integers(data.real) and _has_only_integers(data.imag)
    else:
        # Octave formats a real matrix that has Inf or NaN as if its magnitudes were below 1.
        (max_digits, min_digits), is_integer = (
            _count_extreme_digits(data) if is_finite else (0, 0),
            _has_only_integers(data),
        )
    is_scaled, scale = options.fixed_point and not (is_integer and type(value) is Range), 1.0
    if is_scaled and options.notation == "fixed" and max_digits and not is_integer:
        scale = 10.0 ** (max_digits - 1)
    return FloatFormat(
        options,
        max_digits,
        min_digits,
        is_integer=is_integer,
        is_finite=is_finite,
        is_single=is_single,
        margin=margin,
        is_scaled=is_scaled,
    ), scale


def _format_fields(flat: NDArray, float_format: FloatFormat) -> list[str]:
    numbers, width = flat.tolist(), float_format.width
    if flat.dtype.kind == "c":
        return list(map(float_format.format_complex, numbers))
    if not float_format.format_spec:
        return [float_format.format_real(number, width) for number in numbers]
    # One call formats all the finite nonzero numbers, which makes large matrices fast.
    fields = (f"%{width}{float_format.format_spec}\n" * len(numbers) % tuple(numbers)).split("\n")[
        :-1
    ]
    zero = float_format.format_real(0.0, width)
    for offset in np.flatnonzero((flat == 0) | ~np.isfinite(flat)).tolist():
        fields[offset] = (
            float_format.format_real(numbers[offset], width) if numbers[offset] else zero
        )
    return fields


def format_sign_matrix(data: NDArray, options: DisplayOptions) -> str:
    return "\n".join("".join(format_sign(item, options) for item in row) for row in data.tolist())


def _format_free_matrix(value: Array, fields: list[str]) -> str:
    column_count = value.shape[1]
    prefix = "  " if type(value) is Range else " "
    return "\n".join(
        prefix + " ".join(fields[offset : offset + column_count])
        for offset in range(0, len(fields), column_count)
    )


def format_float_matrix(value: Array, options: DisplayOptions, indent: str) -> str:
    """Return the text for `value`, a non-empty 2-D floating-point matrix."""
    data = value.data
    if options.notation == "+":
        return format_sign_matrix(
            data if data.dtype.kind == "f" else abs(data) + np.signbit(data.real), options
        )
    if type(value) is Permutation and options.notation not in ("free", "none"):
        fields = [f"{number:2.0f}" for number in data.ravel().tolist()]
        text = format_table(fields, len(data), 4, options, indent)
        return f"Permutation Matrix\n{options.blank_line}{text}"
    float_format, scale = _choose_float_format(
        value, data.diagonal() if type(value) is Diagonal else data, options
    )
    flat = data.ravel()
    if scale != 1:  # scale each part separately, so that a NaN does not spread to the other
        flat = (flat.view(flat.real.dtype) / scale).view(flat.dtype)
    fields = _format_fields(flat, float_format)
    if options.notation in ("free", "none"):
        return _format_free_matrix(value, fields)
    width = float_format.width
    if data.dtype.kind == "c":
        width = len(float_format.format_complex(0j))
    if type(value) is Diagonal:
        zero = "0".rjust(width)
        for offset in np.flatnonzero(np.eye(*data.shape) == 0).tolist():
            fields[offset] = zero
    if data.dtype.kind == "c":
        extra = 0 if options.notation in ("hex", "bit", "rat") else 5
        width = float_format.width + (
            0 if options.notation == "bank" else float_format.imaginary_width + extra
        )
    extra_width = len(indent) if type(value) is Range else 0  # a range ignores its indent
    text = format_table(fields, data.shape[1], width + 2, options, indent, extra_width)
    if scale != 1:
        text = f"  {scale:<8.1e}*\n{options.blank_line}{text}"
    return f"Diagonal Matrix\n{options.blank_line}{text}" if type(value) is Diagonal else text


def format_integer(number: int, byte_count: int, options: DisplayOptions) -> str:
    """Return the text for an integer or logical `number` whose class has `byte_count` bytes."""
    if options.notation in ("hex", "bit"):
        return format_bit_pattern(number.to_bytes(byte_count, "big", signed=number < 0), options)
    if options.notation == "+":
        return format_sign(number, options)
    return f"{number:d}.00" if options.notation == "bank" else f"{number:d}"


def compute_integer_width(data: NDArray, options: DisplayOptions) -> int:
    """Return the field width that all the pages of the integer or logical `data` share."""
    if options.notation in ("hex", "bit"):
        return len(format_integer(0, data.itemsize, options))
    if data.dtype.kind == "b":
        return len(format_integer(1, 1, options))
    if data.dtype.kind == "i":  # Octave ignores the minimum, whose magnitude overflows
        data = data[data != np.iinfo(data.dtype).min]
    lowest, highest = int(data.min(initial=0)), int(data.max(initial=0))
    decimals = 3 if options.notation == "bank" else 0
    return count_integer_digits(float(max(highest, -lowest))) + (lowest < 0) + decimals


def format_integer_matrix(data: NDArray, width: int, options: DisplayOptions, indent: str) -> str:
    """Return the text for `data`, one page of an integer or logical array."""
    if options.notation == "+":
        return format_sign_matrix(data, options)
    if options.notation in ("free", "none"):
        return "".join("".join(f"  {item:d}" for item in row) + "\n" for row in data.tolist())
    numbers = data.ravel().tolist()
    if options.notation in ("hex", "bit", "bank"):
        fields = [format_integer(number, data.itemsize, options).rjust(width) for number in numbers]
    else:
        fields = (f"%{width}d\n" * len(numbers) % tuple(numbers)).split("\n")[:-1]
    return format_table(
        fields, data.shape[1], max(width + 2 * (options.notation != "rat"), 1), options, indent
    )
