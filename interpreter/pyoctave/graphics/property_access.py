"""Reading and writing properties by name, as Octave values: the core of `get` and `set`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any
lazy from difflib import get_close_matches

lazy import numpy as np

from pyoctave.graphics import components, geometry, property_validators, series_data, units
from pyoctave.graphics.autoscale import Scales, compute_linear_ticks, format_tick_labels
from pyoctave.graphics.colormaps import get_colormap
from pyoctave.graphics.figures import Figures
from pyoctave.graphics.listeners import Listener, is_same_data
from pyoctave.graphics.objects import GraphicsObject, get_legend_entries
from pyoctave.graphics.properties import COLOR_ORDER, OBJECT_TYPES, Property, PropertyTable
from pyoctave.values.conversion import count_elements, to_octave_string
from pyoctave.values.errors import OctaveError, make_unsupported_error, warn
from pyoctave.values.predicates import is_string
from pyoctave.values.types import Cell, Struct, Value
lazy from pyoctave.graphics.contours import build_contour_matrix

PropertyPairs = Sequence[tuple[str, Value]]

_ROLES = ("title", "xlabel", "ylabel", "zlabel", "label")
_parse_mode = property_validators.make_choice_parser("auto", "manual")
_SYNONYMS = {
    ("axes", "innerposition"): "position",
    ("figure", "innerposition"): "position",
    ("figure", "outerposition"): "position",
    **{("colorbar", f"{axis}lim"): "limits" for axis in "xy"},
    **{("colorbar", f"{axis}dir"): "direction" for axis in "xy"},
    ("contour", "color"): "linecolor",
    ("contour", "edgecolor"): "linecolor",
    **{("colorbar", f"{axis}tick"): "ticks" for axis in "xy"},
    **{("colorbar", f"{axis}ticklabel"): "ticklabels" for axis in "xy"},
    **{("colorbar", f"{axis}label"): "label" for axis in "xy"},
}


def list_property_names(table: PropertyTable) -> list[str]:
    return sorted([*table, *(f"{name}mode" for name, entry in table.items() if entry.has_mode)])


def resolve_name(obj: GraphicsObject, spelling: str, function_name: str) -> str:
    """Return the property of `obj` that `spelling` names, in any letter case or as a prefix."""
    name, object_type = spelling.lower(), obj.object_type
    if name not in obj.table and name not in (known := list_property_names(obj.table)):
        matches = [other for other in known if other.startswith(name)]
        if not matches:
            note = "".join(
                f"did you mean '{suggestion}'?" for suggestion in get_close_matches(name, known, 1)
            )
            raise OctaveError(
                f"{function_name}: unknown {object_type} property {spelling}", note=note
            )
        if len(matches) > 1:
            heading = f"{function_name}: ambiguous {object_type} property name {spelling}"
            raise OctaveError(f"{heading}; possible matches:\n\n{'  '.join(matches)}")
        name = matches[0]
        message = f"{function_name}: allowing {spelling} to match {object_type} property {name}"
        warn(message, "Octave:abbreviated-property-match")
    return _SYNONYMS.get((object_type, name), name)


def _make_prototype(object_type: str) -> GraphicsObject:
    return GraphicsObject(object_type, GraphicsObject("root", None, {}), {})


def _parse_default_name(name: str, function_name: str) -> tuple[str, str]:
    """Return the object type and the property in a `name` such as "defaultlinelinewidth"."""
    rest = name.lower().removeprefix("default").removeprefix("factory")
    for object_type in OBJECT_TYPES:
        if rest.startswith(object_type):
            return object_type, resolve_name(
                _make_prototype(object_type), rest.removeprefix(object_type), function_name
            )
    raise OctaveError(f"invalid default property specification: {name}")


def _is_default_name(name: str) -> bool:
    return name[:7].lower() in ("default", "factory")


def _parse_value(entry: Property, object_type: str, name: str, value: Value) -> Any:
    if entry.parse is None:
        raise OctaveError(f'set: "{name}" is read-only')
    data = entry.parse(value, name)
    if not entry.is_supported and not is_same_data(data, entry.default):
        is_empty = type(data) is property_validators.OpaqueValue and not count_elements(value)
        if not is_empty:
            raise make_unsupported_error(f'the {object_type} property "{name}"')
    return data


def make_handle_column(objects: Iterable[GraphicsObject | None]) -> Any:
    handles = [obj.handle for obj in objects if obj]
    return np.array(handles, float).reshape(len(handles), min(len(handles), 1))


def get_public_object(figures: Figures, obj: GraphicsObject) -> GraphicsObject:
    """Return the object whose handle represents `obj`: the bars of `hist` are a patch."""
    return figures.get_components(obj)[0] if obj.props.get("ispatch") == "on" else obj


def list_children(
    figures: Figures, obj: GraphicsObject, include_hidden: bool = False
) -> list[GraphicsObject]:
    """Return the children of `obj` in Octave's order: newest first, with a figure's legends."""
    if obj.object_type in components.ROLES:
        return list(figures.get_components(obj))
    children = []
    for child in obj.children:
        children.append(get_public_object(figures, child))
        children += [
            decoration
            for decoration in child.decorations.values()
            if decoration.object_type != "text"
        ]
    children = [
        child for child in children[::-1] if include_hidden or child["handlevisibility"] == "on"
    ]
    return children + [
        decoration
        for decoration in obj.decorations.values()
        if include_hidden and decoration.object_type == "text"
    ]


def _make_limits_getter(obj: GraphicsObject) -> units.GetLimits:
    return lambda axis: Scales(obj.find_ancestor("axes") or obj).get_limits(axis)


def _convert_units(obj: GraphicsObject, unit_name: str, unit: str) -> None:
    """Set the property `unit_name` to `unit`, and convert the values that are measured in it."""
    for name in units.MEASURED_PROPERTIES[unit_name]:
        if name in obj.props:
            obj.props[name] = units.get_in_units(obj, name, unit, _make_limits_getter(obj))
    obj.props[unit_name] = unit


def _get_camera_property(axes: GraphicsObject, name: str) -> tuple[float, ...]:
    scales, (azimuth, elevation) = Scales(axes), np.radians(axes["view"])
    if name == "cameraupvector":
        is_vertical = abs(axes["view"][1]) == 90
        up = -np.sin(azimuth) * np.sign(elevation), np.cos(azimuth) * np.sign(elevation), 0
        return tuple((np.array(up) + 0.0).tolist()) if is_vertical else (0.0, 0.0, 1.0)
    limits = np.array([scales.get_limits(axis) for axis in "xyz"])
    point = np.array(axes.props.get("cameratarget", limits.mean(axis=1)))
    if name == "cameraposition":
        direction = np.array([np.sin(azimuth), -np.cos(azimuth), 0]) * np.cos(elevation)
        direction[2] = np.sin(elevation)
        point += direction.round(15) * np.ptp(limits, axis=1) * 5 * np.sqrt(3)
    return tuple(point.tolist())


def _compute_axes_property(axes: GraphicsObject, name: str) -> Any:
    if name.startswith("camera"):
        return _get_camera_property(axes, name)
    if name == "colororder":
        return np.array(COLOR_ORDER)
    if name == "legend":
        return make_handle_column([axes.decorations.get("legend")])
    scales = Scales(axes)
    if name == "clim":
        return scales.get_color_limits()
    if name == "rtick":
        return tuple(scales.get_radial_ticks())
    axis, feature = name[0], name[1:]
    if feature == "lim":
        return scales.get_limits(axis)
    return tuple(scales.get_ticks(axis)) if feature == "tick" else scales.get_tick_labels(axis)


def _compute_patch_property(patch: GraphicsObject, name: str) -> Any:
    if name == "cdata":
        colors = patch.props.get("facevertexcdata")
        if colors is None or not geometry.is_mesh(patch) or colors.shape[1] != 1:
            return ()
        is_by_vertex = len(colors) == len(patch["vertices"])
        return colors[geometry.get_face_indices(patch), 0] if is_by_vertex else colors.T
    if patch.role:
        corners = tuple(components.get_data(patch, name) for name in components.DATA_NAMES)
    else:
        corners = geometry.get_patch_corners(patch)
    if name == "vertices":
        return np.array(
            [decoration.ravel("F") for decoration in corners if decoration.size], ndmin=2
        ).T
    if name == "faces":
        return np.arange(1.0, corners[0].size + 1).reshape(corners[0].shape[::-1])
    return corners["xyz".index(name[0])]


def _get_baseline(figures: Figures, series: GraphicsObject) -> GraphicsObject:
    """Replace the base line that `series` and its siblings draw with a line object of its own."""
    if not series.peers or series.peers[0].handle not in figures.objects:
        is_horizontal = series.props.get("horizontal") == "on"
        props = {"value": series["basevalue"], "interceptaxis": "x" if is_horizontal else "y"}
        props |= {"visible": series["showbaseline"], "handlevisibility": "off", "alpha": 1.0}
        line = figures.add(series.parent, "constantline", props)
        for sibling in series.parent.children:
            if sibling.object_type == series.object_type:
                sibling.peers = [line]
                sibling.update(showbaseline="off")
    return series.peers[0]


def _find_alias(obj: GraphicsObject, name: str) -> tuple[GraphicsObject, str] | None:
    """Return the object and the property that hold the value of `name`, if `obj` does not."""
    if obj.role and (series_name := components.get_series_property(obj, name)):
        return obj.parent, series_name
    return (obj.peers[0], "visible") if name == "showbaseline" and obj.peers else None


def _compute_property(figures: Figures, obj: GraphicsObject, name: str) -> Any:
    match name, obj.object_type:
        case "type", _:
            return obj.octave_type
        case "beingdeleted", _:
            return "off"
        case "parent", _ if obj.role and obj.parent.props.get("ispatch") == "on":
            return obj.parent.parent.handle
        case "parent", object_type:
            return make_handle_column(
                [obj.figure if object_type in ("legend", "colorbar") else obj.parent]
            )
        case "children", _:
            return make_handle_column(
                list_children(figures, obj, figures.root.is_on("showhiddenhandles"))
            )
        case "callbackobject", _:
            return make_handle_column(figures.callbacks.stack[-1:])
        case "extent", _:
            return units.get_text_extent(obj, _make_limits_getter(obj))
        case "closerequestfcn", _:
            return "closereq"
        case "baseline", _:
            return _get_baseline(figures, obj).handle
        case "currentfigure", _:
            return make_handle_column([figures.current])
        case "currentaxes", _:
            return make_handle_column([figures.get_current_axes(obj)])
        case "number", _:
            return obj.handle
        case "colormap", _:
            return get_colormap(obj)
        case "contourmatrix", _:
            return build_contour_matrix(obj)
        case _, _ if name in _ROLES:
            return figures.ensure_decoration(obj, name).handle
        case _, "axes":
            return _compute_axes_property(obj, name)
        case _, "patch":
            return _compute_patch_property(obj, name)
        case _, "legend":
            return [entry["displayname"] for entry in get_legend_entries(obj)]
        case _, "image":
            return geometry.get_image_centers(obj, name[0])
    return geometry.get_color_data(obj)


def _get_contextual_default(obj: GraphicsObject, name: str) -> Any:
    """Return the value of an unset property, which for a label or colorbar follows its axes."""
    owner = obj.parent
    if (obj.object_type, name) == ("patch", "cdata"):
        return _compute_patch_property(obj, name)
    if (obj.object_type, name) == ("patch", "facevertexcdata") and np.ndim(obj["cdata"]) == 2:
        return obj.get_flat_array("cdata")[:, None]
    if (
        obj.object_type == "colorbar"
        and name in ("limits", "ticks", "ticklabels")
        and owner.has("clim")
    ):
        limits = obj["limits"] or Scales(owner).get_color_limits()
        automatic = compute_linear_ticks(*limits) if 0 < limits[1] - limits[0] < np.inf else []
        ticks = obj.props.get("ticks", tuple(automatic))
        return {"limits": limits, "ticks": ticks, "ticklabels": format_tick_labels(ticks)}[name]
    if (
        obj.object_type != "text"
        or owner.object_type != "axes"
        or obj not in owner.decorations.values()
    ):
        return obj[name]
    role = next(role for role, decoration in owner.decorations.items() if decoration is obj)
    is_title = role == "title"
    return {
        "color": obj["color"] if is_title else owner[f"{role[0]}color"],
        "fontname": owner["fontname"],
        "fontsize": owner["fontsize"]
        * owner[f"{'title' if is_title else 'label'}fontsizemultiplier"],
        "fontweight": owner["titlefontweight" if is_title else "fontweight"],
        "horizontalalignment": "center",
        "rotation": 90.0 if role == "ylabel" else 0.0,
        "verticalalignment": "top" if role == "xlabel" else "bottom",
    }.get(name, obj[name])


def get_property_data(figures: Figures, obj: GraphicsObject, name: str) -> Any:
    """Return the property `name` as plain data, computed if automatic. `name` must be resolved."""
    if name in obj.props and obj.object_type == "line":  # the fast path, for animations
        return obj.props[name]
    if alias := _find_alias(obj, name):
        return get_property_data(figures, *alias)
    if obj.role and name in components.DATA_NAMES:
        return components.get_data(obj, name)
    if not obj.has(name):
        return "manual" if name.removesuffix("mode") in obj.props else "auto"
    data = obj[name] if name in obj.props else _get_contextual_default(obj, name)
    if (
        name in ("xlim", "ylim", "zlim")
        and obj.object_type == "axes"
        and data
        and np.isinf(data).any()
    ):
        return _compute_axes_property(obj, name)
    if data is not None and obj.has(unit_name := units.UNIT_PROPERTIES.get(name, "")):
        return units.get_in_units(obj, name, obj[unit_name], _make_limits_getter(obj))
    return _compute_property(figures, obj, name) if data is None else data


def get_property(figures: Figures, obj: GraphicsObject, name: str) -> Value:
    if _is_default_name(name):
        object_type, property_name = _parse_default_name(name, "get")
        defaults = {} if name[0] in "fF" else obj.defaults.get(object_type, {})
        return property_validators.to_value(
            get_property_data(figures, GraphicsObject(object_type, obj, defaults), property_name)
        )
    name = resolve_name(obj, name, "get")
    value = property_validators.to_value(get_property_data(figures, obj, name))
    if obj.object_type == "legend" and name == "string" and isinstance(value, Cell):
        value.data = value.data.T
    return value


def _set_default(obj: GraphicsObject, name: str, value: Value) -> None:
    object_type, name = _parse_default_name(name, "set")
    defaults = obj.defaults.setdefault(object_type, {})
    if name not in OBJECT_TYPES[object_type]:
        _parse_mode(value, name)
    elif is_string(value) and to_octave_string(value) in ("remove", "factory"):
        defaults.pop(name, None)
    else:
        defaults[name] = _parse_value(OBJECT_TYPES[object_type][name], object_type, name, value)


def _resolve_handle(
    figures: Figures, handle: float, name: str, object_types: Sequence[str]
) -> GraphicsObject:
    obj = figures.objects.get(handle)
    if obj is None or obj.object_type not in object_types:
        raise OctaveError(f"set: invalid value for {name} property")
    return obj


def _reparent_object(figures: Figures, obj: GraphicsObject, handles: Sequence[float]) -> None:
    object_types = ("figure",) if obj.object_type == "axes" else ("axes", "hggroup")
    parent = _resolve_handle(figures, handles[0] if handles else 0.0, "parent", object_types)
    if (
        obj.object_type in ("root", "figure")
        or obj not in obj.parent.children
        or parent in obj.walk()
    ):
        raise OctaveError("set: invalid value for parent property")
    obj.update()
    obj.parent.children.remove(obj)
    parent.children.append(obj)
    obj.parent = parent
    for moved in obj.walk():
        moved.figure = parent.figure


def _reorder_children(figures: Figures, obj: GraphicsObject, handles: Sequence[float]) -> None:
    if sorted(handles) != sorted(child.handle for child in list_children(figures, obj)):
        raise OctaveError("set: new children must be a permutation of existing children")
    ranks = {handle: -index for index, handle in enumerate(handles)}
    obj.children.sort(key=lambda child: ranks.get(child.handle, 1))
    obj.data_bounds = None


def set_property(figures: Figures, obj: GraphicsObject, name: str, value: Value) -> None:
    if _is_default_name(name):
        return _set_default(obj, name, value)
    name = resolve_name(obj, name, "set")
    if (obj.role or obj.peers) and (alias := _find_alias(obj, name)):
        return set_property(figures, *alias, value)
    if obj.role and name not in ("tag", "userdata", "deletefcn"):
        data = _parse_value(obj.table[name], obj.object_type, name, value) if obj.has(name) else ""
        if is_same_data(get_property_data(figures, obj, name), data):
            return None
        raise make_unsupported_error(
            f'setting "{name}" on a child of a {obj.parent.object_type} series'
        )
    if not obj.has(name):
        base_name = name.removesuffix("mode")
        if _parse_mode(value, name) == "auto":
            return obj.unset(base_name)
        return obj.update(**{base_name: get_property_data(figures, obj, base_name)})
    if isinstance(value, str) and value in ("default", "factory") and name != "string":
        return obj.unset(name)
    data = _parse_value(obj.table[name], obj.object_type, name, value)
    if obj.object_type in ("line", "text") and name not in ("parent", "children", "units"):
        obj.props[name] = data  # the fast path: no other property depends on these
        return obj.update()
    match name, obj.object_type:
        case "parent", _:
            _reparent_object(figures, obj, data)
        case "children", _:
            _reorder_children(figures, obj, data)
        case "currentfigure" | "currentaxes", _:
            return figures.select(
                _resolve_handle(figures, data, name, [name.removeprefix("current")])
            )
        case "units" | "paperunits", _ if name in OBJECT_TYPES[obj.object_type]:
            _convert_units(obj, name, data)
        case "string", "legend":
            for series, text in zip(get_legend_entries(obj), data):
                series.update(displayname=text)
        case _, _ if name in _ROLES and obj.table[name].default is None:
            if not (type(value) is float and value in figures.objects and value < 0):
                figures.ensure_decoration(obj, name).update(string=data)
        case _:
            obj.unset(*_resolve_conflicts(obj, name))
            obj.props[name] = data
            _update_dependents(obj, name)
    return obj.update()


def _update_dependents(obj: GraphicsObject, name: str) -> None:
    """Recompute the properties that follow from the property `name`, which has been set."""
    match name, obj.object_type:
        case "basevalue", "area" | "bar" | "stem":
            for sibling in obj.parent.children:  # they share one base line
                if sibling.object_type == obj.object_type:
                    sibling.update(basevalue=obj["basevalue"])
            for baseline in obj.peers:
                baseline.update(value=obj["basevalue"])
        case "levelstep", "contour":
            obj.update(levellist=series_data.get_stepped_levels(obj))
        case "zdata", "contour" if obj.props.get("levelcount"):
            levels = series_data.get_contour_levels(obj["zdata"], obj["levelcount"])
            obj.update(levellist=levels)
        case "barlayout" | "barwidth" | "horizontal", "bar":
            for member in series_data.get_group(obj):
                member.update(**{name: obj[name]})
            series_data.arrange_group(series_data.get_group(obj))
        case "ydata", "bar" | "area":
            series_data.arrange_group(series_data.get_group(obj))


def _resolve_conflicts(obj: GraphicsObject, name: str) -> Sequence[str]:
    """Prepare `obj` for setting `name`, and return the overridden properties to unset."""
    match name, obj.object_type:
        case "position", "axes":
            return ("outerposition",)
        case "dataaspectratio", "axes":
            return ("widenlimits",)
        case "view", "axes":
            return "cameraposition", "cameraupvector"
        case "levellist" | "levelstep", "contour":
            return ("levelcount",)
        case "colormap", "figure":
            for axes in obj.get_axes():
                axes.unset("colormap")
        case "cdata", "patch":
            return ("facevertexcdata",)
        case "xdata" | "ydata" | "zdata", "patch" if geometry.is_mesh(obj):
            obj.props.update(zip(("xdata", "ydata", "zdata"), geometry.get_patch_corners(obj)))
            return "faces", "vertices"
        case "vertices", "patch" if "faces" not in obj.props and "xdata" in obj.props:
            obj.props["faces"] = _compute_patch_property(obj, "faces")
    return ()


def add_listener(
    figures: Figures,
    obj: GraphicsObject,
    name: str,
    notify: Callable[[], object],
    owner: object,
    is_persistent: bool = False,
) -> None:
    """Call `notify()` after each command that changes the property `name`, which is exact."""
    get_value = partial(get_property_data, figures, obj, name)
    figures.listeners.add(Listener(obj, name, get_value, notify, owner, is_persistent))


def link_property(
    figures: Figures, objects: Sequence[GraphicsObject], name: str, owner: object
) -> None:
    """Copy the property `name` of `objects[0]` to the others, and keep their values equal."""

    def propagate(source: GraphicsObject) -> None:
        data = get_property_data(figures, source, name)
        for obj in objects:
            is_target = obj is not source and figures.listeners.contains(obj, name, owner)
            if is_target and not is_same_data(get_property_data(figures, obj, name), data):
                set_property(figures, obj, name, property_validators.to_value(data))

    for obj in objects:
        add_listener(figures, obj, name, partial(propagate, obj), owner, is_persistent=True)
    propagate(objects[0])


def parse_property_pairs(args: Sequence[Value], function_name: str) -> list[tuple[str, Value]]:
    """Return `args` as (name, value) pairs. A struct contributes one pair per field."""
    pairs: list[tuple[str, Value]] = []
    remaining = iter(args)
    for name in remaining:
        if isinstance(name, Struct):
            pairs += name.fields.items()
        elif not is_string(name):
            raise OctaveError(f"{function_name}: a property name must be a string")
        elif (value := next(remaining, None)) is None:
            text = to_octave_string(name)
            note = f"'{text}' is neither a format, such as 'r--o', nor followed by a value"
            raise OctaveError(
                f"{function_name}: properties must appear followed by a value", note=note
            )
        else:
            pairs.append((to_octave_string(name), value))
    return pairs


def set_properties(figures: Figures, obj: GraphicsObject, pairs: PropertyPairs) -> None:
    for name, value in pairs:
        set_property(figures, obj, name, value)
