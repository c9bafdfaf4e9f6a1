"""Reduction of a dense surface to a grid that can be displayed, keeping its extremes."""

from math import ceil

import numpy as np

from pyoctave.values.types import NDArray

# Along each side. At this count, a cell is about a pixel wide.
_MAX_VERTICES = 400
# The total height of all edges, in heights of the axes. Rasterization time is proportional to it.
_MAX_EDGE_HEIGHT = 6000
# As a fraction of the range of values. Smaller differences are less than a pixel.
_TOLERANCE = 1e-3


def _find_block_maxima(values: NDArray, row_starts: NDArray, column_starts: NDArray) -> NDArray:
    """Return the flat index of the maximum of each block, or -1 for a block of NaN."""

    def reduce_blocks(function: np.ufunc, data: NDArray) -> NDArray:
        return function.reduceat(function.reduceat(data, column_starts, 1), row_starts, 0)

    maxima = reduce_blocks(np.fmax, values)
    for axis, starts in enumerate((row_starts, column_starts)):
        maxima = np.repeat(maxima, np.diff(np.r_[starts, values.shape[axis]]), axis)
    indices = np.arange(values.size).reshape(values.shape)
    return reduce_blocks(np.maximum, np.where(values == maxima, indices, -1))


def _substitute_extremes(
    indices: NDArray, values: NDArray, rows: NDArray, columns: NDArray
) -> None:
    """Move vertices of `indices` to the extremes of `values` that sampling would lose.

    Each pair of rows shares a block: the first takes its maximum and the second its minimum.
    """
    sampled = values[np.ix_(rows, columns)]
    tolerance = _TOLERANCE * (np.fmax.reduce(sampled, None) - np.fmin.reduce(sampled, None))
    extremes, is_lost = [], np.zeros(sampled[::2].shape, bool)
    for sign in (1, -1):
        signed = sign * sampled
        padded = np.pad(signed, ((0, 2), (0, 1)), "edge")
        windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 2))[::2]
        block_indices = _find_block_maxima(sign * values, rows[::2], columns)
        excess = sign * values.flat[block_indices] - np.fmax.reduce(windows, (2, 3))
        is_lost |= (block_indices >= 0) & (excess > tolerance)
        extremes.append(block_indices)
    for parity, block_indices in enumerate(extremes):
        indices[parity::2][is_lost] = block_indices[is_lost]


def sample_uniformly(shape: tuple[int, ...], counts: tuple[int, ...]) -> NDArray:
    """Return the flat indices of `counts` evenly spaced rows and columns of a matrix of `shape`."""
    rows, columns = (
        np.linspace(0, size - 1, count).round().astype(int) for size, count in zip(shape, counts)
    )
    return rows[:, None] * shape[1] + columns


def _sample_grid(fields: list[NDArray], row_count: int, column_count: int) -> NDArray:
    """Return the flat indices of the vertices to keep. Later `fields` take precedence."""
    height, width = fields[0].shape
    if height / row_count < width / column_count:
        transposed = _sample_grid([field.T for field in fields], column_count, row_count).T
        return transposed % height * width + transposed // height
    indices = sample_uniformly((height, width), (row_count + row_count % 2, column_count))
    rows, columns = indices[:, 0] // width, indices[0].copy()
    for values in fields:
        _substitute_extremes(indices, values, rows, columns)
    return indices


def select_vertices(z: NDArray, colors: NDArray | None) -> NDArray:
    """Return a grid of the flat indices of the vertices to draw. `z` is normalized."""
    fields = [z] if colors is None else [colors, z]
    indices, limit = np.arange(z.size).reshape(z.shape), _MAX_VERTICES
    while True:
        counts = tuple(min(size, limit) for size in z.shape)
        if counts != z.shape:
            indices = _sample_grid(fields, *counts)
        heights = np.clip(z.flat[indices], 0, 1)
        edge_height = sum(np.nansum(np.abs(np.diff(heights, axis=axis))) for axis in (0, 1))
        if edge_height <= _MAX_EDGE_HEIGHT:
            return indices
        limit = ceil(max(counts) * min(0.8, (_MAX_EDGE_HEIGHT / edge_height) ** 0.5))
