"""The geometry of each type of series, shared by autoscaling and the renderer."""

lazy import numpy as np

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.values.types import NDArray

Points = tuple[NDArray, ...]


def get_points(obj: GraphicsObject) -> Points:
    """Return x, y and z of `obj`, truncated to one length, since scripts set them one at a time.

    z may be empty.
    """
    x, y, z = (
        obj.get_flat_array("xdata"),
        obj.get_flat_array("ydata"),
        obj.get_flat_array("zdata") if obj.has("zdata") else (),
    )
    count = min(len(x), len(y), len(z) or len(x))
    z_values = z[:count]
    return x[:count], y[:count], np.asarray(z_values)


def compute_stair_vertices(x: NDArray, y: NDArray) -> Points:
    """Return the vertices of a stairstep line through `x` and `y`, along the first axis."""
    return np.repeat(x, 2, axis=0)[1:], np.repeat(y, 2, axis=0)[:-1]


def join_segments(*stops: NDArray) -> NDArray:
    """Return one coordinate of many polylines, each through `stops`, separated by NaN."""
    return np.column_stack([*np.broadcast_arrays(*stops, np.nan)]).ravel()


def get_base_values(obj: GraphicsObject, count: int) -> NDArray:
    """Return the `count` base values of a bar or area: the series below it, or `basevalue`."""
    base_data = obj.get_flat_array("basedata")
    return base_data if len(base_data) == count else np.full(count, obj["basevalue"])


def _compute_top_values(obj: GraphicsObject, y: NDArray) -> NDArray:
    base_data = obj.get_flat_array("basedata")
    return base_data + y if len(base_data) == len(y) else y


def _compute_bar_fractions(obj: GraphicsObject, series_count: float) -> tuple[float, float]:
    """Return the pitch and the width of the bars in a group, as fractions of the x spacing."""
    width = obj["barwidth"]
    if series_count == 1:
        return 1.0, width
    # As in Octave, `barwidth` scales both the group and each bar in it. Histogram bars touch.
    if obj.is_on("ispatch"):
        return (width * width / series_count,) * 2
    return width * (1 + width) / 2 / series_count, width * (3 * width - 1) / 2 / series_count


def compute_bar_corners(obj: GraphicsObject) -> Points:
    """Return x and y of the corners of the bars of `obj`, one bar per column."""
    if obj.object_type == "histogram":
        edges, top = obj.get_flat_array("binedges"), obj.get_flat_array("values")
        left, right, bottom = edges[:-1], edges[1:], np.zeros_like(top)
        horizontal = obj["orientation"] == "horizontal"
    else:
        x, y, _ = get_points(obj)
        finite_x = x[np.isfinite(x)]
        gaps = np.diff(np.unique(finite_x))
        index, count = obj["barslot"]
        spacing = gaps.min() if gaps.size else 1.0
        pitch, width = _compute_bar_fractions(obj, count)
        center = x + (index - (count - 1) / 2) * spacing * pitch
        left, right = center - spacing * width / 2, center + spacing * width / 2
        bottom, top = get_base_values(obj, len(y)), _compute_top_values(obj, y)
        horizontal = obj.is_on("horizontal")
    corners = np.array([left, left, right, right]), np.array([bottom, top, top, bottom])
    return corners[::-1] if horizontal else corners


def compute_area_outline(obj: GraphicsObject) -> Points:
    x, y, _ = get_points(obj)
    is_finite = np.isfinite(x + y)
    x, bottom, top = (
        x[is_finite],
        get_base_values(obj, len(y))[is_finite],
        _compute_top_values(obj, y)[is_finite],
    )
    return np.r_[x, x[::-1]][:, None], np.r_[top, bottom[::-1]][:, None]


def compute_rectangle_outline(obj: GraphicsObject) -> Points:
    left, bottom, width, height = obj["position"]
    curvature = np.clip(obj["curvature"], 0, 1)
    sides = np.array([width, height]) if len(curvature) == 2 else np.full(2, min(width, height))
    rx, ry = curvature * sides / 2
    angles = np.linspace(0, np.pi / 2, 24 if rx and ry else 1) + np.arange(4)[:, None] * np.pi / 2
    cx = left + np.array([[width - rx], [rx], [rx], [width - rx]])
    cy = bottom + np.array([[height - ry], [height - ry], [ry], [ry]])
    return (cx + rx * np.cos(angles)).reshape(-1, 1), (cy + ry * np.sin(angles)).reshape(-1, 1)


def get_face_indices(obj: GraphicsObject) -> NDArray:
    """Return the zero-based vertex indices of the patch `obj`, one face per column."""
    faces = np.atleast_2d(obj.props["faces"]).T
    count = len(obj.props["vertices"])
    # A face with fewer corners ends in NaN; repeating its first corner closes it.
    faces = np.where(np.isnan(faces), faces[:1], faces)
    return faces[:, ((faces >= 1) & (faces <= count)).all(axis=0)].astype(int) - 1


def is_mesh(patch: GraphicsObject) -> bool:
    """Return True if `patch` is defined by `faces` and `vertices`, not by `xdata` and `ydata`."""
    return "faces" in patch.props and np.size(patch.props.get("vertices", ())) > 1


def get_patch_corners(obj: GraphicsObject) -> Points:
    """Return x, y and z of the patch `obj`, one face per column. z may be empty."""
    empty = np.empty((0, 0))
    if is_mesh(obj):
        corners = get_face_indices(obj)
        return (*(column[corners] for column in obj.props["vertices"].T), empty)[:3]
    x, y, z = (np.asarray(obj.props.get(f"{axis}data", empty)) for axis in "xyz")
    x, y, z = (data.T if len(data) == 1 else data for data in (x, y, z))
    return (x, y, z if z.shape == x.shape else empty) if x.shape == y.shape else (empty,) * 3


def get_grid_coordinates(obj: GraphicsObject) -> Points:
    """Return x, y and z of the surface or contour `obj`, as matrices of one shape."""
    z = np.atleast_2d(obj["zdata"])
    rows, columns = z.shape[:2]

    def broadcast_coordinate(name: str, shape: tuple[int, int]) -> NDArray:
        data = np.asarray(obj[name], float)
        if data.shape != z.shape:
            count = shape[0] * shape[1]
            data = (data if data.size == count else np.arange(1.0, count + 1)).reshape(shape)
        return np.broadcast_to(data, z.shape)

    return broadcast_coordinate("xdata", (1, columns)), broadcast_coordinate("ydata", (rows, 1)), z


def get_color_data(obj: GraphicsObject) -> NDArray:
    """Return the color data of `obj`: values for the colormap, or RGB on the last axis."""
    if obj.object_type == "contour":
        return obj.get_flat_array("levellist")
    if obj.object_type == "surface" and "cdata" not in obj.props:
        return np.asarray(obj["zdata"])
    if obj.object_type == "patch" and "facevertexcdata" in obj.props:
        table = obj["facevertexcdata"]
        return table[:, None, :] if table.shape[1] == 3 else table
    data = np.asarray(obj["cdata"] if obj.has("cdata") else ())
    if obj.object_type in ("scatter", "bar") and data.ndim == 2 and data.shape[1] == 3:
        return data[:, None, :]
    return data


def get_image_centers(obj: GraphicsObject, axis: str) -> tuple[float, float]:
    """Return the centers of the first and last pixels of the image `obj` along `axis`."""
    count = np.atleast_2d(obj["cdata"]).shape["yx".index(axis)]
    manual = obj[f"{axis}data"] or (1.0,)
    return manual[0], manual[-1] if manual[-1] != manual[0] else manual[0] + count - 1


def get_image_edges(obj: GraphicsObject, axis: str) -> tuple[float, float]:
    first, last = get_image_centers(obj, axis)
    count = np.atleast_2d(obj["cdata"]).shape["yx".index(axis)]
    half = (last - first) / (count - 1) / 2 if count > 1 else 0.5
    return first - half, last + half


def compute_error_bounds(obj: GraphicsObject, axis: str) -> Points:
    """Return the lower and upper ends of the error bars along `axis`, or () if there are none."""
    center = get_points(obj)["xy".index(axis)]
    prefix = "x" if axis == "x" else ""
    low, high = obj.get_flat_array(f"{prefix}ldata"), obj.get_flat_array(f"{prefix}udata")
    return (center - low, center + high) if len(low) == len(high) == len(center) else ()


def _compute_arrow_spacing(obj: GraphicsObject, origins: NDArray) -> float:
    """Return the diagonal of a cell of the grid of `origins`. A vector counts as a square grid."""
    data = np.atleast_2d(obj["udata"])
    row_count, column_count = len(data), data.size // len(data)
    cell_counts = [column_count, row_count, max(row_count, column_count)]
    divisors = data.size**0.5 if min(cell_counts) == 1 else np.array(cell_counts)
    spans = np.ptp(origins, axis=1)
    return float(np.linalg.norm(spans / divisors))


def compute_arrows(obj: GraphicsObject) -> Points:
    """Return the tails and the scaled vectors of the quiver `obj`, as two 3-by-n arrays."""
    columns = [obj.get_flat_array(f"{name}data") for name in "xyzuvw"]
    count = min(len(columns[index]) for index in (0, 1, 3, 4))
    table = np.array([data[:count] if len(data) >= count else np.zeros(count) for data in columns])
    origins = table[:3, np.isfinite(table[:3]).all(axis=0)]
    table = table[:, np.isfinite(table).all(axis=0)]
    tails, lengths = table[:3], table[3:]
    if obj.is_on("autoscale") and lengths.any():
        spacing = _compute_arrow_spacing(obj, origins)
        max_length = np.linalg.norm(lengths, axis=0).max()
        lengths = lengths * obj["autoscalefactor"] * (spacing / max_length if spacing else 1)
    return tails, lengths


def get_data_extent(obj: GraphicsObject) -> Points:
    """Return the x, y and optionally z values of `obj` that automatic limits must enclose."""
    match obj.object_type:
        case "line" | "stair" | "scatter":
            return get_points(obj)
        case "stem":
            x, y, z = get_points(obj)
            base = obj["basevalue"]
            return (x, y, np.append(z, base)) if z.size else (x, np.append(y, base))
        case "errorbar":
            ends = zip(get_points(obj), (compute_error_bounds(obj, axis) for axis in "xy"))
            return tuple(np.concatenate([center, *bounds]) for center, bounds in ends)
        case "bar" | "histogram":
            return compute_bar_corners(obj)
        case "area":
            return compute_area_outline(obj)
        case "rectangle":
            return compute_rectangle_outline(obj)
        case "patch":
            return get_patch_corners(obj)
        case "surface":
            return get_grid_coordinates(obj)
        case "contour":
            return get_grid_coordinates(obj)[: 3 if obj["zlevelmode"] == "auto" else 2]
        case "image":
            return tuple(np.array(get_image_edges(obj, axis)) for axis in "xy")
        case "quiver":
            tails, lengths = compute_arrows(obj)
            return tuple(np.hstack([tails, tails + lengths]))[: 3 if np.size(obj["wdata"]) else 2]
        case "constantline":
            bounds = np.array([obj["value"]]), np.empty(0)
            return bounds if obj["interceptaxis"] == "x" else bounds[::-1]
    return ()
