"""Vectorized printf formatting of large numeric arrays."""

from collections.abc import Iterator, Sequence
from typing import Protocol

lazy import numpy as np

from pyoctave.values.conversion import to_ndarray
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.io.fixed_point import format_columns
from pyoctave_stdlib.io.printf_specifiers import Conversion

# Elements formatted per block: few enough for the temporaries to stay in the CPU cache.
_BLOCK_ELEMENTS = 2**16
_MIN_COLUMNWISE_ROW_COUNT = 500


class BulkTemplate(Protocol):
    """The part of `printf_format.Template` that bulk formatting uses."""

    conversions: list[Conversion]
    fast_path_codes: str | None
    pattern: str
    suffix: str

    def render(self, groups: Sequence[Sequence[float]]) -> str: ...


def format_in_bulk(template: BulkTemplate, args: Sequence[Value]) -> str | None:
    """Return the formatted `args`, or None unless they and the conversions are real numeric."""
    codes = template.fast_path_codes
    if not codes or codes.strip("duf"):
        return None
    arrays = [to_ndarray(arg).ravel("F") for arg in args]
    if not all(data.size and np.can_cast(data.dtype, "float64") for data in arrays):
        return None
    if any(data.dtype.kind in "iu" and data.itemsize == 8 for data in arrays):
        return None
    numbers = (np.concatenate(arrays) if arrays[1:] else arrays[0]).astype(float, copy=False)
    complete_count = len(numbers) - len(numbers) % len(codes)
    records = numbers[:complete_count].reshape(-1, len(codes))
    step = _BLOCK_ELEMENTS // len(codes) + 1
    pieces: list[str] = []
    for start in range(0, len(records), step):
        pieces += _format_block(template, codes, records[start : start + step])
    if complete_count < len(numbers):
        pieces.append(template.render([numbers[complete_count:].tolist()]))
    return "".join(pieces)


def _format_block(template: BulkTemplate, codes: str, records: NDArray) -> Iterator[str]:
    """Yield the text of `records`. Runs that pass the guards use Python's `%` in one call."""
    passes_guards = np.ones(len(records), bool)
    for code, column in zip(codes, records.T, strict=True):
        if code == "f":
            passes_guards &= np.isfinite(column)
        else:
            minimum = 0 if code == "u" else -9e18
            passes_guards &= (column == np.trunc(column)) & (column >= minimum) & (column < 9e18)
    if len(records) >= _MIN_COLUMNWISE_ROW_COUNT and passes_guards.all():
        text = format_columns(template.conversions, template.suffix, records)
        if text is not None:
            yield text
            return
    edges = [
        0,
        *(np.flatnonzero(passes_guards[1:] != passes_guards[:-1]) + 1).tolist(),
        len(records),
    ]
    for start, end in zip(edges, edges[1:], strict=False):
        numbers = tuple(records[start:end].ravel().tolist())
        if passes_guards[start]:
            yield template.pattern * (end - start) % numbers
        else:
            yield template.render([numbers])
