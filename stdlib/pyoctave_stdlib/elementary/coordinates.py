"""Between Cartesian, polar and spherical coordinates."""

from collections.abc import Callable, Sequence

lazy import numpy as np

from pyoctave.runtime.builtin import declare, make_usage_error
from pyoctave.values.conversion import get_shape
from pyoctave.values.elementwise import match_precision
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_complex, is_numeric
from pyoctave.values.types import BuiltinResult, NDArray, Value, make_empty_matrix
from pyoctave_stdlib.elementary.elementwise import expand_scalars, parse_mapper_arg

Coordinates = tuple[NDArray, ...]


def _to_polar(x: NDArray, y: NDArray, *z: NDArray) -> Coordinates:
    x, y = match_precision(x, y)
    squared_radius = x * x + y * y
    return np.arctan2(y, x), np.sqrt(squared_radius), *z


def _from_polar(angle: NDArray, r: NDArray, *z: NDArray) -> Coordinates:
    angle, r = match_precision(angle, r)
    return r * np.cos(angle), r * np.sin(angle), *z


def _to_spherical(x: NDArray, y: NDArray, z: NDArray) -> Coordinates:
    x, y = match_precision(x, y)
    planar_square = x * x + y * y
    planar_square, z = match_precision(planar_square, z)
    planar_radius, squared_radius = np.sqrt(planar_square), planar_square + z * z
    return np.arctan2(y, x), np.arctan2(z, planar_radius), np.sqrt(squared_radius)


def _from_spherical(azimuth: NDArray, elevation: NDArray, r: NDArray) -> Coordinates:
    elevation, r = match_precision(elevation, r)
    return _from_polar(azimuth, r * np.cos(elevation), r * np.sin(elevation))


def _split_point_columns(name: str, points: Value, counts: Sequence[int]) -> list[NDArray]:
    if is_numeric(points) and len(get_shape(points)) == 2:
        table = parse_mapper_arg(points, name)
        table = table.reshape(1, -1) if 1 in table.shape else table
        if table.shape[1] in counts:
            return [table[:, [k]] for k in range(table.shape[1])]
    sizes = "2- or 3" if 2 in counts else "3"
    reason = f"a {sizes}-element vector or {'a ' * (2 in counts)}{sizes}-column array"
    raise OctaveError(f"{name}: matrix input must be {reason}")


def _declare_conversion(
    name: str, transform: Callable[..., Coordinates], input_names: str, output_names: str
) -> None:
    counts = (2, 3) if "pol" in name else (3,)

    def convert(*args: Value) -> BuiltinResult:
        if name.startswith("cart") and any(map(is_complex, args)):
            raise OctaveError("atan2: not defined for complex numbers")
        if len(args) == 1:
            return transform(*_split_point_columns(name, args[0], counts))
        if len(args) not in counts:
            raise make_usage_error(name)
        names = ", ".join(input_names.upper().split(", ")[: len(args)])
        if not all(map(is_numeric, args)):
            raise OctaveError(f"{name}: {names} must be numeric arrays or scalars")
        coordinates = expand_scalars(
            [parse_mapper_arg(arg, name) for arg in args],
            f"{name}: {names} must be the same size or scalars",
        )
        return *transform(*(data.copy("F") for data in coordinates)), make_empty_matrix()

    doc = f"""[{output_names}] = {name} ({input_names}), {name} (points)

    Convert the coordinates {input_names} to {output_names}. Angles are in radians, and a matrix
    has a point in each row.{" `z` may be left out." * (2 in counts)}

    Example: [{output_names}] = {name} (1, 1, 2)
    """
    declare(name, convert, doc)


_declare_conversion("cart2pol", _to_polar, "x, y, z", "theta, r, z")
_declare_conversion("pol2cart", _from_polar, "theta, r, z", "x, y, z")
_declare_conversion("cart2sph", _to_spherical, "x, y, z", "theta, phi, r")
_declare_conversion("sph2cart", _from_spherical, "theta, phi, r", "x, y, z")
