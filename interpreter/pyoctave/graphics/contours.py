"""Contour lines as Octave's contour matrix, point for point."""

from collections.abc import Iterator

lazy import numpy as np

from pyoctave.graphics import geometry
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.values.types import NDArray

# A cell's corners, clockwise from the top left. Side k joins corner k to the next.
_CORNERS = ((0, 0), (0, 1), (1, 1), (1, 0))
_NEIGHBOR_OFFSETS = ((-1, 0), (0, 1), (1, 0), (0, -1))
GridCell = tuple[int, int]


def _find_crossed_sides(z: NDArray, level: float) -> dict[GridCell, set[int]]:
    rows, columns = len(z) - 1, z.shape[1] - 1
    corner_values = [z[r : r + rows, c : c + columns] for r, c in _CORNERS]
    corners = np.array(corner_values)
    crossed = (corners < level) != np.roll(corners < level, -1, axis=0)
    crossed &= ~np.isnan(corners).any(axis=0)
    cells: dict[GridCell, set[int]] = {}
    for row, column, side in np.argwhere(crossed.transpose(1, 2, 0)).tolist():
        cells.setdefault((row, column), set()).add(side)
    return cells


def _trace_line(
    cells: dict[GridCell, set[int]], cell: GridCell, side: int
) -> Iterator[tuple[int, int, int]]:
    """Yield the (row, column, side) crossings of one line, and remove them from `cells`."""
    yield *cell, side
    while side in (sides := cells.get(cell, set())):
        sides.remove(side)
        turn = -1 if side % 2 else 1
        side = next(other for step in (1, 2, 3) if (other := (side + turn * step) % 4) in sides)
        sides.remove(side)
        yield *cell, side
        cell, side = (
            (cell[0] + _NEIGHBOR_OFFSETS[side][0], cell[1] + _NEIGHBOR_OFFSETS[side][1]),
            (side + 2) % 4,
        )


def _trace_level(z: NDArray, level: float) -> Iterator[NDArray]:
    """Yield the lines of `z` at `level`. Open lines come first, so none starts at its middle."""
    cells = _find_crossed_sides(z, level)
    last_row, last_column = len(z) - 2, z.shape[1] - 2
    starts = [end for c in range(last_column + 1) for end in (((0, c), 0), ((last_row, c), 2))]
    starts += [end for r in range(last_row + 1) for end in (((r, 0), 3), ((r, last_column), 1))]
    for cell, side in starts:
        if side in cells.get(cell, ()):
            yield np.array(list(_trace_line(cells, cell, side)))
    for cell, sides in cells.items():
        while sides:
            yield np.array(list(_trace_line(cells, cell, max(sides))))


def build_contour_matrix(obj: GraphicsObject) -> NDArray:
    """Return, for each line of `obj`, a column of its level and length, and then its points."""
    x, y, z = geometry.get_grid_coordinates(obj)
    offsets, blocks = np.array(_CORNERS), [np.empty((2, 0))]
    for level in obj["levellist"]:
        for line in _trace_level(z, level):
            start, end = (tuple((line[:, :2] + offsets[(line[:, 2] + k) % 4]).T) for k in (0, 1))
            fraction = np.nan_to_num(
                1 / (1 + np.abs((z[end] - level) / (z[start] - level))), nan=0.5
            )
            points = [
                coordinate[start] + fraction * (coordinate[end] - coordinate[start])
                for coordinate in (x, y)
            ]
            blocks += [np.array([[level], [len(line)]]), np.array(points)]
    return np.hstack(blocks)
