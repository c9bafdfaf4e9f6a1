"""The SIZE argument of `fscanf` and `fread`, and the matrix that it asks for."""

from math import inf
from typing import NamedTuple

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import NDArray, Value


class Size(NamedTuple):
    """A requested shape. None is unlimited. `is_count` is True if SIZE was a single number."""

    rows: int | None = None
    columns: int | None = 1
    is_count: bool = True

    @property
    def total(self) -> int | None:
        if self.rows == 0:
            return 0
        return None if self.rows is None or self.columns is None else self.rows * self.columns

    def arrange(self, items: NDArray) -> NDArray:
        """Return `items` in columns, the last padded with zeros unless it is the only one."""
        if self.rows is None or len(items) <= self.rows:
            return items.reshape(-1, 1)
        if padding_count := -len(items) % self.rows:
            items = np.concatenate([items, np.zeros(padding_count, items.dtype)])
        return items.reshape((self.rows, -1), order="F")


def parse_size_arg(value: Value, function_name: str) -> Size:
    """Return the `Size` for `value`: a count, Inf or [rows, columns]."""
    dims = (
        [value]
        if type(value) is float
        else parse_numeric_array_arg(value, function_name).real.ravel().tolist()
    )
    if len(dims) not in (1, 2):
        raise OctaveError(f"{function_name}: invalid size specification (must be 2-D)")
    if len(dims) == 2 and dims[0] == inf:
        raise OctaveError(f"{function_name}: infinite value invalid as size specification")
    for dim in dims:
        if not dim >= 0:
            description = "negative value" if dim < 0 else "NaN"
            raise OctaveError(f"{function_name}: {description} invalid as size specification")
    limits = [None if dim == inf else int(dim + 0.5) for dim in dims]
    return Size(limits[0]) if len(dims) == 1 else Size(limits[0], limits[1], is_count=False)
